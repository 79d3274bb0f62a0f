// sycl_ext_oneapi_sub_group_mask: a set of a sub-group's work-items, with one bit for each.
#pragma once

#include <candor/is_device.hpp>
#include <sycl/marray.hpp>
#include <sycl/sub_group.hpp>

namespace sycl::ext::oneapi {

/// Its size is the sub-group's maximum size in a kernel, and `max_bits` on the host. Bits past the size stay zero.
struct sub_group_mask {
  static constexpr std::size_t max_bits = 64;

  /// Refers to one bit of a mask.
  class reference {
  public:
    reference(const reference&) = default;

    reference& operator=(bool value) {
      mask_.set(position_, value);
      return *this;
    }
    // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): it copies a bit, which may well be the same one
    reference& operator=(const reference& other) { return *this = static_cast<bool>(other); }

    operator bool() const { return mask_.test(position_); }
    bool operator~() const { return !mask_.test(position_); }
    reference& flip() { return *this = ~*this; }

  private:
    friend sub_group_mask;
    reference(sub_group_mask& mask, std::size_t position) : mask_(mask), position_(position) {}

    sub_group_mask& mask_;
    std::size_t position_;
  };

  sub_group_mask() = default;
  sub_group_mask(unsigned long long bits) : bits_(bits & lowest_bits(size())) {}

  template <class T, std::size_t N, candor::detail::when<std::is_integral_v<T>> = 0>
  sub_group_mask(const marray<T, N>& words) {
    insert_bits(words);
  }

  bool operator[](id<1> position) const { return test(position); }
  reference operator[](id<1> position) { return {*this, position[0]}; }
  bool test(id<1> position) const { return (bits_ & shifted_left(1, position[0])) != 0; }

  bool all() const { return count() == size(); }
  bool any() const { return bits_ != 0; }
  bool none() const { return bits_ == 0; }
  std::uint32_t count() const { return static_cast<std::uint32_t>(__builtin_popcountll(bits_)); }
  std::uint32_t size() const { return candor::is_device() ? __candor_sub_group_max_size() : max_bits; }

  /// These two return `size()` if no bit is set.
  id<1> find_low() const { return none() ? size() : static_cast<std::size_t>(__builtin_ctzll(bits_)); }
  id<1> find_high() const { return none() ? size() : max_bits - 1 - static_cast<std::size_t>(__builtin_clzll(bits_)); }

  /// Replaces as many bits as `T` has, from `position` upwards.
  template <class T, candor::detail::when<std::is_integral_v<T>> = 0> void insert_bits(T word, id<1> position = 0) {
    const std::uint64_t field = shifted_left(lowest_bits(bits_in<T>), position[0]) & lowest_bits(size());
    bits_ = (bits_ & ~field) | (shifted_left(static_cast<std::uint64_t>(word), position[0]) & field);
  }
  template <class T, std::size_t N, candor::detail::when<std::is_integral_v<T>> = 0>
  void insert_bits(const marray<T, N>& words, id<1> position = 0) {
    for (std::size_t i = 0; i < N; ++i) insert_bits(words[i], position[0] + i * bits_in<T>);
  }

  /// Reads as many bits as `T` has, from `position` upwards.
  template <class T, candor::detail::when<std::is_integral_v<T>> = 0>
  void extract_bits(T& word, id<1> position = 0) const {
    word = static_cast<T>(shifted_right(bits_, position[0]) & lowest_bits(bits_in<T>));
  }
  template <class T, std::size_t N, candor::detail::when<std::is_integral_v<T>> = 0>
  void extract_bits(marray<T, N>& words, id<1> position = 0) const {
    for (std::size_t i = 0; i < N; ++i) extract_bits(words[i], position[0] + i * bits_in<T>);
  }

  void set() { bits_ = lowest_bits(size()); }
  void set(id<1> position, bool value = true) {
    const std::uint64_t bit = shifted_left(1, position[0]) & lowest_bits(size());
    bits_ = value ? bits_ | bit : bits_ & ~bit;
  }
  void reset() { bits_ = 0; }
  void reset(id<1> position) { set(position, false); }
  void reset_low() { reset(find_low()); }
  void reset_high() { reset(find_high()); }
  void flip() { bits_ ^= lowest_bits(size()); }
  void flip(id<1> position) { set(position, !test(position)); }

  sub_group_mask operator~() const { return ~bits_; }
  sub_group_mask operator<<(std::size_t distance) const { return shifted_left(bits_, distance); }
  sub_group_mask operator>>(std::size_t distance) const { return shifted_right(bits_, distance); }
  sub_group_mask& operator<<=(std::size_t distance) { return *this = *this << distance; }
  sub_group_mask& operator>>=(std::size_t distance) { return *this = *this >> distance; }
  sub_group_mask& operator&=(const sub_group_mask& other) { return *this = *this & other; }
  sub_group_mask& operator|=(const sub_group_mask& other) { return *this = *this | other; }
  sub_group_mask& operator^=(const sub_group_mask& other) { return *this = *this ^ other; }

  friend sub_group_mask operator&(const sub_group_mask& a, const sub_group_mask& b) { return a.bits_ & b.bits_; }
  friend sub_group_mask operator|(const sub_group_mask& a, const sub_group_mask& b) { return a.bits_ | b.bits_; }
  friend sub_group_mask operator^(const sub_group_mask& a, const sub_group_mask& b) { return a.bits_ ^ b.bits_; }
  friend bool operator==(const sub_group_mask& a, const sub_group_mask& b) { return a.bits_ == b.bits_; }
  friend bool operator!=(const sub_group_mask& a, const sub_group_mask& b) { return a.bits_ != b.bits_; }

private:
  template <class T> static constexpr std::size_t bits_in = 8 * sizeof(T);

  // Unlike the operators of C++, these two shift by any distance.
  static std::uint64_t shifted_left(std::uint64_t bits, std::size_t by) { return by < max_bits ? bits << by : 0; }
  static std::uint64_t shifted_right(std::uint64_t bits, std::size_t by) { return by < max_bits ? bits >> by : 0; }

  static std::uint64_t lowest_bits(std::size_t count) { return shifted_left(1, count) - 1; }

  std::uint64_t bits_ = 0;
};

/// Returns the work-items of the sub-group whose `predicate` is true.
inline sub_group_mask group_ballot(sycl::sub_group, bool predicate = true) { return __candor_ballot(predicate); }

} // namespace sycl::ext::oneapi
