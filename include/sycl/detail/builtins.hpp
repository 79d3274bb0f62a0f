// The device built-ins: all that a kernel can ask of the machine. candor-lower gives them their meaning.
//
// Their names, their parameters and the values of the enumerations that they take are part of the kernel image
// format, so a change raises its version. Axis 0 is the dimension that varies fastest, which SYCL numbers last.
// The runtime defines each for the host as well, since a function that a kernel calls may also be compiled there.
#pragma once

#include <cstddef>
#include <cstdint>

namespace candor::detail {

enum class atomic_op : int { load, store, exchange, add, sub, bit_and, bit_or, bit_xor, min, max };
enum class atomic_type : int { i32, u32, i64, u64, f32, f64 };

} // namespace candor::detail

extern "C" {

// `axis` is a literal.
std::size_t __candor_global_id(int axis) noexcept;
std::size_t __candor_global_offset(int axis) noexcept; ///< not included in the id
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

/// The `value` of the work-item in `lane`; arbitrary if the sub-group has no such lane. Unless `divergent`, a
/// literal, all work-items of the sub-group make the call.
std::uint32_t __candor_shuffle(std::uint32_t value, std::uint32_t lane, bool divergent) noexcept;

/// One bit for each lane whose `vote` is true.
std::uint64_t __candor_ballot(bool vote) noexcept;

/// Marks a hierarchical kernel: one in which only the leader of each work-group runs.
void __candor_enter_work_group() noexcept;
bool __candor_is_hierarchical() noexcept;

/// Makes the rest of the calling function one work-item of `parallel_for_work_item`, with this local id on each axis.
/// `has_others` is false if the work-item is the only one, both of the loop and of the work-group.
void __candor_enter_work_item(std::size_t id_0, std::size_t id_1, std::size_t id_2, bool has_others) noexcept;

/// Makes the rest of the calling function one work-item of a plain range, with this id and size on each axis.
void __candor_enter_range_item(std::size_t id_0, std::size_t id_1, std::size_t id_2, std::size_t size_0,
                               std::size_t size_1, std::size_t size_2) noexcept;

/// The start of the memory that the local accessors share out.
void* __candor_local_memory() noexcept;

/// Local memory with `bytes` (a literal) for each sub-group. All calls in a kernel get the same memory.
void* __candor_group_scratch(std::size_t bytes) noexcept;

/// Local memory of its own for each call, once all are inlined. Both arguments are literals.
void* __candor_local_variable(std::size_t bytes, std::size_t alignment) noexcept;

/// Whether an address is in the `sycl::access::address_space` `space`, a literal. On the host it is in each.
bool __candor_is_in_space(const volatile void* address, int space) noexcept;

/// The `print_log` of the kernel's stream.
void* __candor_print_log() noexcept;

/// Returns `element`. It tells checked mode of one subscript that has led there. `element_bytes` is a literal, and so
/// is `dimension`, which is -1 if there is only one. The plugin removes it from host code.
void* __candor_subscript(const volatile void* element, std::size_t element_bytes, int dimension, std::size_t index,
                         std::size_t bound) noexcept;

/// The bytes of a specialization constant, or null if it has not been set. `id` is a variable's address.
const void* __candor_specialization(const void* id) noexcept;

/// 1 / sqrt(x) within 2 units in the last place, which many processors have an instruction for.
float __candor_rsqrt(float x) noexcept;

// Values travel as their bits, and the result is the old value. `order` is a `sycl::memory_order` and `scope` a
// `sycl::memory_scope`; where either is not known at lowering, the strongest is used.
std::uint64_t __candor_atomic(candor::detail::atomic_op op, candor::detail::atomic_type type, void* address,
                              std::uint64_t operand, int order, int scope) noexcept;
std::uint64_t __candor_compare_exchange(candor::detail::atomic_type type, void* address, std::uint64_t expected,
                                        std::uint64_t desired, int order, int scope) noexcept;
void __candor_fence(int order, int scope) noexcept;
}
