// sycl_ext_oneapi_dot_accumulate: the dot product of two vectors of four bytes, added to a 32-bit sum.
#pragma once

#include <sycl/vec.hpp>

namespace candor::detail {

/// Returns byte `index` of a word, which is signed if the word is.
template <class Word> std::int32_t byte_of(Word word, int index) {
  using byte = std::conditional_t<std::is_signed_v<Word>, std::int8_t, std::uint8_t>;
  return static_cast<byte>(word >> 8 * index); // NOLINT(bugprone-signed-char-misuse): the byte is a number
}

/// The sum wraps around on overflow.
template <class A, class B> std::int32_t dot_accumulate(A a, B b, std::int32_t sum) {
  // Below -O2, Clang forbids unrolling, and a loop would not become one instruction.
  const std::int32_t product = byte_of(a, 0) * byte_of(b, 0) + byte_of(a, 1) * byte_of(b, 1) +
                               byte_of(a, 2) * byte_of(b, 2) + byte_of(a, 3) * byte_of(b, 3);
  return static_cast<std::int32_t>(static_cast<std::uint32_t>(sum) + static_cast<std::uint32_t>(product));
}

template <class T> inline constexpr bool is_byte = std::is_same_v<T, std::int8_t> || std::is_same_v<T, std::uint8_t>;

template <class Byte> auto packed_bytes(const sycl::vec<Byte, 4>& bytes) {
  return __builtin_bit_cast(std::conditional_t<std::is_signed_v<Byte>, std::int32_t, std::uint32_t>, bytes);
}

} // namespace candor::detail

namespace sycl::ext::oneapi {

// Each word holds four bytes, which are signed if the word is.
#define CANDOR_DOT_ACC(A, B)                                                                                           \
  inline std::int32_t dot_acc(A a, B b, std::int32_t sum) { return candor::detail::dot_accumulate(a, b, sum); }
CANDOR_DOT_ACC(std::int32_t, std::int32_t)
CANDOR_DOT_ACC(std::int32_t, std::uint32_t)
CANDOR_DOT_ACC(std::uint32_t, std::int32_t)
CANDOR_DOT_ACC(std::uint32_t, std::uint32_t)
#undef CANDOR_DOT_ACC

template <class A, class B, candor::detail::when<candor::detail::is_byte<A> && candor::detail::is_byte<B>> = 0>
std::int32_t dot_acc(vec<A, 4> a, vec<B, 4> b, std::int32_t sum) {
  return dot_acc(candor::detail::packed_bytes(a), candor::detail::packed_bytes(b), sum);
}

} // namespace sycl::ext::oneapi
