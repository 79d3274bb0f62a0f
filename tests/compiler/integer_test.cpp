// Integers that SPIR-V does not have, and operations that it lacks.
#include "support/testing.hpp"

#include <bit>
#include <cmath>
#include <compare>

namespace {

using Wide = unsigned __int128;

template <class Function> void check_on(std::initializer_list<uint64_t> inputs, const Function& function) {
  for (const uint64_t input : inputs) CHECK_MESSAGE(is_as_on_host(function, input), "input ", input);
}

constexpr std::initializer_list<uint64_t> edges{0, 1, 63, 64, 65, 127, 0x800000, 0x123456789abcdef1, UINT64_MAX};

uint64_t folded(Wide value) { return static_cast<uint64_t>(value) * 31 + static_cast<uint64_t>(value >> 64); }

} // namespace

TEST_CASE("128-bit sums, products, shifts and comparisons") {
  check_on(edges, [](uint64_t n) {
    const Wide a = Wide{n} * 0xfedcba9876543210 + (Wide{n} << 64);
    const auto b = static_cast<__int128>(static_cast<int64_t>(n)) * -77;
    const unsigned by = n % 128;
    return folded(a * b) ^ folded(a - b) * 3 ^ folded(a << by) * 5 ^ folded(a >> by) * 7 ^ folded(b >> by) * 11 ^
           ((b < static_cast<__int128>(a)) + 2 * (Wide(b) > a) + 4 * (a == Wide(b)));
  });
}

TEST_CASE("24-bit integers wrap, divide and extend by their own width") {
  check_on(edges, [](uint64_t n) {
    using Narrow = _BitInt(24);
    const auto a = static_cast<Narrow>(n);
    const auto b = static_cast<Narrow>(static_cast<unsigned _BitInt(24)>(n) * 5U + 3U);
    return static_cast<int64_t>(a / Narrow{-3}) + static_cast<int64_t>(b >> 5) * 7 + (a < b) +
           static_cast<int64_t>(static_cast<float>(b));
  });
}

TEST_CASE("overflow checks, rotations, byte swaps and three-way comparisons") {
  check_on(edges, [](uint64_t n) {
    int64_t sum = 0;
    uint64_t product = 0;
    int32_t difference = 0;
    const int overflows = __builtin_add_overflow(static_cast<int64_t>(n), INT64_MAX, &sum) +
                          2 * __builtin_mul_overflow(n, n, &product) +
                          4 * __builtin_sub_overflow(static_cast<int32_t>(n), INT32_MIN, &difference);
    const std::strong_ordering order = n <=> uint64_t{64};
    return std::rotl(n, static_cast<int>(n % 200)) ^ __builtin_bswap64(n) * 3 ^ __builtin_bitreverse32(n) ^ sum ^
           product ^ difference ^ overflows << 8 ^ std::bit_cast<int8_t>(order);
  });
}

TEST_CASE("the class of a floating-point number") {
  check_on({0, 1, 0x80000000, 0x80000001, 0x3f800000, 0xbf800000, 0x7f800000, 0xff800000, 0x7fc00000, 0xffc00001},
           [](uint64_t bits) {
             const auto x = std::bit_cast<float>(static_cast<uint32_t>(bits));
             return std::isnormal(x) + 2 * std::isinf(x) + 4 * std::isnan(x) + 8 * std::isfinite(x) +
                    16 * __builtin_issubnormal(x);
           });
}

TEST_CASE("a constant table of pointers, and pointers to private memory in memory") {
  check_on({0, 1, 2, 7}, [](uint64_t n) {
    static constexpr const char* names[] = {"zero", "one", "two"};
    int first = 10;
    int second = 20;
    int* cells[] = {&first, &second, nullptr};
    if (cells[n % 3]) *cells[n % 3] += names[n % 3][n % 2];
    return first * 1000 + second;
  });
}

namespace {

template <class Byte> int byte_at(uint32_t word, int index) { return static_cast<Byte>(word >> 8 * index); }

/// Checks a sum of four products, whose factors `left` and `right` take from two words.
template <class Left, class Right> void check_byte_products(Left left, Right right) {
  const auto sum = [=](uint32_t a, uint32_t b) {
    uint32_t total = b;
    for (int i = 0; i < 4; ++i) total += i == 2 ? right(b, i) * left(a, i) : left(a, i) * right(b, i);
    return total;
  };
  sycl::queue queue;
  constexpr uint32_t count = 4096;
  Shared<uint32_t> words(queue, count + 1, 0x80808080);
  for (uint32_t i = 4; i <= count; ++i) words[i] = i % 7 == 0 ? ~0U : i * 2654435761U;
  Shared<uint32_t> sums(queue, count);
  queue.parallel_for(count, [=, in = words.data(), out = sums.data()](size_t i) { out[i] = sum(in[i], in[i + 1]); })
      .wait();
  CHECK_EACH(sums, i, sum(words[i], words[i + 1]));
}

} // namespace

TEST_CASE("sums of products of bytes, which some GPUs have an instruction for") {
  const auto with_sign = [](uint32_t word, int i) { return byte_at<int8_t>(word, i); };
  const auto without_sign = [](uint32_t word, int i) { return byte_at<uint8_t>(word, i); };
  check_byte_products(with_sign, with_sign);
  check_byte_products(with_sign, [](uint32_t, int) { return 1; });
  check_byte_products(without_sign, with_sign);
  check_byte_products(without_sign, without_sign);
  check_byte_products([](uint32_t word, int i) { return byte_at<int8_t>(word >> 4 & 0x0f0f0f0f, i); }, with_sign);
  check_byte_products(
      [](uint32_t word, int i) { return byte_at<int8_t>((word & 0x0f0f0f0f) | (word >> 2 & 0x30303030), i) - 32; },
      with_sign);
  check_byte_products([](uint32_t word, int i) { return byte_at<uint8_t>(word, i) - 128; }, without_sign);
  check_byte_products([](uint32_t word, int i) { return byte_at<int8_t>(word, i) >> 3; }, with_sign);
  check_byte_products([](uint32_t word, int i) { return byte_at<int8_t>(word, 3 - i); }, without_sign);
  check_byte_products(
      [](uint32_t word, int i) { return i == 1 ? byte_at<uint8_t>(word, i) : byte_at<int8_t>(word, i); }, with_sign);
}
