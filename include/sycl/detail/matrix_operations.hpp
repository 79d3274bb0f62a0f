// The operations of `joint_matrix`, on the slots of one work-item. All work-items of a sub-group call them together.
#pragma once

#include <sycl/detail/collective.hpp>
#include <sycl/detail/matrix_distribution.hpp>

// Slots stay in registers only if each loop over them is unrolled.
#ifdef __clang__
#define CANDOR_UNROLL _Pragma("clang loop unroll(full)")
#else
#define CANDOR_UNROLL
#endif

namespace candor::detail {

/// Says where the elements of a matrix lie in memory.
template <class T> struct matrix_memory {
  T* at(matrix_position position) const {
    if (is_column_major) return start + position.column * stride + position.row;
    return start + position.row / packed_rows * stride + position.column * packed_rows + position.row % packed_rows;
  }

  /// Returns whether neighbours in a run are neighbours in memory.
  bool keeps_runs_of(const matrix_distribution& parts) const {
    return packed_rows == 1 && parts.rows_lie_across != is_column_major;
  }

  bool is_aligned(std::uint32_t bytes) const { return __candor_is_aligned(start, stride * sizeof(T), bytes); }

  T* start;
  std::size_t stride;
  bool is_column_major;
  unsigned packed_rows; ///< This many rows are interleaved, which is more than 1 only in Intel's packed layout.
};

/// Calls `move(word, slot)` for each `Word` in memory that belongs to this work-item. Returns false instead if the runs
/// are not made of such words.
template <class Word, class T, class Move>
bool move_words(const matrix_distribution& parts, const matrix_memory<T>& memory, const Move& move) {
  if constexpr (sizeof(T) < sizeof(Word)) {
    constexpr unsigned step = sizeof(Word) / sizeof(T);
    if (parts.run % step != 0 || parts.has_padding() || !memory.keeps_runs_of(parts) ||
        !memory.is_aligned(sizeof(Word)))
      return false;
    using word [[gnu::may_alias]] = Word;
    CANDOR_UNROLL for (unsigned slot = 0; slot < parts.slots(); slot += step) {
      auto* address =
          const_cast<std::remove_const_t<T>*>(memory.at(parts.position_of(__candor_sub_group_lane(), slot)));
      move(*reinterpret_cast<word*>(address), slot);
    }
    return true;
  }
  return false;
}

/// Loads each block as if it were transposed, which takes half as many loads, and then transposes it.
template <class T>
void load_transposed(T* slots, const matrix_distribution& parts, const matrix_memory<const T>& memory) {
  using word [[gnu::may_alias]] = std::uint32_t;
  const unsigned lane = __candor_sub_group_lane();
  CANDOR_UNROLL for (unsigned block = 0; block < parts.blocks(); ++block) {
    const T* pair = memory.at(parts.in_block(block, lane % 4 * 2, lane / 4));
    const std::uint32_t own = __candor_matrix_transpose(*reinterpret_cast<const word*>(pair));
    __builtin_memcpy(static_cast<void*>(slots + block * parts.run), &own, sizeof own);
  }
}

/// Loads a factor with NVIDIA's instructions for that, or returns false.
template <class T> bool load_blocks(T* slots, const matrix_distribution& parts, const matrix_memory<const T>& memory) {
  constexpr unsigned row_bytes = 16;
  const bool transposes = !memory.keeps_runs_of(parts);
  if (!__candor_has_matrix_loads() || parts.run * sizeof(T) != 4 || (transposes && sizeof(T) != 2) ||
      parts.has_padding() || memory.packed_rows != 1)
    return false;
  if (!__candor_is_in_space(memory.start, static_cast<int>(sycl::access::address_space::local_space))) {
    if (!transposes || !memory.is_aligned(4)) return false;
    detail::load_transposed(slots, parts, memory);
    return true;
  }
  if (!memory.is_aligned(row_bytes)) return false;
  const unsigned lane = __candor_sub_group_lane();
  const unsigned count = parts.blocks() % 4 == 0 ? 4 : 2 - parts.blocks() % 2;
  CANDOR_UNROLL for (unsigned first = 0; first < parts.blocks(); first += count) {
    const unsigned block = first + lane / 8 % count;
    const T* row = memory.at(transposes ? parts.in_block(block, 0, lane % 8) : parts.in_block(block, lane % 8, 0));
    std::uint32_t words[4];
    __candor_matrix_load(words, row, count, transposes);
    __builtin_memcpy(static_cast<void*>(slots + first * parts.run), words, count * sizeof(words[0]));
  }
  return true;
}

template <class T> void load_matrix(T* slots, const matrix_distribution& parts, const matrix_memory<const T>& memory) {
  const auto load = [&](auto word, unsigned slot) {
    __builtin_memcpy(static_cast<void*>(slots + slot), &word, sizeof word);
  };
  if (move_words<std::uint64_t>(parts, memory, load) || move_words<std::uint32_t>(parts, memory, load)) return;
  CANDOR_UNROLL for (unsigned slot = 0; slot < parts.slots(); ++slot) {
    const matrix_position position = parts.position_of(__candor_sub_group_lane(), slot);
    slots[slot] = parts.holds(position) ? *memory.at(position) : T(0);
  }
}

/// A work-item stores elements that others may read before or afterwards, so barriers enclose the stores.
template <class T> void store_matrix(const T* slots, const matrix_distribution& parts, const matrix_memory<T>& memory) {
  const auto store = [&](auto& word, unsigned slot) {
    __builtin_memcpy(__builtin_assume_aligned(&word, sizeof word), static_cast<const void*>(slots + slot), sizeof word);
  };
  __candor_sub_group_barrier();
  if (!move_words<std::uint64_t>(parts, memory, store) && !move_words<std::uint32_t>(parts, memory, store)) {
    CANDOR_UNROLL for (unsigned slot = 0; slot < parts.slots(); ++slot) {
      const matrix_position position = parts.position_of(__candor_sub_group_lane(), slot);
      if (parts.holds(position)) *memory.at(position) = slots[slot];
    }
  }
  __candor_sub_group_barrier();
}

/// Returns the element at a position in `block` of `asked`. Each work-item may ask for another one.
template <class T>
T fetch_element(const T* slots, const matrix_distribution& parts, const matrix_distribution& asked, unsigned block,
                matrix_position position) {
  const matrix_position first = asked.in_block(block, 0, 0);
  const matrix_position last = asked.last_of(block);
  T element(0);
  CANDOR_UNROLL for (unsigned slot = 0; slot < parts.slots(); ++slot) {
    const matrix_position begin = parts.in_block(slot / parts.run, 0, 0);
    const matrix_position end = parts.last_of(slot / parts.run);
    if (end.row < first.row || begin.row > last.row || end.column < first.column || begin.column > last.column)
      continue;
    const T candidate = detail::shuffle(slots[slot], parts.lane_of(position));
    if (slot == parts.slot_of(position)) element = candidate;
  }
  return element;
}

/// Converts each element, and moves it to its place in another distribution.
template <class To, class From>
void copy_matrix(To* to, const matrix_distribution& to_parts, const From* from, const matrix_distribution& from_parts) {
  CANDOR_UNROLL for (unsigned slot = 0; slot < to_parts.slots(); ++slot) {
    const matrix_position position = to_parts.position_of(__candor_sub_group_lane(), slot);
    const matrix_position first_lanes = to_parts.position_of(0, slot);
    From element(0);
    if (!to_parts.has_lanes_of(from_parts))
      element = fetch_element(from, from_parts, to_parts, slot / to_parts.run, position);
    else if (to_parts.holds(first_lanes))
      element = from[from_parts.slot_of(first_lanes)];
    to[slot] = to_parts.holds(position) ? static_cast<To>(element) : To(0);
  }
}

/// Adds `left * right` to `sums` with a matrix unit.
template <matrix_operands Operands, class Sum, class Left, class Right>
void multiply_tiles(Sum* sums, const matrix_distribution& sum_parts, const Left* left,
                    const matrix_distribution& left_parts, const Right* right, const matrix_distribution& right_parts) {
  constexpr unsigned most_slots = 8;
  const unsigned depth = left_parts.tiles_along();
  CANDOR_UNROLL for (unsigned step = 0; step < depth; ++step) {
    CANDOR_UNROLL for (unsigned tile = 0; tile < sum_parts.tiles_across() * sum_parts.tiles_along(); ++tile) {
      const matrix_position at = sum_parts.position(tile / sum_parts.tiles_along(), tile % sum_parts.tiles_along());
      // The built-in gets copies, so that it does not keep the whole matrices in memory.
      Sum sum[most_slots];
      Left a[most_slots];
      Right b[most_slots];
      const auto copy = [](auto* to, const auto* from, unsigned slots) {
        __builtin_memcpy(static_cast<void*>(to), static_cast<const void*>(from), slots * sizeof *to);
      };
      copy(sum, sums + tile * sum_parts.tile_slots(), sum_parts.tile_slots());
      copy(a, left + (at.row * depth + step) * left_parts.tile_slots(), left_parts.tile_slots());
      copy(b, right + (at.column * depth + step) * right_parts.tile_slots(), right_parts.tile_slots());
      __candor_matrix_multiply(Operands, sum, a, b);
      copy(sums + tile * sum_parts.tile_slots(), sum, sum_parts.tile_slots());
    }
  }
}

/// Adds `left * right` to `sums`, where all three are distributed by columns over `lanes` work-items.
template <unsigned Rows, unsigned Columns, unsigned Depth, class Sum>
void multiply_columns(Sum* sums, const Sum* left, const Sum* right, unsigned lanes) {
  for (unsigned part = 0; part * lanes < Columns; ++part)
    for (unsigned k = 0; k < Depth; ++k) {
      const Sum factor = right[part * Depth + k];
      CANDOR_UNROLL for (unsigned row = 0; row < Rows; ++row) {
        sums[part * Rows + row] += detail::shuffle(left[k / lanes * Rows + row], k % lanes) * factor;
      }
    }
}

} // namespace candor::detail
