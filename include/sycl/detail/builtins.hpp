// The device built-ins, which are all that a kernel can ask of the machine. candor-lower expands them, and
// src/format/builtins.def lists their properties. The runtime defines each for the host too, since a function that a
// kernel calls may also be compiled there.
//
// Their names, their parameters and the values of their enumerations are part of the kernel image format. Axis 0 is the
// dimension that varies fastest, which SYCL numbers last.
#pragma once

#include <cstddef>
#include <cstdint>

namespace candor::detail {

enum class atomic_op : int { load, store, exchange, add, sub, bit_and, bit_or, bit_xor, min, max };
enum class atomic_type : int { i32, u32, i64, u64, f32, f64 };

/// The runtime appends each of these to the arguments of a kernel that asks for it.
enum class implicit_argument : int { scratch_offset, architecture };

/// Each kind of matrix unit wants its operands distributed in its own way (matrix_distribution.hpp).
enum class matrix_unit : int { none, nvidia, amd_cdna, amd_rdna };

/// The types of the two factors of a matrix instruction. Its sums have 32 bits, or 64 for `f64`.
enum class matrix_operands : int { other, f16, bf16, tf32, f64, s8_s8, s8_u8, u8_s8, u8_u8 };

} // namespace candor::detail

extern "C" {

// `axis` is a literal.
std::size_t __candor_global_id(int axis) noexcept;
std::size_t __candor_global_offset(int axis) noexcept; ///< The global id does not include this offset.
std::size_t __candor_global_size(int axis) noexcept;
std::size_t __candor_local_id(int axis) noexcept;
std::size_t __candor_local_size(int axis) noexcept;
std::size_t __candor_group_id(int axis) noexcept;
std::size_t __candor_group_count(int axis) noexcept;

std::uint32_t __candor_sub_group_id() noexcept;
std::uint32_t __candor_sub_group_lane() noexcept;
std::uint32_t __candor_sub_group_max_size() noexcept;

void __candor_barrier() noexcept;
void __candor_sub_group_barrier() noexcept;

/// Returns the `value` of the work-item in `lane`, or an arbitrary value if the sub-group has no such lane. `divergent`
/// is a literal. Unless it is true, all work-items of the sub-group must make the call.
std::uint32_t __candor_shuffle(std::uint32_t value, std::uint32_t lane, bool divergent) noexcept;

/// Returns a mask with one bit for each lane whose `vote` is true.
std::uint64_t __candor_ballot(bool vote) noexcept;

// These three are for a part of a sub-group. `members` has a bit for each of its lanes, and exactly those lanes make
// the call with that set. A shuffle reads from one of them, and a ballot has no bits for other lanes.
void __candor_partial_barrier(std::uint64_t members) noexcept;
std::uint32_t __candor_partial_shuffle(std::uint32_t value, std::uint32_t lane, std::uint64_t members) noexcept;
std::uint64_t __candor_partial_ballot(bool vote, std::uint64_t members) noexcept;

/// Returns a set of lanes that make this call together, and that all get the same result. It has the caller's lane.
std::uint64_t __candor_active_lanes() noexcept;

/// Returns the matrix unit that the kernel can use for these operands, which are a literal.
candor::detail::matrix_unit __candor_matrix_unit(candor::detail::matrix_operands operands) noexcept;

/// Returns whether lowering has made sure that a kernel with a matrix unit has no smaller last sub-group.
bool __candor_has_whole_warps() noexcept;

/// Adds the product of two tiles to a third. Each pointer is to the calling work-item's slots of a tile.
void __candor_matrix_multiply(candor::detail::matrix_operands operands, void* sum, const void* left,
                              const void* right) noexcept;

/// Loads 1, 2 or 4 blocks of 8 rows of 16 bytes from local memory, if `__candor_has_matrix_loads`. Lane `8 * i + j`
/// passes row `j` of block `i`, and each lane gets one word of each block. If it `transposes`, the two halves of a word
/// come from neighbouring rows. The last two arguments are constants after inlining.
void __candor_matrix_load(void* words, const void* row, std::uint32_t count, bool transposes) noexcept;
bool __candor_has_matrix_loads() noexcept;

/// Transposes a block of 8 x 8 elements of 2 bytes, of which each lane has one word, if `__candor_has_matrix_loads`.
std::uint32_t __candor_matrix_transpose(std::uint32_t word) noexcept;

/// Returns whether all rows of a matrix are aligned to `bytes`, which is a constant after inlining. `stride` counts
/// bytes too. Lowering can usually tell without a test in the kernel.
bool __candor_is_aligned(const void* start, std::size_t stride, std::uint32_t bytes) noexcept;

/// Returns the lane that is `distance` above or below the caller's, or the caller's if a full sub-group has no such
/// lane. `is_lower` is a literal.
std::uint32_t __candor_shifted_lane(std::uint32_t distance, bool is_lower) noexcept;

/// Returns whether each sub-group runs up to the next barrier before the one with the next id starts.
bool __candor_sub_groups_take_turns() noexcept;

/// Marks the kernel as hierarchical, which means that it has the effect of running only the leader of each work-group.
void __candor_enter_work_group() noexcept;
bool __candor_is_hierarchical() noexcept;

/// Makes the rest of the calling function one work-item of `parallel_for_work_item`, with this local id on each axis.
/// `has_others` is false if the work-item is the only one, both of the loop and of the work-group.
void __candor_enter_work_item(std::size_t id_0, std::size_t id_1, std::size_t id_2, bool has_others) noexcept;

/// Makes the rest of the calling function one work-item of a plain range, with this id and size on each axis.
void __candor_enter_range_item(std::size_t id_0, std::size_t id_1, std::size_t id_2, std::size_t size_0,
                               std::size_t size_1, std::size_t size_2) noexcept;

// These two enclose the loops of a `parallel_for_work_item`.
void __candor_begin_work_items() noexcept;
void __candor_end_work_items() noexcept;

// These give the start and the step of such a loop. They are 0 and 1 if the leader runs all work-items.
std::size_t __candor_first_work_item(int axis) noexcept;
std::size_t __candor_work_item_step(int axis) noexcept;

// These return their second argument, which counts or indexes the elements of a `private_memory`. If each work-item has
// a copy of its own, they return 1 and 0 instead.
std::size_t __candor_private_count(const volatile void* array, std::size_t count) noexcept;
std::size_t __candor_private_index(const volatile void* array, std::size_t index) noexcept;

/// Returns the start of the memory that is divided among the local accessors.
void* __candor_local_memory() noexcept;

/// Returns local memory with `bytes` bytes for each sub-group. `bytes` is a literal. All calls in a kernel get the same
/// memory.
void* __candor_group_scratch(std::size_t bytes) noexcept;

/// Returns `bytes` bytes of local memory for the whole work-group, apart from the scratch. `bytes` is a literal. All
/// calls in a kernel get the same memory.
void* __candor_group_result(std::size_t bytes) noexcept;

/// Returns separate local memory for each call that exists after inlining. Both arguments are literals.
void* __candor_local_variable(std::size_t bytes, std::size_t alignment) noexcept;

/// Returns whether an address is in `space`, which is a literal `sycl::access::address_space`. On the host it is always
/// true.
bool __candor_is_in_space(const volatile void* address, int space) noexcept;

/// Returns the `print_log` that the kernel writes to.
void* __candor_print_log() noexcept;

/// Returns `element`, and tells checked mode about one subscript that has led to it. `element_bytes` and `dimension`
/// are literals, and `dimension` is -1 if there is only one. The plugin removes this call from host code.
void* __candor_subscript(const volatile void* element, std::size_t element_bytes, int dimension, std::size_t index,
                         std::size_t bound) noexcept;

/// Returns the bytes of a specialization constant, or null if it has not been set. `id` is the address of its
/// `specialization_id`.
const void* __candor_specialization(const void* id) noexcept;

/// Returns 1 / sqrt(x) within 2 units in the last place. Many processors have an instruction for that.
float __candor_rsqrt(float x) noexcept;
double __candor_double_rsqrt(double x) noexcept;

/// Returns `result`, and lets the operation that has computed it in the same expression be less precise.
float __candor_approximate(float result) noexcept;

/// Returns a fact of the launch. `which` is a literal.
std::uint64_t __candor_implicit_argument(candor::detail::implicit_argument which) noexcept;

// Values are passed as their bits, and the result is the old value. `order` is a `sycl::memory_order`, and `scope` is a
// `sycl::memory_scope`. If either is not a constant after inlining, the strongest one is used.
std::uint64_t __candor_atomic(candor::detail::atomic_op op, candor::detail::atomic_type type, void* address,
                              std::uint64_t operand, int order, int scope) noexcept;
std::uint64_t __candor_compare_exchange(candor::detail::atomic_type type, void* address, std::uint64_t expected,
                                        std::uint64_t desired, int order, int scope) noexcept;
void __candor_fence(int order, int scope) noexcept;
}
