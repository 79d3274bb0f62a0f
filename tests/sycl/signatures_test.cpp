// These tests cover calls that the standard's synopses allow, and that the Khronos suite does not make.
#include "support/testing.hpp"

namespace {

TEST_CASE("a braced list is the right side of an assignment") {
  sycl::int4 v{1, 1, 1, 1};
  v += {1, 2, 3, 4};
  v.lo() *= {2, 3};
  v.hi() = {7, 8};
  CHECK(sycl::all(v == sycl::int4(4, 9, 7, 8)));
  sycl::int2 same;
  same = {5};
  CHECK(sycl::all(same == 5));
  sycl::mint2 m{1, 1};
  m -= {2, 3};
  CHECK(sycl::all(m == sycl::mint2(-1, -2)));
  sycl::id<2> index{1, 2};
  index += {10, 20};
  CHECK(index == sycl::id<2>(11, 22));
}

TEST_CASE("a vec is loaded and stored with a named address space, or through an accessor") {
  constexpr auto global = sycl::access::address_space::global_space;
  std::array<int, 8> values{1, 2};
  {
    sycl::buffer buffer(values);
    sycl::queue().submit([&](sycl::handler& h) {
      const sycl::accessor all(buffer, h);
      h.single_task([=] {
        sycl::int2 v;
        v.load<global>(0, sycl::raw_global_ptr<const int>(&all[0]));
        (v * 2).store<global, sycl::access::decorated::no>(1, sycl::raw_global_ptr<int>(&all[0]));
        v.load<global>(1, all.get_pointer());
        (v * 2).store(2, all);
        v.load(2, all);
        (v * 2).store(3, all.get_pointer());
      });
    });
  }
  CHECK(values == std::array{1, 2, 2, 4, 4, 8, 8, 16});
}

TEST_CASE("the operators of a vec take a derived class, and a class that converts to the vec") {
  struct Point : sycl::int2 {
    using sycl::int2::int2;
  };
  struct Step {
    operator sycl::int2() const { return {10, 20}; }
  };
  Point point(1, 2);
  point += Step();
  CHECK(sycl::all(point + point - Step() == sycl::int2(12, 24)));
}

TEST_CASE("a dependency may be a class that converts to an event") {
  struct Future {
    operator sycl::event() const { return event; }
    sycl::event event;
  };
  sycl::queue queue;
  Shared<int> value(queue, 1, 1);
  int* const p = value.data();
  sycl::buffer<int> gate(1);
  std::optional<sycl::host_accessor<int>> closed(gate);
  const Future first{queue.submit([&](sycl::handler& group) {
    const sycl::accessor held(gate, group);
    group.single_task([=] { *p += 1; });
  })};
  const Future second{queue.submit([&](sycl::handler& group) {
    group.depends_on(first);
    group.single_task([=] { *p *= 3; });
  })};
  const sycl::event last = queue.parallel_for(1, second, [=](size_t) { *p += 10; });
  closed.reset();
  last.wait();
  CHECK(value[0] == 16);
}

TEST_CASE("a half is made from whatever converts to a float") {
  enum { three = 3 };
  const sycl::half from_enum = three;
  CHECK(from_enum == 3);
  CHECK(sycl::half(sycl::float2(1, 2).swizzle<1>()) == 2);
  CHECK(sycl::half(sycl::vec<sycl::half, 1>(4)) == 4);
  CHECK(sycl::half(sycl::ext::oneapi::bfloat16(5)) == 5);
}

TEST_CASE("a native function takes an integer as a float") {
  static_assert(std::is_same_v<decltype(sycl::native::sqrt(4)), float>);
  CHECK(sycl::native::sqrt(4) == 2);
  CHECK(sycl::half_precision::powr(2, 3) == 8);
}

TEST_CASE("an integer function needs arguments of one type") {
  const auto larger = [](auto a, auto b) -> decltype(sycl::max(a, b)) { return sycl::max(a, b); };
  CHECK(larger(1, 2) == 2);
  static_assert(!std::is_invocable_v<decltype(larger), int, unsigned>);
  CHECK(sycl::max<int, int>(1, 2) == 2);
  CHECK(sycl::upsample<int8_t, uint8_t>(-1, 2) == -254);
}

TEST_CASE("the logical function objects return their operands' type") {
  static_assert(std::is_same_v<decltype(sycl::logical_and<int>()(1, 2)), int>);
  CHECK(sycl::all(sycl::logical_or<sycl::int2>()({0, 1}, {0, 0}) == sycl::int2(0, -1)));
  CHECK(sycl::known_identity_v<sycl::logical_and<>, bool>);
  CHECK(!sycl::known_identity_v<std::logical_or<bool>, bool>);
}

TEST_CASE("fill takes the accessor's element type as a template argument") {
  sycl::queue q;
  sycl::buffer<short> buffer(2);
  q.submit([&](sycl::handler& h) { h.fill<short>(sycl::accessor(buffer, h), 3); });
  q.fill<short>(sycl::accessor(buffer, sycl::range(1)), 4);
  const sycl::host_accessor all(buffer);
  CHECK(all[0] == 4);
  CHECK(all[1] == 3);
}

TEST_CASE("a multi_ptr has its own subscript and dereference operators") {
  int values[2] = {1, 2};
  const sycl::raw_private_ptr<int> pointer(values);
  CHECK(pointer.operator*() == 1);
  CHECK(pointer.operator[](1) == 2);
  CHECK(pointer[sycl::id(1)] == 2);
}

TEST_CASE("a span converts to bytes") {
  int values[2] = {};
  sycl::as_writable_bytes(sycl::span(values))[4] = std::byte{9};
  CHECK(values[1] == 9);
  CHECK(decltype(sycl::as_bytes(sycl::span(values)))::extent == 8);
}

struct Shape {};
struct Circle : Shape {};
[[maybe_unused]] int operator<<(const sycl::stream&, const Shape&) { return 0; }

// A stream leaves the program's classes to the program's operators, and its own operator is a free function.
static_assert(std::is_same_v<decltype(std::declval<sycl::stream>() << Circle()), int>);
static_assert(std::is_same_v<decltype(sycl::operator<<(std::declval<sycl::stream>(), 1)), const sycl::stream&>);

static_assert(sycl::is_device_copyable_v<const std::tuple<int>[2]> && !sycl::is_device_copyable_v<std::string[2]>);

} // namespace
