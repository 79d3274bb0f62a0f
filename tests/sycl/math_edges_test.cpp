// Every real math function, at edge values and at random ones of all magnitudes, against the host's long double.
#include "support/reals.hpp"

namespace {

/// A function takes as many of these as it needs.
template <class T> struct Arguments {
  T x;
  T y;
  T z;
  int n;
};

/// Values of type `T`.
template <class T> std::vector<Arguments<Exact>> all_arguments() {
  constexpr int integers[] = {0,   1,    -1,   2,     -2,   3,        -3,      24,     -25,
                              150, -149, 1074, -1075, 2100, 16777217, INT_MAX, INT_MIN};
  const Format format = format_of<T>;
  const std::vector<Exact> edges = edge_values(format);
  RandomReals random(format);
  std::vector<Arguments<Exact>> all;
  for (const Exact x : edges)
    for (size_t i = 0; i < edges.size(); ++i)
      all.push_back({x, edges[i], edges[all.size() * 7 / 5 % edges.size()], integers[i % std::size(integers)]});
  for (size_t i = RandomReals::count(); i > 0; --i)
    all.push_back({random(), random(), random(), random.between(-40, 40)});
  // The product is half a unit in the last place of `z`, less a little. Rounding twice would take that for a tie.
  const Exact epsilon = format.epsilon();
  all.push_back({8 * (1 + epsilon), 8 * (1 - epsilon) * epsilon, 128 * (1 + epsilon), 0});
  return all;
}

/// What the results of one function must be.
struct Expectation {
  const char* name;
  Format format;
  double ulps;
  Exact (*reference)(Exact x, Exact y, Exact z, int n);
  Exact scale = 0; ///< see `Format::error_in_ulps`
};

template <class Function> struct Row {
  Expectation expectation;
};

void check_results(std::initializer_list<const Expectation*> rows, const std::vector<Arguments<Exact>>& arguments,
                   const std::vector<Exact>& together, const std::vector<Exact>& alone) {
  size_t next = 0;
  for (const Expectation* row : rows) {
    Mistakes mistakes;
    for (const auto [x, y, z, n] : arguments) {
      const size_t i = next++;
      const Exact unrounded = row->reference(x, y, z, n);
      const Exact wanted = row->ulps == 0 ? row->format.round(unrounded) : unrounded;
      if (row->format.error_in_ulps(together[i], wanted, row->scale) > row->ulps ||
          !is_same_real(together[i], alone[i]))
        mistakes.add("x %a, y %a, z %a, n %d: %a, alone %a, wanted %a", x, y, z, n, together[i], alone[i], wanted);
    }
    CHECK_MESSAGE(mistakes.count == 0, (row->name + mistakes.examples));
  }
}

/// Holds any result for arguments of type `T`.
template <class T> using Wide = std::conditional_t<std::is_same_v<T, double>, double, float>;

template <class T, class Function>
Row<Function> row(Function, const char* name, double ulps, Exact (*reference)(Exact, Exact, Exact, int),
                  Exact scale = 0) {
  using Result = decltype(Function()(T(), T(), T(), 0));
  return {name, format_of<std::conditional_t<std::is_integral_v<Result>, Wide<T>, Result>>, ulps, reference, scale};
}

/// One kernel has all rows. It runs over one long row of work-items, which a CPU takes in vectors, and then over rows
/// of a single work-item. Both must give the same bits.
template <class T, class... Functions> void check_rows(const Row<Functions>&... rows) {
  skip_without_type<T>();
  sycl::queue queue;
  const std::vector<Arguments<Exact>> arguments = all_arguments<T>();
  const size_t count = arguments.size();
  Shared<Arguments<T>> inputs(queue, count);
  for (size_t i = 0; i < count; ++i)
    inputs[i] = {T(arguments[i].x), T(arguments[i].y), T(arguments[i].z), arguments[i].n};
  const auto run = [&](sycl::range<2> range) {
    Shared<Wide<T>> results(queue, count * sizeof...(rows));
    queue.parallel_for(range, [count, in = inputs.data(), out = results.data()](sycl::item<2> item) {
      const size_t i = item.get_linear_id();
      const Arguments<T> a = in[i];
      size_t row = 0;
      ((out[row++ * count + i] = static_cast<Wide<T>>(Functions()(a.x, a.y, a.z, a.n))), ...);
    });
    queue.wait();
    return std::vector<Exact>(results.begin(), results.end());
  };
  check_results({&rows.expectation...}, arguments, run({1, count}), run({count, 1}));
}

Exact sine_of_half_turns(Exact x) {
  const Exact nearest = std::rint(x);
  if (x == nearest) return std::isinf(x) ? NAN : std::copysign(0.0L, x);
  return std::sin(exact_pi * (x - nearest)) * (std::fmod(nearest, 2) == 0 ? 1 : -1);
}

Exact cosine_of_half_turns(Exact x) { return sine_of_half_turns(0.5L - std::fabs(std::remainder(x, 2))); }

Exact root(Exact x, int n) {
  if (n == 0 || (x < 0 && n % 2 == 0)) return NAN;
  const Exact size = std::pow(std::fabs(x), 1.0L / n);
  return n % 2 == 0 ? size : std::copysign(size, x);
}

/// The special cases of `powr` are those of this formula.
Exact power_of_positive(Exact x, Exact y) { return std::isnan(y * std::log(x)) ? NAN : std::pow(std::fabs(x), y); }

template <class T> Exact fraction_of(Exact x) {
  if (x == 0 || !std::isfinite(x)) return std::isnan(x) ? x : std::copysign(0.0L, x);
  return std::min(x - std::floor(x), 1 - format_of<T>.epsilon() / 2);
}

/// The lowest `bits` of the quotient that `remainder` rounds to, with its sign.
Exact quotient_of(Exact x, Exact y, int bits) {
  const Exact rest = std::fmod(x, std::ldexp(y, bits));
  const Exact quotient = std::fmod(std::rint((rest - std::remainder(rest, y)) / y), 1 << bits);
  return std::isnan(quotient) ? 0 : quotient + 0;
}

template <class T> Exact next_after(Exact x, Exact y) {
  if constexpr (std::is_same_v<T, sycl::half>) {
    if (x == y || std::isunordered(x, y)) return x == y ? y : NAN;
    if (x == 0) return std::copysign(0x1p-24L, y);
    const auto bits = sycl::bit_cast<uint16_t>(T(x));
    return float(sycl::bit_cast<T>(static_cast<uint16_t>((y > x) == (x > 0) ? bits + 1 : bits - 1)));
  } else {
    return std::nextafter(static_cast<T>(x), static_cast<T>(y));
  }
}

/// The host's `fma` of the same type, which rounds once. A long double holds the sum of any halves exactly.
template <class T> Exact fused(Exact x, Exact y, Exact z) {
  if constexpr (std::is_same_v<T, sycl::half>)
    return x * y + z;
  else
    return std::fma(static_cast<T>(x), static_cast<T>(y), static_cast<T>(z));
}

/// Calls `function` with the address for its second result, and returns that.
template <class Second, class Function> Second second_result(const Function& function) {
  Second second{};
  function(&second);
  return second;
}

/// Either zero is right as the larger or the smaller of two.
template <class T> T unsigned_if_both_zero(T result, T x, T y) { return x == 0 && y == 0 ? T(0) : result; }

} // namespace

/// `call` and `reference` may pass `real` or `integer` for a second result.
#define FUNCTION_OF(Real, ...)                                                                                         \
  []([[maybe_unused]] Real x, [[maybe_unused]] Real y, [[maybe_unused]] Real z, [[maybe_unused]] int n) {              \
    [[maybe_unused]] Real real{};                                                                                      \
    [[maybe_unused]] int integer = 0;                                                                                  \
    return __VA_ARGS__;                                                                                                \
  }
#define ROW(ulps, call, reference, ...)                                                                                \
  row<T>(FUNCTION_OF(T, call), #call, ulps, FUNCTION_OF(Exact, Exact(reference)) __VA_OPT__(, ) __VA_ARGS__)
/// For a function that both SYCL and C++ have.
#define BOTH(ulps, call, ...)                                                                                          \
  ROW(ulps, sycl::call, std::call, __VA_ARGS__), ROW(ulps, std::call, std::call, __VA_ARGS__)
#define SECOND(Type, call) second_result<Type>([&](Type* out) { return call; })

// The bounds are the standard's for float and double.
TEST_CASE_TEMPLATE("the edges of trigonometric and hyperbolic functions", T, sycl::half, float, double) {
  check_rows<T>(BOTH(4, sin(x)), BOTH(4, cos(x)), BOTH(5, tan(x)), BOTH(4, asin(x)), BOTH(4, acos(x)), BOTH(5, atan(x)),
                BOTH(6, atan2(x, y)), BOTH(4, sinh(x)), BOTH(4, cosh(x)), BOTH(5, tanh(x)), BOTH(4, asinh(x)),
                BOTH(4, acosh(x)), BOTH(5, atanh(x)), ROW(4, sycl::sincos(x, &real), std::sin(x)),
                ROW(4, SECOND(T, sycl::sincos(x, out)), std::cos(x)), ROW(4, sycl::sinpi(x), sine_of_half_turns(x)),
                ROW(4, sycl::cospi(x), cosine_of_half_turns(x)),
                ROW(6, sycl::tanpi(x), sine_of_half_turns(x) / cosine_of_half_turns(x)),
                ROW(5, sycl::asinpi(x), std::asin(x) / exact_pi), ROW(5, sycl::acospi(x), std::acos(x) / exact_pi),
                ROW(5, sycl::atanpi(x), std::atan(x) / exact_pi),
                ROW(6, sycl::atan2pi(x, y), std::atan2(x, y) / exact_pi), ROW(2, sycl::degrees(x), x * 180 / exact_pi),
                ROW(2, sycl::radians(x), x * exact_pi / 180));
}

TEST_CASE_TEMPLATE("the edges of exponentials, logarithms and roots", T, sycl::half, float, double) {
  check_rows<T>(BOTH(3, exp(x)), BOTH(3, exp2(x)), ROW(3, sycl::exp10(x), std::pow(10, x)), BOTH(3, expm1(x)),
                BOTH(3, log(x)), BOTH(3, log2(x)), BOTH(3, log10(x)), BOTH(2, log1p(x)), BOTH(16, pow(x, y)),
                ROW(16, sycl::pown(x, n), std::pow(x, n)), ROW(16, sycl::powr(x, y), power_of_positive(x, y)),
                ROW(16, sycl::rootn(x, n), root(x, n)), BOTH(0.501, sqrt(x)), ROW(2, sycl::rsqrt(x), 1 / std::sqrt(x)),
                BOTH(2, cbrt(x)), BOTH(4, hypot(x, y)), BOTH(16, erf(x)), BOTH(16, erfc(x)));
}

TEST_CASE_TEMPLATE("the edges of the gamma functions", T, sycl::half, float, double) {
  // The standard sets no bound for lgamma. Near its zeros, the error is measured against 1.
  check_rows<T>(BOTH(16, tgamma(x)), BOTH(64, lgamma(x), 1), ROW(64, sycl::lgamma_r(x, &integer), std::lgamma(x), 1),
                ROW(0, SECOND(int, sycl::lgamma_r(x, out)), SECOND(int, lgammal_r(x, out))));
}

TEST_CASE_TEMPLATE("the edges of the functions that are exact", T, sycl::half, float, double) {
  check_rows<T>(
      BOTH(0, ceil(x)), BOTH(0, floor(x)), BOTH(0, trunc(x)), BOTH(0, rint(x)), BOTH(0, round(x)), BOTH(0, fabs(x)),
      BOTH(0, copysign(x, y)), BOTH(0, fmod(x, y)), BOTH(0, remainder(x, y)), BOTH(0, logb(x)), BOTH(0, ilogb(x)),
      BOTH(0, ldexp(x, n)), BOTH(0, frexp(x, &integer)), BOTH(0, remquo(x, y, &integer)), BOTH(0.501, fdim(x, y)),
      BOTH(0, isnan(x)), BOTH(0, isinf(x)), BOTH(0, isfinite(x)), BOTH(0, signbit(x)),
      ROW(0, sycl::isnormal(x), std::isfinite(x) && std::fabs(x) >= format_of<T>.min()), ROW(0.501, x / y, x / y),
      ROW(0, std::nearbyint(x), std::rint(x)), ROW(0, std::scalbn(x, n), std::ldexp(x, n)),
      ROW(0, std::scalbln(x, 4L * n), std::scalbln(x, 4L * n)),
      ROW(0, std::fabs(x) < 1e18F ? std::lround(x) : 0, std::fabs(x) < 1e18F ? std::lround(x) : 0),
      ROW(0, std::fabs(x) < 1e18F ? std::llrint(x) : 0, std::fabs(x) < 1e18F ? std::llrint(x) : 0),
      ROW(0, sycl::fma(x, y, z), fused<T>(x, y, z)), ROW(0, sycl::nextafter(x, y), next_after<T>(x, y)),
      ROW(0, SECOND(int, sycl::frexp(x, out)), SECOND(int, std::frexp(x, out))),
      ROW(0, sycl::modf(x, &real), std::modf(x, &real)), ROW(0, SECOND(T, sycl::modf(x, out)), std::trunc(x)),
      ROW(0.501, sycl::fract(x, &real), fraction_of<T>(x)), ROW(0, SECOND(T, sycl::fract(x, out)), std::floor(x)),
      ROW(0, SECOND(int, sycl::remquo(x, y, out)), quotient_of(x, y, 7)),
      ROW(0, std::isnan(std::remainder(x, y)) ? 0 : SECOND(int, std::remquo(x, y, out)) % 8, quotient_of(x, y, 3)),
      ROW(0, unsigned_if_both_zero(sycl::fmax(x, y), x, y), unsigned_if_both_zero(std::fmax(x, y), x, y)),
      ROW(0, unsigned_if_both_zero(sycl::fmin(x, y), x, y), unsigned_if_both_zero(std::fmin(x, y), x, y)),
      ROW(0, unsigned_if_both_zero(sycl::maxmag(x, y), x, y), unsigned_if_both_zero(fmaxmagl(x, y), x, y)),
      ROW(0, unsigned_if_both_zero(sycl::minmag(x, y), x, y), unsigned_if_both_zero(fminmagl(x, y), x, y)),
      ROW(0, sycl::sign(x), std::isnan(x) ? 0 : std::copysign(x == 0 ? 0.0L : 1.0L, x)));
}
