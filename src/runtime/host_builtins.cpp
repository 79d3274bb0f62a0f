// The device built-ins on the host. Atomics and `rsqrt` work there. The others exist so that a function that is
// compiled for both sides links; no group or item can be had on the host to call them with.
#include <candor/is_device.hpp>
#include <sycl/detail/builtins.hpp>
#include <sycl/detail/kernel_entry.hpp>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>

using candor::detail::atomic_op;
using candor::detail::atomic_type;

namespace {

template <class T> T updated(atomic_op op, T old, T operand) {
  if constexpr (std::is_floating_point_v<T>) {
    if (op == atomic_op::min || op == atomic_op::max)
      return op == atomic_op::min ? std::fmin(old, operand) : std::fmax(old, operand);
    return op == atomic_op::add ? old + operand : op == atomic_op::sub ? old - operand : operand;
  } else {
    const std::make_unsigned_t<T> bits = old; // wraps around
    switch (op) {
    case atomic_op::add: return bits + operand;
    case atomic_op::sub: return bits - operand;
    case atomic_op::bit_and: return bits & operand;
    case atomic_op::bit_or: return bits | operand;
    case atomic_op::bit_xor: return bits ^ operand;
    case atomic_op::min: return std::min(old, operand);
    case atomic_op::max: return std::max(old, operand);
    default: return operand;
    }
  }
}

template <class T, class Bits> uint64_t apply(atomic_op op, void* address, uint64_t operand) {
  const std::atomic_ref object(*static_cast<Bits*>(address));
  const T value = std::bit_cast<T>(static_cast<Bits>(operand));
  Bits old = object.load();
  while (op != atomic_op::load &&
         !object.compare_exchange_weak(old, std::bit_cast<Bits>(updated(op, std::bit_cast<T>(old), value)))) {
  }
  return old;
}

template <class Bits> uint64_t compare_exchange(void* address, Bits expected, Bits desired) {
  std::atomic_ref(*static_cast<Bits*>(address)).compare_exchange_strong(expected, desired);
  return expected;
}

} // namespace

bool candor::is_device() noexcept { return false; }

candor::detail::kernel_record* __candor_kernel_of(void (*)(), const void*) noexcept { return nullptr; }

uint64_t __candor_atomic(atomic_op op, atomic_type type, void* address, uint64_t operand, int, int) noexcept {
  switch (type) {
  case atomic_type::i32: return apply<int32_t, uint32_t>(op, address, operand);
  case atomic_type::u32: return apply<uint32_t, uint32_t>(op, address, operand);
  case atomic_type::f32: return apply<float, uint32_t>(op, address, operand);
  case atomic_type::i64: return apply<int64_t, uint64_t>(op, address, operand);
  case atomic_type::f64: return apply<double, uint64_t>(op, address, operand);
  default: return apply<uint64_t, uint64_t>(op, address, operand);
  }
}

uint64_t __candor_compare_exchange(atomic_type type, void* address, uint64_t expected, uint64_t desired, int,
                                   int) noexcept {
  const bool narrow = type == atomic_type::i32 || type == atomic_type::u32 || type == atomic_type::f32;
  return narrow ? compare_exchange<uint32_t>(address, expected, desired) : compare_exchange(address, expected, desired);
}

void __candor_fence(int, int) noexcept { std::atomic_thread_fence(std::memory_order_seq_cst); }

float __candor_rsqrt(float x) noexcept { return 1 / std::sqrt(x); }

// The host is a group of one work-item.
size_t __candor_global_id(int) noexcept { return 0; }
size_t __candor_global_offset(int) noexcept { return 0; }
size_t __candor_global_size(int) noexcept { return 1; }
size_t __candor_local_id(int) noexcept { return 0; }
size_t __candor_local_size(int) noexcept { return 1; }
size_t __candor_group_id(int) noexcept { return 0; }
size_t __candor_group_count(int) noexcept { return 1; }
uint32_t __candor_sub_group_id() noexcept { return 0; }
uint32_t __candor_sub_group_lane() noexcept { return 0; }
uint32_t __candor_sub_group_max_size() noexcept { return 1; }
void __candor_barrier() noexcept {}
void __candor_sub_group_barrier() noexcept {}
uint32_t __candor_shuffle(uint32_t value, uint32_t, bool) noexcept { return value; }
uint64_t __candor_ballot(bool vote) noexcept { return vote ? 1 : 0; }
void __candor_enter_work_group() noexcept {}
bool __candor_is_hierarchical() noexcept { return false; }
void __candor_enter_work_item(size_t, size_t, size_t, bool) noexcept {}
void __candor_enter_range_item(size_t, size_t, size_t, size_t, size_t, size_t) noexcept {}
void* __candor_subscript(const volatile void* element, size_t, int, size_t, size_t) noexcept {
  return const_cast<void*>(element);
}
const void* __candor_specialization(const void*) noexcept { return nullptr; }
void* __candor_local_memory() noexcept { return nullptr; }
void* __candor_group_scratch(size_t) noexcept { return nullptr; }
void* __candor_local_variable(size_t, size_t) noexcept { return nullptr; }
bool __candor_is_in_space(const volatile void*, int) noexcept { return true; }
void* __candor_print_log() noexcept { return nullptr; }
