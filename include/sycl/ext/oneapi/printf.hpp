#pragma once

#include <candor/is_device.hpp>
#include <sycl/atomic_ref.hpp>
#include <sycl/bit_cast.hpp>
#include <sycl/detail/print_log.hpp>

#include <cstdio>

namespace candor::detail {

/// Writes the items of one call or, with no place for them, only counts them.
class printer {
public:
  printer(const char* pattern, print_item* items) noexcept : rest_(pattern), items_(items) {
    add_text(print_item::pattern, pattern);
  }

  template <class T> void add(const T& value) noexcept {
    [[maybe_unused]] const bool as_text = next_conversion() == 's';
    if constexpr (std::is_convertible_v<T, const char*>)
      if (const char* text = value; as_text && text) return add_text(print_item::text, text);
    if constexpr (std::is_convertible_v<T, const volatile void*>)
      put(print_item::pointer, sycl::bit_cast<std::uintptr_t>(static_cast<const volatile void*>(value)));
    else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>)
      put(sizeof(T) > sizeof(int) ? print_item::int64 : print_item::int32, static_cast<std::uint64_t>(value));
    else if constexpr (sizeof(T) > sizeof(float))
      put(print_item::float64, sycl::bit_cast<std::uint64_t>(static_cast<double>(value)));
    else // the device may have no double
      put(print_item::float32, sycl::bit_cast<std::uint32_t>(static_cast<float>(value)));
  }

  std::uint32_t finish() noexcept {
    if (items_) items_->bits = count_;
    return count_;
  }

private:
  /// The letter, or the star, that takes the next argument.
  char next_conversion() noexcept {
    for (; *rest_ != 0; ++rest_) {
      const char c = *rest_;
      const bool is_length = c == 'h' || c == 'l' || c == 'L' || c == 'j' || c == 'z' || c == 't';
      const bool is_letter = (c | ' ') >= 'a' && (c | ' ') <= 'z' && !is_length;
      const bool takes = inside_ && (is_letter || c == '*');
      inside_ = c == '%' ? !inside_ : inside_ && !is_letter;
      if (takes) return *rest_++;
    }
    return 0;
  }

  void put(print_item::kind_type kind, std::uint64_t bits) noexcept {
    if (items_) items_[count_] = {kind, bits};
    ++count_;
  }

  void add_text(print_item::kind_type kind, const char* text) noexcept {
    put(kind, 0);
    std::uint32_t length = 0;
    for (; text[length] != 0; ++length)
      if (items_) reinterpret_cast<char*>(items_ + count_)[length] = text[length];
    if (items_) reinterpret_cast<char*>(items_ + count_)[length] = 0;
    count_ += length / sizeof(print_item) + 1;
  }

  const char* rest_;
  print_item* items_;
  std::uint32_t count_ = 0;
  bool inside_ = false; ///< a conversion
};

} // namespace candor::detail

namespace sycl::ext::oneapi::experimental {

/// In a kernel, it returns 0, or -1 if there is no room. The text appears once the kernel has finished.
template <class... Args> int printf(const char* pattern, Args... arguments) noexcept {
  using namespace candor::detail;
  if (!candor::is_device()) {
    const auto promoted = [](auto value) {
      return static_cast<std::conditional_t<std::is_class_v<decltype(value)>, float, decltype(value)>>(value);
    };
    return std::printf(pattern, promoted(arguments)..., promoted(0)); // with no argument, compilers would warn
  }
  const auto write = [&](print_item* items) {
    printer out(pattern, items);
    (out.add(arguments), ...);
    return out.finish();
  };
  using counter = atomic_ref<std::uint32_t, memory_order::relaxed, memory_scope::device>;
  auto* launch = static_cast<print_launch*>(__candor_print_log());
  auto* log = reinterpret_cast<print_log*>(reinterpret_cast<char*>(launch) + launch->distance);
  const std::uint32_t needed = write(nullptr);
  // A full log's count stops growing, so that it never wraps around.
  const counter count(log->count);
  const std::uint32_t first = count.load() > log->capacity ? log->capacity : count.fetch_add(needed);
  if (first + needed > log->capacity) {
    counter(launch->is_lost).store(1);
    return -1;
  }
  counter(launch->count).fetch_add(needed);
  write(reinterpret_cast<print_item*>(log + 1) + first);
  return 0;
}

} // namespace sycl::ext::oneapi::experimental
