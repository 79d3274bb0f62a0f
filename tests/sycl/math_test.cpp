#include "support/testing.hpp"

#include <cmath>
#include <random>

namespace {

using Exact = long double;
constexpr Exact pi = 3.14159265358979323846264338327950288L;

/// The largest error in units of the last place, over values in [low, high], of every size if those are positive.
template <class T, class Function>
double worst_error(const Function& function, Exact (*exact)(Exact, Exact), double low, double high) {
  sycl::queue queue;
  constexpr size_t count = 20001;
  Shared<T> xs(queue, count);
  Shared<T> ys(queue, count);
  Shared<T> results(queue, count);
  std::mt19937 random(1); // NOLINT(bugprone-random-generator-seed): the same values in every run
  for (Shared<T>* values : {&xs, &ys})
    for (T& value : *values) {
      const double share = std::generate_canonical<double, 53>(random);
      value = static_cast<T>(low > 0 ? low * std::pow(high / low, share) : low + share * (high - low));
    }
  queue
      .parallel_for(
          count, [=, x = xs.data(), y = ys.data(), out = results.data()](size_t i) { out[i] = function(x[i], y[i]); })
      .wait();

  Exact worst = 0;
  for (size_t i = 0; i < count; ++i) {
    const Exact expected = exact(xs[i], ys[i]);
    const T size = std::fabs(static_cast<T>(expected));
    const Exact error = std::fabs(results[i] - expected) / (std::nextafter(size, 2 * size + 1) - size);
    if (!(error <= worst)) worst = std::isnan(error) ? INFINITY : error;
  }
  return static_cast<double>(worst);
}

Exact sine_of_half_turns(Exact x) {
  return std::sin(pi * (x - std::rint(x))) * (std::fmod(std::rint(x), 2) == 0 ? 1 : -1);
}

} // namespace

#define WITHIN(ulps, call, reference, low, high)                                                                       \
  CHECK_MESSAGE(worst_error<T>([](T x, [[maybe_unused]] T y) { return sycl::call; },                                   \
                               [](Exact x, [[maybe_unused]] Exact y) -> Exact { return reference; }, low,              \
                               high) <= (ulps),                                                                        \
                #call)
#define AS_LIBM(ulps, call, low, high) WITHIN(ulps, call, std::call, low, high)

// The bounds are the standard's.
TEST_CASE_TEMPLATE("the precision of the math functions", T, float, double) {
  AS_LIBM(4, sin(x), -1000, 1000);
  AS_LIBM(4, cos(x), 1e-3, 1e20);
  AS_LIBM(5, tan(x), -100, 100);
  AS_LIBM(4, asin(x), -1, 1);
  AS_LIBM(4, acos(x), -1, 1);
  AS_LIBM(5, atan(x), -50, 50);
  AS_LIBM(6, atan2(x, y), -50, 50);
  AS_LIBM(4, sinh(x), -20, 20);
  AS_LIBM(4, cosh(x), -20, 20);
  AS_LIBM(5, tanh(x), -5, 5);
  AS_LIBM(4, asinh(x), -100, 100);
  AS_LIBM(4, acosh(x), 1, 1e6);
  AS_LIBM(5, atanh(x), -0.999, 0.999);
  AS_LIBM(3, exp(x), -80, 80);
  AS_LIBM(3, exp2(x), -120, 120);
  AS_LIBM(3, expm1(x), -3, 3);
  AS_LIBM(3, log(x), 1e-3, 1e3);
  AS_LIBM(3, log2(x), 1e-3, 1e3);
  AS_LIBM(3, log10(x), 1e-3, 1e3);
  AS_LIBM(2, log1p(x), -0.9, 3);
  AS_LIBM(16, pow(x, y), 1e-2, 20);
  AS_LIBM(0.51, sqrt(x), 1e-30, 1e30);
  AS_LIBM(2, cbrt(x), 1e-30, 1e30);
  AS_LIBM(4, hypot(x, y), 1e-30, 1e30);
  AS_LIBM(16, erf(x), -4, 4);
  AS_LIBM(16, erfc(x), -4, 8);
  AS_LIBM(16, tgamma(x), 1e-5, 30);
  AS_LIBM(16, tgamma(x), -30, 30);
  AS_LIBM(0, fmod(x, y), 1e-3, 1e12);
  AS_LIBM(0, remainder(x, y), 1e-3, 1e12);
  AS_LIBM(0, round(x), -100, 100);
  AS_LIBM(0, logb(x), 1e-30, 1e30);
  WITHIN(3, exp10(x), std::pow(10, x), -30, 30);
  WITHIN(2, rsqrt(x), 1 / std::sqrt(x), 1e-30, 1e30);
  WITHIN(4, sinpi(x), sine_of_half_turns(x), -10, 10);
  WITHIN(4, cospi(x), sine_of_half_turns(x + 0.5L), -10, 10);
  WITHIN(6, tanpi(x), sine_of_half_turns(x) / sine_of_half_turns(x + 0.5L), -10, 10);
  WITHIN(5, asinpi(x), std::asin(x) / pi, -1, 1);
  WITHIN(16, pown(x, -7), std::pow(x, -7), -30, 30);
  WITHIN(16, rootn(x, 3), std::cbrt(x), 1e-30, 1e30);
}

TEST_CASE("math functions with a second result") {
  const auto results = on_device(
      [](float x) {
        float whole = 0;
        float floor = 0;
        float cosine = 0;
        int exponent = 0;
        int quotient = 0;
        int sign = 0;
        const std::array first{sycl::modf(x, &whole),
                               sycl::fract(x, &floor),
                               sycl::sincos(x * 0, &cosine),
                               sycl::frexp(x, &exponent),
                               sycl::remquo(x, 1.0F, &quotient),
                               sycl::ldexp(x, sycl::ilogb(x)),
                               sycl::rint(100 * sycl::lgamma_r(x, &sign))};
        return std::pair(first, std::array{whole, floor, cosine, 1.0F * exponent, 1.0F * quotient, 1.0F * sign});
      },
      -2.25F);
  CHECK(results.first == std::array{-0.25F, 0.75F, 0.0F, -0.5625F, -0.25F, -4.5F, 56.0F});
  CHECK(results.second == std::array{-2.0F, -3.0F, 1.0F, 2.0F, -2.0F, -1.0F});
}

TEST_CASE("integer, common and relational functions") {
  const auto integers = on_device(
      [](int big, unsigned char byte, unsigned long wide) {
        return std::array<long long, 13>{sycl::add_sat(big, big),
                                         sycl::sub_sat(-big, big),
                                         sycl::hadd(big, big + 1),
                                         sycl::rhadd(big, big + 1),
                                         sycl::mul_hi(big, -big),
                                         sycl::mad_sat(big, big, 1),
                                         sycl::clz(byte),
                                         sycl::ctz(byte),
                                         sycl::popcount(byte),
                                         sycl::rotate(byte, static_cast<unsigned char>(5)),
                                         sycl::upsample(byte, byte),
                                         static_cast<long long>(sycl::mul_hi(wide, wide)),
                                         sycl::abs(-big)};
      },
      1 << 30, static_cast<unsigned char>(0x2c), 1UL << 40);
  CHECK(integers == std::array<long long, 13>{INT32_MAX, INT32_MIN, 1 << 30, (1 << 30) + 1, -(1 << 28), INT32_MAX, 2, 2,
                                              3, 0x85, 0x2c2c, 1 << 16, 1 << 30});

  const auto reals = on_device(
      [](float x) {
        return std::array{sycl::clamp(x, 1.0F, 2.0F),
                          sycl::mix(2.0F, 4.0F, x),
                          sycl::step(1.0F, x),
                          sycl::smoothstep(0.0F, 1.0F, x),
                          sycl::sign(-x),
                          sycl::select(1.0F, 2.0F, sycl::isnan(sycl::sqrt(-x))),
                          sycl::maxmag(x, -3.0F)};
      },
      0.5F);
  CHECK(reals == std::array{1.0F, 3.0F, 0.0F, 0.5F, -1.0F, 2.0F, -3.0F});
}

TEST_CASE("exponentials, logarithms and inverse roots of floats hold for all magnitudes, signs and special values") {
  sycl::queue queue;
  constexpr size_t count = 1 << 18;
  Shared<float> in(queue, count);
  for (size_t i = 0; i < count; ++i)
    in[i] = sycl::bit_cast<float>(static_cast<uint32_t>(i << 14 | (i % 2) * (i * 77 % 16384)));
  Shared<std::array<float, 6>> out(queue, count);
  queue.parallel_for(count, [in = in.data(), out = out.data()](size_t i) {
    out[i] = {sycl::exp(in[i]),  sycl::exp2(in[i]),  sycl::log(in[i]),
              sycl::log2(in[i]), sycl::exp10(in[i]), sycl::rsqrt(in[i])};
  });
  queue.wait();
  const auto is_close = [](float found, double exact) {
    const auto rounded = static_cast<float>(exact);
    if (!std::isfinite(rounded)) return std::isnan(rounded) ? std::isnan(found) : found == rounded;
    return std::abs(found - exact) <= 3.0 * (std::nextafter(std::abs(rounded), INFINITY) - std::abs(rounded));
  };
  size_t wrong = 0;
  for (size_t i = 0; i < count; ++i) {
    const double x = in[i];
    wrong += !is_close(out[i][0], std::exp(x)) || !is_close(out[i][1], std::exp2(x)) ||
             !is_close(out[i][2], std::log(x)) || !is_close(out[i][3], std::log2(x)) ||
             !is_close(out[i][4], std::pow(10, x)) || !is_close(out[i][5], 1 / std::sqrt(x));
  }
  CHECK(wrong == 0);
}
