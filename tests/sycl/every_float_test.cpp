// The functions of one float, for every argument. The reference is the device's own function of doubles, which
// math_edges_test.cpp compares with the host's.
#include "support/testing.hpp"

namespace {

constexpr uint32_t work_items = 1 << 20;

/// Returns the distance in units in the last place of `wanted`, or of `scale` if that is larger.
float error_in_ulps(float found, double wanted, double scale) {
  constexpr double overflow = 0x1p128;
  const double size = sycl::clamp(sycl::fabs(wanted), scale, 0x1p127);
  const double inverse_unit =
      sycl::bit_cast<double>(((2046ULL + 23) << 52) - (sycl::bit_cast<uint64_t>(size) >> 52 << 52));
  const double distance = sycl::clamp<double>(found, -overflow, overflow) - sycl::clamp(wanted, -overflow, overflow);
  const bool has_wrong_sign = scale < 1 && sycl::signbit(found) != sycl::signbit(wanted);
  if (sycl::isnan(found) || sycl::isnan(wanted)) return sycl::isnan(found) && sycl::isnan(wanted) ? 0 : INFINITY;
  return has_wrong_sign ? INFINITY : static_cast<float>(sycl::fabs(distance) * inverse_unit);
}

template <class Function>
void check_every_float(const std::string& name, float bound, const Function& function, double scale = 0x1p-126) {
  skip_without_type<double>();
  sycl::queue queue;
  // A GPU and a longer sweep try every float. Otherwise the bits advance by a prime, which takes a second or two.
  const uint32_t step = queue.get_device().is_gpu() || std::getenv("PROPERTY_CASES") ? 1 : 251;
  Shared<float> worst(queue, work_items);
  queue.parallel_for(work_items, [=, out = worst.data()](sycl::id<1> item) {
    float most = 0;
    for (uint32_t round = 0; round <= UINT32_MAX / work_items / step; ++round) {
      const auto x = sycl::bit_cast<float>(static_cast<uint32_t>((round * work_items + item[0]) * step));
      most = sycl::fmax(most, error_in_ulps(function(x), function(static_cast<double>(x)), scale));
    }
    out[item] = most;
  });
  queue.wait();
  const float error = std::ranges::max(worst);
  if (step == 1) MESSAGE(name, ": ", error);
  CHECK_MESSAGE(error <= bound, name);
}

} // namespace

#define EVERY_FLOAT(name, bound, ...)                                                                                  \
  check_every_float(#name, bound, [](auto x) { return sycl::name(x); } __VA_OPT__(, ) __VA_ARGS__)

// The bounds are the standard's.
TEST_CASE("every float in the trigonometric and hyperbolic functions") {
  EVERY_FLOAT(sin, 4);
  EVERY_FLOAT(cos, 4);
  EVERY_FLOAT(tan, 5);
  EVERY_FLOAT(asin, 4);
  EVERY_FLOAT(acos, 4);
  EVERY_FLOAT(atan, 5);
  EVERY_FLOAT(sinh, 4);
  EVERY_FLOAT(cosh, 4);
  EVERY_FLOAT(tanh, 5);
  EVERY_FLOAT(asinh, 4);
  EVERY_FLOAT(acosh, 4);
  EVERY_FLOAT(atanh, 5);
}

TEST_CASE("every float in the exponentials, logarithms and roots") {
  EVERY_FLOAT(exp, 3);
  EVERY_FLOAT(exp2, 3);
  EVERY_FLOAT(exp10, 3);
  EVERY_FLOAT(expm1, 3);
  EVERY_FLOAT(log, 3);
  EVERY_FLOAT(log2, 3);
  EVERY_FLOAT(log10, 3);
  EVERY_FLOAT(log1p, 2);
  EVERY_FLOAT(cbrt, 2);
  EVERY_FLOAT(rsqrt, 2);
  EVERY_FLOAT(erf, 16);
  EVERY_FLOAT(erfc, 16);
  EVERY_FLOAT(lgamma, 64, 1);
}

TEST_CASE_TEMPLATE("whole powers and cube roots are exact", T, float, double) {
  skip_without_type<T>();
  skip_unless(!runs_spirv(), "the driver supplies these functions");
  for (const T base : {2, 3, 7, 10, 13, 199}) {
    for (int64_t n = 0, wanted = 1; wanted < int64_t{1} << (std::numeric_limits<T>::digits - 1);
         ++n, wanted *= int64_t(base))
      CHECK(on_device([](T x, T y) { return sycl::pow(x, y); }, base, T(n)) == T(wanted));
    CHECK(on_device([](T x) { return sycl::cbrt(x); }, -base * base * base) == -base);
  }
}

TEST_CASE_TEMPLATE("a loop keeps its values where only some angles need the long reduction", T, float, double) {
  skip_without_type<T>();
  sycl::queue queue;
  constexpr size_t count = 1024;
  using Sums = std::array<T, 12>;
  const auto sums_of = [](size_t i) {
    Sums sums{};
    for (int step = 0; step < 50; ++step) {
      const T angle = (i + step) % 37 == 0 ? T(1e15) * (step + 1) : T(i + step) / 64;
      const T value = sycl::sin(angle) + sycl::hypot(angle * angle, T(1)) / (angle * angle + 1);
      for (size_t k = 0; k < sums.size(); ++k) sums[k] = sums[k] / (k + 2) + value;
    }
    return sums;
  };
  Shared<Sums> found(queue, count);
  queue.parallel_for(sycl::nd_range<1>(count, 64), [=, out = found.data()](sycl::nd_item<1> item) {
    out[item.get_global_id(0)] = sums_of(item.get_global_id(0));
  });
  queue.wait();
  size_t wrong = 0;
  for (size_t i = 0; i < count; ++i)
    wrong += !std::ranges::equal(found[i], sums_of(i), [](T a, T b) { return std::abs(a - b) < 1e-4; });
  CHECK(wrong == 0);
}

TEST_CASE_TEMPLATE("the root of every small cube is exact, also if it is subnormal", T, float, double) {
  skip_without_type<T>();
  skip_unless(!runs_spirv(), "the driver supplies this function");
  sycl::queue queue;
  constexpr size_t count = size_t{1} << std::numeric_limits<T>::digits / 3;
  Shared<T> roots(queue, count);
  for (const int exponent : {0, -30, (std::numeric_limits<T>::min_exponent - std::numeric_limits<T>::digits) / 3}) {
    const T unit = std::ldexp(T(1), exponent);
    queue.parallel_for(count, [=, out = roots.data()](size_t i) {
      const T root = static_cast<T>(i) * unit;
      out[i] = sycl::cbrt(root * root * root);
    });
    queue.wait();
    size_t wrong = 0;
    for (size_t i = 0; i < count; ++i) wrong += roots[i] != static_cast<T>(i) * unit;
    CHECK(wrong == 0);
  }
}

TEST_CASE("the native functions are close, and keep their limits") {
  namespace native = sycl::native;
  const auto all = [](float x) {
    return std::array{native::sin(x),        native::cos(x),         native::tan(x),   native::exp(x),
                      native::log(x),        native::sqrt(x),        native::rsqrt(x), native::recip(x),
                      native::powr(x, 2.5F), native::divide(3.0F, x)};
  };
  for (const float x : {0.3F, 1.1F, 2.9F}) {
    const auto found = on_device(all, x);
    for (size_t i = 0; i < found.size(); ++i) CHECK(found[i] == doctest::Approx(all(x)[i]).epsilon(1e-5));
  }
  CHECK(on_device([](float x) { return native::exp(x); }, -INFINITY) == 0);
  CHECK(on_device([](float x) { return native::log(x); }, 0.0F) == -INFINITY);
  CHECK(on_device([](sycl::float2 x) { return native::exp2(x); }, sycl::float2(1, 3))[1] == doctest::Approx(8));
}
