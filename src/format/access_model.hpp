// The accesses that a kernel certainly makes, as functions of the launch's arguments. Lowering derives them, and the
// runtime searches them for one that lies outside its array.
//
// A footprint (footprint.hpp) may have too many bytes, which suits a proof that pointers do not alias. An accusation
// needs the opposite. So the work-item and the iterations of its loops are variables here, and an access is found only
// if its address is known exactly and all conditions on the way to it hold for one value of each.
#pragma once

#include "format/footprint.hpp"

#include <optional>
#include <string>

namespace candor {

struct CertainAccess {
  uint32_t capture = 0;
  uint32_t offset = 0;    ///< This step gives the distance in bytes from the captured address.
  uint32_t reached = 0;   ///< This step gives 1 only where the access is made.
  uint32_t variables = 0; ///< These are the bits of the variables that the two steps depend on.
  uint32_t bytes = 0;
  uint64_t element_bytes = 1;
  bool writes = false;
  std::string place;
};

struct AccessModel {
  /// These give the variables of a group's id and of a local id. A range kernel uses the first for its global id. The
  /// slowest dimension comes first, so a search meets the work-items in their linear order.
  static constexpr unsigned group_variable(unsigned axis) { return 2 * (2 - axis); }
  static constexpr unsigned local_variable(unsigned axis) { return group_variable(axis) + 1; }
  static constexpr unsigned first_loop_variable = 6;
  static constexpr unsigned most_variables = 32;

  /// One occurrence of an access.
  struct Witness {
    int64_t offset;
    std::array<int64_t, most_variables> variables;
  };

  std::vector<IntervalStep> steps;
  std::vector<CertainAccess> accesses;
  std::vector<uint32_t> inputs; ///< These are the positions of the words of the arguments that the accesses depend on.

  /// Returns the first occurrence of an access whose offset is in `offsets` if `is_wanted_inside`, and otherwise not in
  /// them. Each step that it evaluates is taken from `budget`, and it gives up when that is spent.
  std::optional<Witness> search(const CertainAccess& access, const std::byte* arguments, Interval offsets,
                                bool is_wanted_inside, int64_t& budget) const;
};

} // namespace candor
