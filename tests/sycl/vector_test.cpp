#define SYCL_SIMPLE_SWIZZLES
#include "support/testing.hpp"

namespace {

template <class V> std::vector<double> listed(const V& values) {
  std::vector<double> all(values.size());
  for (int i = 0; i < static_cast<int>(values.size()); ++i) all[i] = values[i];
  return all;
}

using List = std::vector<double>;

/// What a function makes of a value on the device.
template <class T, class F> auto on_device(T x, F f) {
  using Result = decltype(f(x));
  sycl::buffer<Result> result(1);
  sycl::queue().submit([&](sycl::handler& group) {
    const sycl::accessor out(result, group);
    group.single_task([=] { out[0] = f(x); });
  });
  return Result(result.get_host_access()[0]);
}

} // namespace

static_assert(sizeof(sycl::float3) == 16 && alignof(sycl::double16) == 64 && sizeof(sycl::mfloat3) == 12);
static_assert(std::is_trivial_v<sycl::half4> && sycl::is_device_copyable_v<std::tuple<sycl::int2, float>>);
static_assert(std::is_same_v<decltype(sycl::half() * 2), sycl::half> &&
              std::is_same_v<decltype(sycl::half() * 2.0F), float>);
static_assert(!std::is_assignable_v<decltype(sycl::int4().xx()), sycl::int2>);

TEST_CASE("swizzles read and write, also where they overlap") {
  CHECK(listed(on_device(sycl::int4(1, 2, 3, 4), [](sycl::int4 v) { return v.xyzw() = v.wzyx(), v; })) ==
        List{4, 3, 2, 1});
  CHECK(listed(on_device(sycl::int4(1, 2, 3, 4), [](sycl::int4 v) { return v.odd() += v.lo() * 10, v; })) ==
        List{1, 12, 3, 24});
  CHECK(listed(on_device(sycl::int3(1, 2, 3), [](sycl::int3 v) { return sycl::int8(v.zzy().lo(), 7, v, v.xy()); })) ==
        List{3, 3, 7, 1, 2, 3, 1, 2});
}

TEST_CASE("a comparison gives -1 in a vec, and true in an marray") {
  CHECK(listed(on_device(sycl::float2(1, 3), [](sycl::float2 v) { return v > 2; })) == List{0, -1});
  CHECK(listed(on_device(sycl::mfloat2(1, 3), [](sycl::mfloat2 v) { return 2 < v; })) == List{0, 1});
  CHECK(listed(on_device(sycl::int2(1, -1), [](sycl::int2 c) {
          return sycl::select(sycl::float2(5), sycl::float2(6), c);
        })) == List{5, 6});
  CHECK((sycl::any(sycl::int2(1, -1)) && !sycl::all(sycl::int2(1, -1))));
}

TEST_CASE("conversions round as they are told") {
  using mode = sycl::rounding_mode;
  const sycl::float4 reals(2.5F, -2.5F, 3.5F, -0.25F);
  CHECK(listed(on_device(reals, [](sycl::float4 v) { return v.convert<int, mode::rtz>(); })) == List{2, -2, 3, 0});
  CHECK(listed(on_device(reals, [](sycl::float4 v) { return v.convert<int>(); })) == List{2, -2, 4, 0});
  CHECK(listed(on_device(reals, [](sycl::float4 v) { return v.convert<int, mode::rtn>(); })) == List{2, -3, 3, -1});
  const sycl::int3 odd(16777217, -16777219, INT32_MAX);
  CHECK(listed(on_device(odd, [](sycl::int3 v) { return v.convert<float, mode::rtp>(); })) ==
        List{16777218, -16777218, 2147483648});
  CHECK(listed(on_device(odd, [](sycl::int3 v) { return v.convert<float, mode::rtz>(); })) ==
        List{16777216, -16777218, 2147483520});
  CHECK(listed(sycl::float2(1e6F, 1e-9F).convert<sycl::half, mode::rtz>()) == List{65504, 0});
}

TEST_CASE("built-in functions work on each element") {
  CHECK(listed(on_device(sycl::float4(1, 4, 9, 16), [](sycl::float4 v) {
          return sycl::clamp(sycl::floor(v.wzyx() / 2), 1, 5);
        })) == List{5, 4, 2, 1});
  CHECK(listed(on_device(sycl::mint2(7, -1), [](sycl::mint2 v) { return sycl::popcount(v); })) == List{3, 32});
  CHECK(listed(on_device(sycl::float2(1.5F, -2.25F), [](sycl::float2 v) {
          sycl::float2 whole{};
          const sycl::float2 rest = sycl::fract(v, &whole);
          return sycl::float4(rest, whole);
        })) == List{0.5, 0.75, 1, -3});
}

TEST_CASE("geometric functions neither overflow nor vanish") {
  for (const float scale : {1.0F, 0x1p100F, 0x1p-100F}) {
    CHECK(on_device(sycl::float2(3, 4) * scale, [](sycl::float2 v) { return sycl::length(v); }) / scale ==
          doctest::Approx(5));
    CHECK(on_device(sycl::float2(3, 4) * scale, [](sycl::float2 v) { return sycl::normalize(v); }).x() ==
          doctest::Approx(0.6));
  }
  CHECK(listed(sycl::cross(sycl::float3(1, 2, 3), sycl::float3(4, 5, 6))) == List{-3, 6, -3});
  CHECK(listed(sycl::normalize(sycl::float2(0))) == List{0, 0});
}

TEST_CASE("half has eleven bits, and needs its aspect") {
  const auto add_one = [] {
    return on_device(sycl::half2(2047, 2048), [](sycl::half2 v) { return sycl::fabs(v + 1); });
  };
  if (sycl::device().has(sycl::aspect::fp16))
    CHECK(listed(add_one()) == List{2048, 2048});
  else
    CHECK(failure_of(add_one).code == "kernel-not-supported");
  CHECK(sycl::nextafter(sycl::half(1), sycl::half(2)) == 1 + std::numeric_limits<sycl::half>::epsilon());
}

TEST_CASE("remquo gives seven bits of the quotient") {
  const auto quotients = [](sycl::float3 v) {
    sycl::int3 low{};
    sycl::remquo(v, sycl::float3(2), &low);
    return low;
  };
  CHECK(listed(on_device(sycl::float3(201, -17, 300), quotients)) == List{100, -8, 22});
}

TEST_CASE("smoothstep of halves rounds at each step, and bitselect takes each kind of operand") {
  using sycl::half;
  const half t = half(1) / half(3);
  CHECK(sycl::smoothstep(half(0), half(3), half(1)) == t * t * (3 - 2 * t));
  CHECK(sycl::smoothstep(half(0), half(3), sycl::half2(1)).y() == t * t * (3 - 2 * t));
  CHECK(sycl::bitselect(0x0f, 0xf0, 0x3c) == 0x33);
  CHECK(sycl::bitselect(half(2), half(-1), half(-0.0)) == -2);
  CHECK(sycl::bitselect(sycl::float2(2), sycl::float2(-1), sycl::float2(0, -0.0F)).y() == -2);
}
