#pragma once

#include <sycl/access.hpp>
#include <sycl/detail/builtins.hpp>
#include <sycl/detail/runtime.hpp>
#include <sycl/memory_model.hpp>

namespace sycl {

inline void atomic_fence(memory_order order, memory_scope scope) noexcept {
  __candor_fence(static_cast<int>(order), static_cast<int>(scope));
}

template <class T, memory_order DefaultOrder, memory_scope DefaultScope,
          access::address_space = access::address_space::generic_space>
class atomic_ref {
  static_assert((std::is_arithmetic_v<T> || std::is_pointer_v<T>) && (sizeof(T) == 4 || sizeof(T) == 8),
                "atomic_ref takes a pointer, or an integer or a floating-point number of 32 or 64 bits");
  static_assert(DefaultOrder != memory_order::acquire && DefaultOrder != memory_order::release,
                "the default order must be relaxed, acq_rel or seq_cst");

  using op = candor::detail::atomic_op;
  using kind = candor::detail::atomic_type;
  using bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
  static constexpr kind type = std::is_floating_point_v<T> ? (sizeof(T) == 4 ? kind::f32 : kind::f64)
                               : std::is_signed_v<T>       ? (sizeof(T) == 4 ? kind::i32 : kind::i64)
                                                           : (sizeof(T) == 4 ? kind::u32 : kind::u64);
  static constexpr bool is_acq_rel = DefaultOrder == memory_order::acq_rel;

public:
  using value_type = T;
  using difference_type = std::conditional_t<std::is_pointer_v<T>, std::ptrdiff_t, T>;
  static constexpr std::size_t required_alignment = sizeof(T);
  static constexpr bool is_always_lock_free = true;
  static constexpr memory_order default_read_order = is_acq_rel ? memory_order::acquire : DefaultOrder;
  static constexpr memory_order default_write_order = is_acq_rel ? memory_order::release : DefaultOrder;
  static constexpr memory_order default_read_modify_write_order = DefaultOrder;
  static constexpr memory_scope default_scope = DefaultScope;

  explicit atomic_ref(T& object) noexcept : object_(&object) {}
  atomic_ref(const atomic_ref&) noexcept = default;
  atomic_ref& operator=(const atomic_ref&) = delete;

  bool is_lock_free() const noexcept { return true; }

  T load(memory_order order = default_read_order, memory_scope scope = DefaultScope) const noexcept {
    return apply<op::load>(0, order, scope);
  }
  void store(T value, memory_order order = default_write_order, memory_scope scope = DefaultScope) const noexcept {
    apply<op::store>(bits_of(value), order, scope);
  }
  T exchange(T value, memory_order order = DefaultOrder, memory_scope scope = DefaultScope) const noexcept {
    return apply<op::exchange>(bits_of(value), order, scope);
  }
  operator T() const noexcept { return load(); }
  T operator=(T value) const noexcept {
    store(value);
    return value;
  }

  bool compare_exchange_strong(T& expected, T desired, memory_order order = DefaultOrder,
                               memory_scope scope = DefaultScope) const noexcept {
    const bits wanted = bits_of(expected);
    const auto found = static_cast<bits>(__candor_compare_exchange(type, object_, wanted, bits_of(desired),
                                                                   static_cast<int>(order), static_cast<int>(scope)));
    expected = __builtin_bit_cast(T, found);
    return found == wanted;
  }
  bool compare_exchange_strong(T& expected, T desired, memory_order success, memory_order failure,
                               memory_scope scope = DefaultScope) const noexcept {
    // The built-in takes one order, so it gets the weakest that covers both.
    memory_order order = success > failure ? success : failure;
    if (success == memory_order::release && failure == memory_order::acquire) order = memory_order::acq_rel;
    return compare_exchange_strong(expected, desired, order, scope);
  }
  template <class... Orders> bool compare_exchange_weak(T& expected, T desired, Orders... orders) const noexcept {
    return compare_exchange_strong(expected, desired, orders...);
  }

#define CANDOR_FETCH(name, operation, allowed)                                                                         \
  template <class U = T, candor::detail::when<allowed> = 0>                                                            \
  T name(difference_type operand, memory_order order = DefaultOrder, memory_scope scope = DefaultScope)                \
      const noexcept {                                                                                                 \
    return apply<op::operation>(operand_bits(operand), order, scope);                                                  \
  }
#define CANDOR_FETCH_AND_ASSIGN(name, operation, symbol, allowed)                                                      \
  CANDOR_FETCH(name, operation, allowed)                                                                               \
  template <class U = T, candor::detail::when<allowed> = 0>                                                            \
  T operator symbol## = (difference_type operand) const noexcept {                                                     \
    return name(operand) symbol operand;                                                                               \
  }
  CANDOR_FETCH_AND_ASSIGN(fetch_add, add, +, std::is_scalar_v<U>)
  CANDOR_FETCH_AND_ASSIGN(fetch_sub, sub, -, std::is_scalar_v<U>)
  CANDOR_FETCH_AND_ASSIGN(fetch_and, bit_and, &, std::is_integral_v<U>)
  CANDOR_FETCH_AND_ASSIGN(fetch_or, bit_or, |, std::is_integral_v<U>)
  CANDOR_FETCH_AND_ASSIGN(fetch_xor, bit_xor, ^, std::is_integral_v<U>)
  CANDOR_FETCH(fetch_min, min, std::is_arithmetic_v<U>)
  CANDOR_FETCH(fetch_max, max, std::is_arithmetic_v<U>)
#undef CANDOR_FETCH_AND_ASSIGN
#undef CANDOR_FETCH

  T operator++() const noexcept { return *this += 1; }
  T operator--() const noexcept { return *this -= 1; }
  T operator++(int) const noexcept { return fetch_add(1); }
  T operator--(int) const noexcept { return fetch_sub(1); }

private:
  static bits bits_of(T value) noexcept { return __builtin_bit_cast(bits, value); }

  static bits operand_bits(difference_type operand) noexcept {
    if constexpr (std::is_pointer_v<T>)
      return static_cast<bits>(operand) * sizeof(std::remove_pointer_t<T>);
    else
      return bits_of(operand);
  }

  template <op Operation> T apply(bits operand, memory_order order, memory_scope scope) const noexcept {
    const auto old = static_cast<bits>(
        __candor_atomic(Operation, type, object_, operand, static_cast<int>(order), static_cast<int>(scope)));
    return __builtin_bit_cast(T, old);
  }

  T* object_;
};

} // namespace sycl
