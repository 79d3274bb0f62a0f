// Valid code at which one of LLVM's back ends stops, or that a driver compiles wrongly, unless lowering rewrites it.
#include "support/testing.hpp"

#include <atomic>
#include <bit>
#include <cmath>
#include <numeric>

namespace {

using Wide = unsigned __int128;
using Words = std::array<uint64_t, 2>;

/// Among them are halfway cases of rounding to 24 and to 53 bits.
constexpr std::array<uint64_t, 12> edges{0,
                                         1,
                                         3,
                                         64,
                                         127,
                                         0x1000001,
                                         0x123456789abcdef1,
                                         0x8000008000000000,
                                         INT64_MAX,
                                         UINT64_MAX,
                                         0x8000000000000400,
                                         0x8000000000000c00};

/// Compares `function(a, b, memory)` with the host's for each pair of edges. Each call has two words of memory.
template <class Function> void check_pairs(const Function& function) {
  constexpr size_t count = edges.size() * edges.size();
  constexpr Words initial{0x0102030405060708, 0xf1f2f3f4f5f6f7f8};
  sycl::queue queue;
  Shared<uint64_t> results(queue, count);
  Shared<Words> memory(queue, count, initial);
  const auto call = [=](size_t i, Words& words) -> uint64_t {
    return function(edges[i / edges.size()], edges[i % edges.size()], words.data());
  };
  queue.parallel_for(count, [=, out = results.data(), words = memory.data()](size_t i) { out[i] = call(i, words[i]); });
  queue.wait_and_throw();
  std::vector<Words> expected(count, initial);
  CHECK_EACH(results, i, call(i, expected[i]));
  CHECK_EACH(memory, i, expected[i]);
}

Wide joined(uint64_t high, uint64_t low) { return Wide{high} << 64 | low; }
uint64_t folded(Wide value) { return static_cast<uint64_t>(value) * 31 + static_cast<uint64_t>(value >> 64); }
uint64_t bits_of(double value) { return std::bit_cast<uint64_t>(value); }
uint64_t bits_of(float value) { return std::bit_cast<uint32_t>(value); }

} // namespace

TEST_CASE("wide integers round to the nearest float and double") {
  check_pairs([](uint64_t a, uint64_t b, uint64_t* memory) {
    const Wide whole = joined(a, b);
    memory[0] = bits_of(static_cast<double>(whole));
    memory[1] = bits_of(static_cast<double>(static_cast<__int128>(whole)));
    return bits_of(static_cast<float>(whole >> 1)) << 32 | bits_of(static_cast<float>(static_cast<_BitInt(72)>(whole)));
  });
}

TEST_CASE("floats and doubles truncate to wide integers") {
  check_pairs([](uint64_t a, uint64_t b, uint64_t* memory) {
    const double real = std::ldexp(static_cast<double>(static_cast<int64_t>(a)), static_cast<int>(b % 130) - 66);
    memory[0] = folded(static_cast<__int128>(real));
    memory[1] = folded(static_cast<Wide>(std::fabs(real) * 2));
    return folded(static_cast<__int128>(static_cast<float>(real)));
  });
}

TEST_CASE("wide integers rotate, divide, count their bits and index a table") {
  check_pairs([](uint64_t a, uint64_t b, uint64_t* memory) {
    using Odd = unsigned _BitInt(96);
    static constexpr Odd table[] = {1, Odd{1} << 70, 7};
    const Wide whole = joined(a, b);
    const Odd odd = static_cast<Odd>(whole);
    memory[0] = folded(whole << (b & 127) | whole >> (-b & 127));
    memory[1] = folded(__builtin_elementwise_fshl(odd, table[a % 3], Odd{b}) / table[b % 3]);
    return __builtin_clzg(odd, 96) + 128 * __builtin_ctzg(odd, 96) + 16384 * __builtin_popcountg(odd);
  });
}

TEST_CASE("a checked operation's result and its overflow come from several branches") {
  check_pairs([](uint64_t a, uint64_t b, uint64_t*) {
    uint64_t result = 0;
    bool overflows = false;
    switch (b % 3) {
    case 0: overflows = __builtin_add_overflow(a, b, &result); break;
    case 1: overflows = __builtin_sub_overflow(a, b, &result); break;
    default: overflows = __builtin_mul_overflow(a, a, &result);
    }
    return overflows ? result : result + 1;
  });
}

TEST_CASE("a compare-and-swap loop inserts each key into a hash table once") {
  using Atomic = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>;
  sycl::queue queue;
  Shared<int> slots(queue, 256);
  Shared<int> inserted(queue, 1);
  queue.parallel_for(300, [table = slots.data(), count = inserted.data()](size_t i) {
    const int key = static_cast<int>(i % 100) + 1;
    for (unsigned slot = key * 14;; ++slot) {
      int found = 0;
      if (Atomic(table[slot % 256]).compare_exchange_strong(found, key)) {
        Atomic(*count).fetch_add(1);
        break;
      }
      if (found == key) break;
    }
  });
  queue.wait_and_throw();
  CHECK(inserted[0] == 100);
  CHECK(std::accumulate(slots.begin(), slots.end(), 0) == 5050);
}

TEST_CASE("a value survives a loop with two entries and a scan over the group") {
  sycl::queue queue;
  Shared<int> values(queue, 128);
  std::iota(values.begin(), values.end(), 100);
  queue.parallel_for(sycl::nd_range<1>(64, 64), [data = values.data()](sycl::nd_item<1> item) {
    const size_t i = item.get_global_id(0);
    const int kept = data[i];
    int rounds = static_cast<int>(i * 255 / 8 % 4);
    int sum = 0;
    if (i < 20 && data[(i + 9) % 64] % 3U >= i % 4) goto second;
  first:
    sum = sum * 3 + 1;
  second:
    if (rounds-- > 0) goto first;
    data[64 + i] = kept + 1000 * sycl::exclusive_scan_over_group(item.get_group(), sum < 0 ? 0 : 1, sycl::plus<>());
  });
  queue.wait_and_throw();
  CHECK_EACH(values, i, i < 64 ? 100 + i : 36 + i + 1000 * (i - 64));
}

TEST_CASE("a multiple of the id wraps around before its sign is extended") {
  sycl::queue queue;
  Shared<int64_t> results(queue, 256);
  const uint32_t factor = 2654435761U + results[0];
  const auto hash = [=](size_t i) {
    const auto scattered = static_cast<int32_t>(static_cast<uint32_t>(i) * factor);
    return int64_t{scattered} * 33 + int64_t{static_cast<int16_t>(i << 13)} * 35 + static_cast<int64_t>(i);
  };
  queue.parallel_for(results.size(), [=, out = results.data()](size_t i) { out[i] = hash(i); });
  queue.wait_and_throw();
  CHECK_EACH(results, i, hash(i));
}

TEST_CASE("each work-item has its own negation in a kernel with barriers") {
  sycl::queue queue;
  Shared<int> sums(queue, 64);
  queue.parallel_for(sycl::nd_range<1>(64, 64), [out = sums.data()](sycl::nd_item<1> item) {
    const size_t i = item.get_local_id(0);
    const int negated = static_cast<int>(-static_cast<float>(i));
    out[i] = sycl::exclusive_scan_over_group(item.get_group(), negated, sycl::plus<>());
  });
  queue.wait_and_throw();
  CHECK_EACH(sums, i, -static_cast<int>(i * (i - 1) / 2));
}

TEST_CASE("a computed goto") {
  check_pairs([](uint64_t a, uint64_t b, uint64_t*) {
    static void* const labels[] = {&&triple, &&add, &&done, &&add};
    goto* labels[a % 4];
  triple:
    b *= 3;
  add:
    b += 5;
    if (b % 4 == 0) goto* labels[++b / 4 % 4];
  done:
    return b;
  });
}

TEST_CASE("the standard library's atomics on bytes, on shorts and on private memory, and its fences") {
  check_pairs([](uint64_t a, uint64_t b, uint64_t* memory) {
    auto* bytes = reinterpret_cast<uint8_t*>(memory) + a % 5;
    uint8_t expected = b % 2 ? bytes[1] : 0;
    uint64_t seen = std::atomic_ref(bytes[0]).fetch_add(static_cast<uint8_t>(b));
    seen = seen * 2 + std::atomic_ref(bytes[1]).compare_exchange_strong(expected, static_cast<uint8_t>(a));
    std::atomic_signal_fence(std::memory_order_seq_cst);
    seen = seen << 16 | expected << 8 | std::atomic_ref(bytes[2]).load();
    std::atomic_ref(bytes[3]).store(static_cast<uint8_t>(b));
    seen ^=
        __atomic_fetch_max(reinterpret_cast<int16_t*>(memory + 1) + b % 4, static_cast<int16_t>(a), __ATOMIC_RELAXED);
    int own[4] = {};
    std::atomic_ref(own[a % 4]).fetch_add(2);
    return seen * 3 + own[b % 4];
  });
}

TEST_CASE("Clang's vectors: casts of their bits, packed booleans, reductions and math") {
  using Ints = int __attribute__((ext_vector_type(4)));
  using Floats = float __attribute__((ext_vector_type(4)));
  using Bytes = uint8_t __attribute__((ext_vector_type(8)));
  using Flags = bool __attribute__((ext_vector_type(8)));
  check_pairs([](uint64_t a, uint64_t b, uint64_t* memory) {
    Ints ints = std::bit_cast<Ints>(joined(a, b)) >> 4;
    ints[a % 4] = static_cast<int>(b % 100);
    const Flags less = __builtin_convertvector(std::bit_cast<Bytes>(a) < std::bit_cast<Bytes>(b), Flags);
    *reinterpret_cast<Flags*>(memory) = less;
    memory[1] = folded(std::bit_cast<Wide>(ints));
    const Floats powers = __builtin_elementwise_exp(__builtin_convertvector(ints & 3, Floats));
    return __builtin_reduce_add(ints) * uint64_t{64} + static_cast<int>(__builtin_reduce_max(powers));
  });
}

TEST_CASE("IEEE 754's minimum and maximum order the zeros, and keep or skip a NaN") {
  check_pairs([](uint64_t a, uint64_t b, uint64_t* memory) {
    constexpr float reals[] = {0.0F, -0.0F, 2.5F, NAN, -1.0F};
    const float x = reals[a % 5];
    const float y = reals[b % 5];
    const auto code = [](float real) { return std::isnan(real) ? 1 : bits_of(real); };
    memory[0] = code(__builtin_elementwise_minimum(x, y)) << 32 | code(__builtin_elementwise_maximum(x, y));
    return code(__builtin_elementwise_minimumnum(x, y)) << 32 | code(__builtin_elementwise_maximumnum(x, y));
  });
}

TEST_CASE("__bf16 rounds once, with ties to even") { // against known values, since an older libgcc cannot compute them
  const auto rounded = [](double real, int64_t integer, float factor) {
    const auto bits = [](__bf16 value) { return uint64_t{std::bit_cast<uint16_t>(value)}; };
    const auto product = static_cast<__bf16>(static_cast<__bf16>(factor) * static_cast<__bf16>(real));
    return bits(static_cast<__bf16>(real)) << 32 | bits(static_cast<__bf16>(integer)) << 16 | bits(product);
  };
  CHECK(on_device(rounded, 1 + 0x1p-8, int64_t{257}, 3.0F) == 0x3f80'4380'4040);
  CHECK(on_device(rounded, 1 + 0x1p-8 + 0x1p-40, int64_t{-259}, -2.0F) == 0x3f81'c382'c001);
}

TEST_CASE("annotations, and questions about the processor that have an answer on any device") {
  struct Annotated {
    [[clang::annotate("member")]] uint64_t value;
  };
  check_pairs([](uint64_t a, uint64_t, uint64_t* memory) {
    const float canonical = __builtin_canonicalizef(static_cast<float>(a % 100));
    return reinterpret_cast<Annotated*>(memory)->value + __builtin_annotation(a, "value") + __builtin_flt_rounds() +
           bits_of(canonical);
  });
}

TEST_CASE("local memory keeps its alignment beside 64-bit atomics") {
  struct alignas(128) Line {
    uint64_t sum;
  };
  using Atomic = sycl::atomic_ref<uint64_t, sycl::memory_order::relaxed, sycl::memory_scope::work_group>;
  sycl::queue queue;
  Shared<uint64_t> results(queue, 2);
  queue.submit([&, out = results.data()](sycl::handler& handler) {
    const sycl::local_accessor<Line> line(1, handler);
    handler.parallel_for(sycl::nd_range<1>(32, 32), [=](sycl::nd_item<1> item) {
      if (item.get_group().leader()) line[0].sum = 0;
      sycl::group_barrier(item.get_group());
      Atomic(line[0].sum).fetch_add(item.get_local_id(0));
      sycl::group_barrier(item.get_group());
      if (!item.get_group().leader()) return;
      out[0] = line[0].sum;
      out[1] = reinterpret_cast<uintptr_t>(&line[0]);
    });
  });
  queue.wait_and_throw();
  CHECK(results[0] == 496);
  CHECK(results[1] % alignof(Line) == 0);
}
