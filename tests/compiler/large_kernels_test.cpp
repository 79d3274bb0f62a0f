// Kernels that are too large to inline, or to take from barrier to barrier in the usual way.
#include "support/testing.hpp"

#include <candor/checks.hpp>

namespace {

struct Mixer {
  uint32_t words[5];
};

/// Inlining would copy the lowest level 4^Level times.
template <int Level> uint32_t mix(Mixer state, const uint32_t* table, uint32_t& calls) {
  if constexpr (Level == 0) {
    ++calls;
    for (uint32_t round = 0; round < state.words[0] % 3 + 1; ++round)
      state.words[1 + round] = state.words[round] * 2654435761U + table[state.words[4] % 16];
    return state.words[1] ^ state.words[2] >> 3 ^ state.words[3] << 5;
  } else {
    state.words[0] += mix<Level - 1>(state, table, calls);
    state.words[4] ^= mix<Level - 1>(state, table, calls);
    if (state.words[4] % 4 != 0) state.words[2] += mix<Level - 1>(state, table, calls);
    return mix<Level - 1>(state, table, calls) + state.words[0];
  }
}

// The host's calling convention turns these into a vector with a number, and into an integer of 24 bits.
struct Point {
  float x, y, z;
};
struct Bytes {
  uint8_t values[3];
};

struct Context {
  uint32_t* calls;
};

/// All results are small whole numbers, so they are exact.
template <int Level> Point stir(Point point, Bytes bytes, bool flips, const Context& context) {
  if constexpr (Level == 0) {
    const auto wrap = [&](float value, int index) {
      return static_cast<float>((static_cast<uint32_t>(value) * 5 + bytes.values[index] + ++*context.calls) % 61);
    };
    return {wrap(flips ? point.y : point.z, 0), wrap(point.x, 1), wrap(point.y + point.z, 2)};
  } else {
    point = stir<Level - 1>(point, bytes, flips, context);
    bytes.values[Level % 3] = static_cast<uint8_t>(point.x);
    point = stir<Level - 1>(point, bytes, !flips, context);
    point = stir<Level - 1>(point, bytes, point.y > 30, context);
    return stir<Level - 1>(point, bytes, flips, context);
  }
}

} // namespace

TEST_CASE("a kernel calls the functions that inlining would multiply") {
  skip_unless(!candor::is_checking(), "checked mode inlines all functions");
  sycl::queue queue;
  Shared<uint32_t> out(queue, 96);
  const auto work = [table = std::array<uint32_t, 16>{9, 8, 7, 6, 5, 4, 3, 2, 1}](uint32_t i) {
    uint32_t calls = 0;
    const uint32_t mixed = mix<6>({{i, 1, 2, 3, i * i}}, table.data(), calls);
    return mixed + calls;
  };
  queue.parallel_for(sycl::nd_range<1>(96, 24), [=, out = out.data()](sycl::nd_item<1> item) {
    out[item.get_global_id(0)] = work(item.get_global_id(0));
  });
  queue.wait();
  CHECK_EACH(out, i, work(i));
}

TEST_CASE("such functions pass vectors, structures and odd integers, and use the caller's variables after a barrier") {
  skip_unless(!candor::is_checking(), "checked mode inlines all functions");
  sycl::queue queue;
  Shared<float> out(queue, 64);
  const auto work = [](uint32_t i, const auto& wait) {
    uint32_t calls = i;
    const Context context{&calls};
    const Point first = stir<5>({static_cast<float>(i), 1, 2}, {{static_cast<uint8_t>(i), 2, 3}}, i % 2 == 0, context);
    wait();
    const Point second = stir<5>(first, {{1, 1, 1}}, false, context);
    return second.x + 64 * second.y + 4096 * second.z + static_cast<float>(*context.calls);
  };
  queue.parallel_for(sycl::nd_range<1>(64, 32), [=, out = out.data()](sycl::nd_item<1> item) {
    out[item.get_global_id(0)] = work(item.get_global_id(0), [&] { item.barrier(); });
  });
  queue.wait();
  CHECK_EACH(out, i, work(i, [] {}));
}

TEST_CASE("a kernel with very many barriers") {
  static constexpr int rounds = 70;
  sycl::queue queue;
  Shared<uint32_t> out(queue, 128);
  queue.parallel_for(sycl::nd_range<1>(128, 64), [out = out.data()](sycl::nd_item<1> item) {
    uint32_t value = item.get_local_id(0);
    [&]<int... Round>(std::integer_sequence<int, Round...>) {
      ((value += sycl::reduce_over_group(item.get_group(), value * (Round + 3), sycl::plus<>())), ...);
    }(std::make_integer_sequence<int, rounds>());
    out[item.get_global_id(0)] = value;
  });
  queue.wait();
  uint32_t added = 0;
  for (uint32_t round = 0; round < rounds; ++round) added += (63 * 32 + 64 * added) * (round + 3);
  CHECK_EACH(out, i, i % 64 + added);
}

TEST_CASE("a kernel with much math calls it with uniform and with varying arguments") {
  sycl::queue queue;
  const auto work = [](float uniform, float varying, int rounds) {
    float sum = 0;
    [&]<int... N>(std::integer_sequence<int, N...>) {
      for (int round = 0; round < rounds; ++round) {
        ((uniform = round % 3 == N % 3 ? sycl::pow(uniform + N, 0.5F) : uniform), ...);
        ((sum += sycl::pow(varying + N, 1 / (1 + uniform))), ...);
      }
    }(std::make_integer_sequence<int, 12>());
    return sum;
  };
  Shared<float> sums(queue, 64);
  queue.parallel_for(64, [=, start = 1.5F, rounds = 20, out = sums.data()](sycl::id<1> i) {
    out[i] = work(start, static_cast<float>(i[0]), rounds);
  });
  queue.wait();
  for (size_t i = 0; i < 64; ++i)
    CHECK(sums[i] == doctest::Approx(work(1.5F, static_cast<float>(i), 20)).epsilon(1e-4));
}
