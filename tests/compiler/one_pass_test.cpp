// What goes wrong when device code is taken from the host's IR. The flags and the linking are in the Python tests.
#include "support/testing.hpp"

#include <cassert>

namespace {

struct Padded {
  char first;
  __int128 wide;
  int last;
};

constexpr Padded padded_table[] = {{'a', 1, 10}, {'b', 2, 20}, {'c', 3, 30}};

struct TwoFloats {
  float x;
  float y;
};

struct ThreeBytes {
  unsigned char r;
  unsigned char g;
  unsigned char b;
};

[[gnu::noinline]] TwoFloats turn(TwoFloats v) { return {-v.y, v.x}; }
[[gnu::noinline]] ThreeBytes turn(ThreeBytes c) { return {c.g, c.b, c.r}; }

} // namespace

TEST_CASE("the host's layout holds on the device, in memory, captures and constants") {
  static_assert(offsetof(Padded, last) == 32);
  sycl::queue queue;
  Shared<Padded> items(queue, 3, {'x', static_cast<__int128>(1) << 100, 7});
  const Padded captured{'y', 5, 100};
  queue
      .parallel_for(3,
                    [=, data = items.data()](size_t i) {
                      data[i].last += captured.last + padded_table[i].last + static_cast<int>(data[i].wide >> 100);
                    })
      .wait();
  for (int i = 0; i < 3; ++i) CHECK(items[i].last == 108 + 10 * (i + 1));
}

TEST_CASE("structs that the x86 ABI packs into other types arrive whole") {
  sycl::queue queue;
  Shared<TwoFloats> points(queue, 64, {1, 2});
  Shared<ThreeBytes> colours(queue, 64, {1, 2, 3});
  queue
      .parallel_for(sycl::nd_range<1>(64, 32),
                    [p = points.data(), c = colours.data()](sycl::nd_item<1> item) {
                      const size_t i = item.get_global_id(0);
                      const TwoFloats point = turn(p[i]);
                      const ThreeBytes colour = turn(c[i]);
                      item.barrier();
                      p[i] = point;
                      c[i] = colour;
                    })
      .wait();
  CHECK((points[63].x == -2 && points[63].y == 1));
  CHECK((colours[63].r == 2 && colours[63].g == 3 && colours[63].b == 1));
}

TEST_CASE("no load moves above a barrier, even through a restrict pointer") {
  sycl::queue queue;
  Shared<int> cells(queue, 4);
  Shared<int> seen(queue, 512);
  const auto exchange = [](sycl::nd_item<1> item, int* __restrict cell) {
    const int before = *cell;
    item.barrier();
    if (item.get_local_id(0) == 127) *cell = 5;
    item.barrier();
    return before + *cell;
  };
  queue
      .parallel_for(sycl::nd_range<1>(512, 128),
                    [=, cell = cells.data(), out = seen.data()](sycl::nd_item<1> item) {
                      out[item.get_global_id(0)] = exchange(item, cell + item.get_group(0));
                    })
      .wait();
  CHECK_EACH(seen, i, 5);
}

TEST_CASE("a barrier between two branches on one condition is not copied into them") {
  sycl::queue queue;
  Shared<int> results(queue, 128);
  queue
      .submit([&](sycl::handler& group) {
        sycl::local_accessor<int> cells(128, group);
        group.parallel_for(sycl::nd_range<1>(128, 128), [=, out = results.data()](sycl::nd_item<1> item) {
          const size_t me = item.get_local_id(0);
          const bool odd = me % 2 == 1;
          if (odd) cells[me] = static_cast<int>(me);
          item.barrier();
          if (!odd) out[me] = cells[127 - me];
        });
      })
      .wait();
  CHECK_EACH(results, i, i % 2 == 1 ? 0 : 127 - i);
}

TEST_CASE("a product and a sum in two statements are fused") {
  const float epsilon = 0x1p-20F;
  const float result = on_device(
      [](float a, float b, float c) {
        const float product = a * b;
        return product + c;
      },
      1 + epsilon, 1 - epsilon, -1.0F);
  const bool has_fma = !sycl::device().is_cpu() || __builtin_cpu_supports("fma");
  if (runs_spirv()) // the driver decides; test_spirv.py checks that it is offered the choice
    CHECK((result == -epsilon * epsilon || result == 0));
  else
    CHECK(result == (has_fma ? -epsilon * epsilon : 0));
}

TEST_CASE("is_device() is folded, so the other branch may call the host") {
  const auto where = [](int n) { return candor::is_device() ? n : static_cast<int>(std::to_string(n).size()); };
  CHECK(on_device(where, 1234) == 1234);
  CHECK(where(1234) == 4);
#ifdef __SYCL_SINGLE_SOURCE__
  constexpr bool is_single_source = __SYCL_SINGLE_SOURCE__ == 1;
#else
  constexpr bool is_single_source = false;
#endif
  CHECK(is_single_source);
}

TEST_CASE("a failed assertion stops its work-item, is reported with its line, and leaves the device working") {
  sycl::queue queue;
  Shared<int> done(queue, 200);
  constexpr int line = __LINE__ + 2;
  const auto body = [out = done.data()](sycl::item<2> item) {
    assert(item.get_linear_id() != 67);
    out[item.get_linear_id()] = 1;
  };
  const auto failure = FAILURE("kernel-trap", kernel, queue.parallel_for(sycl::range(10, 20), body).wait());
  CHECK(failure.message == "a work-item failed the assertion `item.get_linear_id() != 67`");
  CHECK(failure.fact("work_item") == "3, 7");
  CHECK(failure.fact("place").find("one_pass_test.cpp:" + std::to_string(line)) != std::string::npos);
  CHECK_EACH(done, i, i != 67);
  CHECK(on_device([](int n) { return n + 1; }, 1) == 2);
}

TEST_CASE("an assertion's text is reported if a library passes it on") {
  sycl::queue queue;
  const auto stop = [](const char* why) { __assert_fail(why, "", 0, ""); };
  const auto body = [=](sycl::id<1> i) {
    if (i == 3) stop("too few rows");
    if (i == 100) stop("too many rows");
  };
  const auto failure = FAILURE("kernel-trap", kernel, queue.parallel_for(10, body).wait());
  CHECK(failure.message == "a work-item failed the assertion `too few rows`");
}

TEST_CASE("a captured array is read in place, with any index") {
  sycl::queue queue;
  std::array<int, 200> squares{};
  for (int i = 0; i < 200; ++i) squares[i] = i * i;
  Shared<int> results(queue, 200);
  queue.parallel_for(200, [=, out = results.data()](size_t i) { out[i] = squares[199 - i]; }).wait();
  CHECK_EACH(results, i, (199 - i) * (199 - i));
}

TEST_CASE("a private array of widely aligned elements works across barriers") {
  skip_without_type<double>();
  sycl::queue queue;
  Shared<sycl::double4> out(queue, 8);
  queue.parallel_for(sycl::nd_range<1>(8, 4), [out = out.data()](sycl::nd_item<1> item) {
    sycl::double4 own[10];
    for (sycl::double4& each : own) each = 0;
    own[item.get_local_id(0)] = 1;
    sycl::group_barrier(item.get_group());
    out[item.get_global_id(0)] = own[item.get_group(0)];
  });
  queue.wait();
  CHECK(first_wrong(std::vector{out[0].w(), out[1].w(), out[4].w(), out[5].w()}, [](size_t i) { return i % 3 == 0; }) ==
        -1);
}
