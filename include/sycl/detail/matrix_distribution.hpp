// Says which work-item of a sub-group holds which element of a `joint_matrix`.
//
// A matrix is a grid of blocks. Each work-item holds a *run* of neighbouring elements of each block, and keeps its runs
// one after another in its *slots*. The axis of the runs is called *along*, and the other one *across*. The blocks are
// numbered so that those of one *tile*, which is an operand of one matrix instruction, follow each other. A matrix that
// is no whole number of tiles is padded, and the padding of the two factors is zero.
//
// The distribution depends on the device, so it is a value and not a type. It becomes a constant in lowering.
#pragma once

#include <sycl/detail/builtins.hpp>

namespace candor::detail {

struct matrix_position {
  unsigned row;
  unsigned column;
};

struct matrix_distribution {
  /// Gives each work-item whole columns. This suits a device without matrix units.
  static constexpr matrix_distribution by_columns(unsigned rows, unsigned columns, unsigned lanes) {
    return {false, true, lanes, 1, 1, 1, 1, columns, rows};
  }

  /// Returns the distribution that a unit needs for its left or its right factor.
  static constexpr matrix_distribution of_factor(matrix_unit unit, bool is_left, unsigned element_bytes, unsigned rows,
                                                 unsigned columns) {
    const unsigned outer = is_left ? rows : columns;
    const unsigned inner = is_left ? columns : rows;
    if (unit != matrix_unit::nvidia) return of_amd(unit, is_left, outer, inner);
    const unsigned run = element_bytes < 4 ? 4 / element_bytes : 1;
    const unsigned tile_across = is_left && element_bytes != 8 ? 2 : 1;
    const unsigned tile_along = element_bytes == 2 || element_bytes == 4 ? 2 : 1;
    return {is_left, false, 8, 4, run, tile_across, tile_along, outer, inner};
  }

  static constexpr matrix_distribution of_accumulator(matrix_unit unit, unsigned element_bytes, unsigned rows,
                                                      unsigned columns) {
    if (unit != matrix_unit::nvidia) return of_amd(unit, false, columns, rows);
    return {true, false, 8, 4, 2, element_bytes == 8 ? 1U : 2U, 1, rows, columns};
  }

  static constexpr matrix_distribution of_amd(matrix_unit unit, bool rows_lie_across, unsigned across, unsigned along) {
    const unsigned lanes_along = unit == matrix_unit::amd_cdna ? 4 : 2;
    return {rows_lie_across, true, 16, lanes_along, 16 / lanes_along, 1, 1, across, along};
  }

  constexpr unsigned block_along() const { return lanes_along * run; }
  constexpr unsigned tiles_across() const { return (size_across - 1) / (lanes_across * tile_across) + 1; }
  constexpr unsigned tiles_along() const { return (size_along - 1) / (block_along() * tile_along) + 1; }
  constexpr unsigned tile_blocks() const { return tile_across * tile_along; }
  constexpr unsigned tile_slots() const { return tile_blocks() * run; }
  constexpr unsigned blocks() const { return tiles_across() * tiles_along() * tile_blocks(); }
  constexpr unsigned slots() const { return blocks() * run; }

  constexpr bool has_padding() const {
    return size_across % (lanes_across * tile_across) != 0 || size_along % (block_along() * tile_along) != 0;
  }

  constexpr unsigned across_of(matrix_position at) const { return rows_lie_across ? at.row : at.column; }
  constexpr unsigned along_of(matrix_position at) const { return rows_lie_across ? at.column : at.row; }
  constexpr matrix_position position(unsigned across, unsigned along) const {
    return rows_lie_across ? matrix_position{across, along} : matrix_position{along, across};
  }

  /// Returns whether a position is an element of the matrix, and not padding.
  constexpr bool holds(matrix_position at) const {
    return !has_padding() || (across_of(at) < size_across && along_of(at) < size_along);
  }

  /// Returns the position that lies some elements from a block's first one.
  constexpr matrix_position in_block(unsigned block, unsigned across, unsigned along) const {
    const unsigned tile = block / tile_blocks();
    const unsigned part = block % tile_blocks();
    return position((tile / tiles_along() * tile_across + part % tile_across) * lanes_across + across,
                    (tile % tiles_along() * tile_along + part / tile_across) * block_along() + along);
  }

  constexpr matrix_position last_of(unsigned block) const {
    return in_block(block, lanes_across - 1, block_along() - 1);
  }

  /// Returns the position that a work-item has in one of its slots.
  constexpr matrix_position position_of(unsigned lane, unsigned slot) const {
    const unsigned across = lanes_count_across_first ? lane % lanes_across : lane / lanes_along;
    const unsigned along = lanes_count_across_first ? lane / lanes_across : lane % lanes_along;
    return in_block(slot / run, across, along * run + slot % run);
  }

  // These two are the inverse of `position_of`.
  constexpr unsigned lane_of(matrix_position at) const {
    const unsigned across = across_of(at) % lanes_across;
    const unsigned along = along_of(at) / run % lanes_along;
    return lanes_count_across_first ? along * lanes_across + across : across * lanes_along + along;
  }
  constexpr unsigned slot_of(matrix_position at) const {
    const unsigned across = across_of(at) / lanes_across;
    const unsigned along = along_of(at) / block_along();
    const unsigned tile = across / tile_across * tiles_along() + along / tile_along;
    return (tile * tile_blocks() + along % tile_along * tile_across + across % tile_across) * run + along_of(at) % run;
  }

  /// Returns whether each element belongs to the same work-item in both.
  constexpr bool has_lanes_of(const matrix_distribution& other) const {
    return rows_lie_across == other.rows_lie_across && lanes_count_across_first == other.lanes_count_across_first &&
           lanes_across == other.lanes_across && lanes_along == other.lanes_along && run == other.run;
  }

  bool rows_lie_across; ///< If this is true, a run is a part of a row, and otherwise of a column.
  bool lanes_count_across_first;
  unsigned lanes_across; ///< These two divide the sub-group over a block.
  unsigned lanes_along;
  unsigned run;
  unsigned tile_across; ///< These two count the blocks of a tile.
  unsigned tile_along;
  unsigned size_across; ///< These two count the elements of the matrix.
  unsigned size_along;
};

/// Returns a number of slots that is enough in any distribution, including that of a sub-group of one work-item.
constexpr std::size_t matrix_capacity(std::size_t rows, std::size_t columns) {
  return rows * columns < 8 ? 8 : rows * columns;
}

} // namespace candor::detail
