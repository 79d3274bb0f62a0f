// Inputs and error measures for tests of floating point.
#pragma once

#include "support/testing.hpp"

#include <bit>
#include <cmath>
#include <random>

/// The type of the host's reference results. It has 11 bits more than a double, and a far wider range.
using Exact = long double;

inline constexpr Exact exact_pi = 3.14159265358979323846264338327950288L;

/// A floating-point type's precision and range.
struct Format {
  int digits;
  int min_exponent;
  int max_exponent;
  Exact (*round)(Exact);

  Exact epsilon() const { return std::ldexp(1.0L, 1 - digits); }
  Exact min() const { return std::ldexp(0.5L, min_exponent); }
  Exact denorm_min() const { return min() * epsilon(); }
  Exact max() const { return std::ldexp(1 - epsilon() / 2, max_exponent); }

  /// The distance from `found` to `wanted`, in units of the last place at `wanted` or, if that is larger, at `scale`.
  /// It is infinite if only one of them is NaN. Without a scale, it is also infinite if the sign differs, or if only
  /// one of them is zero. An infinity or a zero may stand for a number only at the thresholds of the range.
  Exact error_in_ulps(Exact found, Exact wanted, Exact scale = 0) const {
    if (std::isunordered(found, wanted)) return std::isnan(found) && std::isnan(wanted) ? 0 : INFINITY;
    if (scale == 0 && std::signbit(found) != std::signbit(wanted)) return INFINITY;
    if (found == wanted) return 0;
    if (scale == 0 && (wanted == 0 || (found == 0 && std::fabs(wanted) >= denorm_min()))) return INFINITY;
    const Exact overflow = std::ldexp(1.0L, max_exponent);
    if (std::isfinite(found) && std::fabs(wanted) > 2 * overflow) return INFINITY;
    const Exact distance = std::clamp(found, -overflow, overflow) - std::clamp(wanted, -overflow, overflow);
    const Exact size = std::max({std::min(std::fabs(wanted), max()), scale, min()});
    return std::fabs(distance) / std::ldexp(epsilon(), std::ilogb(size));
  }
};

template <class T>
inline constexpr Format format_of{
    std::numeric_limits<T>::digits, std::numeric_limits<T>::min_exponent, std::numeric_limits<T>::max_exponent,
    [](Exact x) -> Exact { return static_cast<candor::detail::at_least_float<T>>(static_cast<T>(x)); }};

/// Zeros, subnormals, the ends of the range, infinities, NaN, and the places where functions change their behaviour.
inline std::vector<Exact> edge_values(const Format& format) {
  const Exact tiny = format.denorm_min();
  const Exact least = format.min();
  const Exact most = format.max();
  const Exact epsilon = format.epsilon();
  const std::vector<Exact> groups[] = {
      {0, tiny, 3 * tiny, 0.73L * least, least, 1.7L * least, std::sqrt(least) / 3, epsilon / 3},
      {0.25L, 0.5L, 0.6L, 0.8L, 1 - epsilon / 2, 1, 1 + epsilon, 1.5L, exact_pi / 2, 2, 2.5L, 3, exact_pi, 9.35L,
       35.5L},
      {std::log(most) - 0.5L, std::log(most) + 0.5L, -std::log(tiny) - 3, 1.9L * std::log(most), 128, 171.5L},
      {0.5L / epsilon + 0.5L, 1 / epsilon + 1, 2 / epsilon, 3 * std::sqrt(most), most / 3, most, INFINITY}};
  std::vector<Exact> values{NAN};
  for (const std::vector<Exact>& group : groups)
    for (const Exact value : group) values.insert(values.end(), {format.round(value), format.round(-value)});
  return values;
}

/// Draws values of every magnitude, with more of them near 1, among the subnormals and where exponentials overflow.
class RandomReals {
public:
  explicit RandomReals(const Format& format) : format_(format) {}

  Exact operator()() { return format_.round(unrounded()); }

  int between(int low, int high) { return std::uniform_int_distribution(low, high)(random_); }

  /// How many a test should draw. A longer sweep sets PROPERTY_CASES.
  static size_t count() {
    const char* setting = std::getenv("PROPERTY_CASES");
    return setting ? std::stoul(setting) : 3000;
  }

private:
  Exact unrounded() {
    const int lowest = format_.min_exponent - format_.digits;
    const Exact fraction = std::uniform_real_distribution<Exact>(-1, 1)(random_);
    switch (between(0, 4)) {
    case 0: return std::ldexp(fraction, between(lowest, format_.max_exponent));
    case 1: return std::ldexp(fraction, between(lowest, format_.min_exponent + 4));
    case 2: return fraction * lowest;
    case 3: return std::ldexp(fraction, between(-8, 8));
    default:
      const Exact centre = between(-4, 4) / 2.0L;
      return centre + std::ldexp(fraction, between(-format_.digits, 0));
    }
  }

  Format format_;
  std::mt19937_64 random_{1}; // NOLINT(bugprone-random-generator-seed): the same values in every run
};

/// Whether two values have the same bits, or are both NaN.
inline bool is_same_real(Exact a, Exact b) {
  return std::isnan(a) ? std::isnan(b) : a == b && std::signbit(a) == std::signbit(b);
}

/// Counts the wrong results of one function, and keeps some of them for the message.
struct Mistakes {
  /// `format` is printf's, with doubles for the reals.
  template <class... Values> void add(const char* format, Values... values) {
    if (!std::has_single_bit(++count)) return;
    char text[320];
    std::snprintf(text, sizeof text, format, std::conditional_t<std::is_integral_v<Values>, Values, double>(values)...);
    examples += std::string("\n") + text;
  }

  size_t count = 0;
  std::string examples;
};
