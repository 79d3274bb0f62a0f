// Lanes often read neighbouring elements, each from a place of its own: the members of a structure, or the next few
// elements of a row. A gather for each element would be slow. Instead each lane loads a *row* of 16 bytes, and the
// vectoriser transposes the rows.
#pragma once

#include "compiler/lower/analysis/lane_plan.hpp"

namespace candor::lower {

inline constexpr unsigned row_bytes = 16;

/// Returns whether a type is that of a row, which has two or four elements.
bool is_row(const Type& type);

/// Unrolls the loops in which each lane walks along its own row, so that their loads can be combined. Returns whether
/// there was one. The function must have been prepared for vectorising, and stays so.
bool unroll_walks_along_rows(Function& item, ArrayRef<Shape> parameters);

/// Replaces neighbouring loads that would be gathers by loads of rows.
void combine_loads_into_rows(Function& item, ArrayRef<Shape> parameters);

} // namespace candor::lower
