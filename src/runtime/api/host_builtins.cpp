// The device built-ins on the host, as the last column of format/builtins.def defines them. Atomics and `rsqrt` work
// there. The others exist so that a function that is compiled for both sides links.
#include <sycl/detail/builtins.hpp>
#include <sycl/detail/kernel_entry.hpp>

#include <algorithm>
#include <atomic>
#include <bit>
#include <cmath>

namespace candor::host {
namespace {

using detail::atomic_op;
using detail::atomic_type;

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

uint64_t atomic(atomic_op op, atomic_type type, void* address, uint64_t operand) {
  switch (type) {
  case atomic_type::i32: return apply<int32_t, uint32_t>(op, address, operand);
  case atomic_type::u32: return apply<uint32_t, uint32_t>(op, address, operand);
  case atomic_type::f32: return apply<float, uint32_t>(op, address, operand);
  case atomic_type::i64: return apply<int64_t, uint64_t>(op, address, operand);
  case atomic_type::f64: return apply<double, uint64_t>(op, address, operand);
  default: return apply<uint64_t, uint64_t>(op, address, operand);
  }
}

uint64_t compare_exchange(atomic_type type, void* address, uint64_t expected, uint64_t desired) {
  const bool narrow = type == atomic_type::i32 || type == atomic_type::u32 || type == atomic_type::f32;
  return narrow ? compare_exchange<uint32_t>(address, expected, desired) : compare_exchange(address, expected, desired);
}

} // namespace
} // namespace candor::host

candor::detail::kernel_record* __candor_kernel_of(void (*)(), const void*) noexcept { return nullptr; }

namespace candor {

// A line whose signature differs from the header's declaration does not compile.
#pragma GCC diagnostic ignored "-Wunused-parameter"
#define CANDOR_BUILTIN(name, Result, parameters, memory, convergence, properties, aspect, on_host)                     \
  extern "C" Result __candor_##name parameters noexcept { return on_host; }
#include "format/builtins.def"

} // namespace candor
