// The functions of <complex>, at edge values and at random ones of all magnitudes, against the host's long double.
#include "support/reals.hpp"

#include <complex>

namespace {

using ExactComplex = std::complex<Exact>;

template <class T> struct Arguments {
  std::complex<T> z;
  std::complex<T> w;
};

std::vector<Arguments<Exact>> all_arguments(const Format& format) {
  const std::vector<Exact> edges = edge_values(format);
  RandomReals random(format);
  const auto any_edge = [&] { return edges[random.between(0, static_cast<int>(edges.size()) - 1)]; };
  std::vector<Arguments<Exact>> all;
  for (const Exact x : edges)
    for (const Exact y : edges) all.push_back({{x, y}, {any_edge(), any_edge()}});
  for (size_t i = RandomReals::count(); i > 0; --i) all.push_back({{random(), random()}, {random(), random()}});
  return all;
}

struct Outcome {
  const Format& format;
  ExactComplex z;
  ExactComplex w;
  ExactComplex found;
  ExactComplex wanted;

  bool is_close(Exact a, Exact b, Exact scale = 0) const { return format.error_in_ulps(a, b, scale) <= 16; }
};

bool is_finite(ExactComplex z) { return std::isfinite(z.real()) && std::isfinite(z.imag()); }
bool is_infinite(ExactComplex z) { return std::isinf(z.real()) || std::isinf(z.imag()); }

/// Each part has to be accurate by itself. The C standard leaves signs open where the argument has a NaN.
bool has_right_parts(const Outcome& o, bool any_sign) {
  any_sign |= std::isunordered(o.z.real(), o.z.imag());
  const auto is_right = [&](Exact a, Exact b) { return o.is_close(any_sign ? std::copysign(a, b) : a, b); };
  return is_right(o.found.real(), o.wanted.real()) && is_right(o.found.imag(), o.wanted.imag());
}

bool by_parts(const Outcome& o) { return has_right_parts(o, false); }

// An infinite angle leaves signs open too.
bool as_trigonometric(const Outcome& o) { return has_right_parts(o, std::isinf(o.z.real())); }
bool as_hyperbolic(const Outcome& o) { return has_right_parts(o, std::isinf(o.z.imag())); }

/// The error of each part is measured against the length of the result, times `growth`. As in Annex G of the C
/// standard, a number with one infinite part is infinite whatever its other part is.
bool is_near(const Outcome& o, Exact growth) {
  if (is_infinite({o.format.round(o.wanted.real()), o.format.round(o.wanted.imag())})) return is_infinite(o.found);
  if (!is_finite(o.wanted)) return !is_finite(o.found);
  const Exact scale = growth * std::max(std::abs(o.wanted), o.format.min());
  return o.is_close(o.found.real(), o.wanted.real(), scale) && o.is_close(o.found.imag(), o.wanted.imag(), scale);
}

bool by_length(const Outcome& o) { return is_near(o, 1); }

bool as_quotient(const Outcome& o) {
  if (!is_finite(o.z) || !is_finite(o.w) || o.w == 0.0L) return by_length(o);
  // Where two products nearly cancel, the reference itself is only as good as they are.
  const auto scale = [&](Exact product) { return std::max(std::fabs(product) / std::norm(o.w) / 256, o.format.min()); };
  return o.is_close(o.found.real(), o.wanted.real(), scale(o.z.real() * o.w.real())) &&
         o.is_close(o.found.imag(), o.wanted.imag(), scale(o.z.imag() * o.w.real()));
}

/// A power is exp(w log z), so its error grows with that product.
bool as_power(const Outcome& o) {
  if (o.w == 0.0L) return o.found == 1.0L;
  const Exact growth = o.z == 0.0L ? 1 : 1 + std::abs(o.w * std::log(o.z));
  const bool is_well_conditioned = growth < 1000 && is_finite(o.w);
  return !is_well_conditioned || is_near(o, growth);
}

/// What the results of one function must be.
struct Expectation {
  const char* name;
  ExactComplex (*reference)(ExactComplex z, ExactComplex w);
  bool (*is_right)(const Outcome&);
};

template <class Function> struct Row {
  Row(const char* name, Function function, bool (*is_right)(const Outcome&)) : expectation{name, function, is_right} {}

  Expectation expectation;
};

void check_results(std::initializer_list<const Expectation*> rows, const Format& format,
                   const std::vector<Arguments<Exact>>& arguments, const std::vector<ExactComplex>& results) {
  size_t next = 0;
  for (const Expectation* row : rows) {
    Mistakes mistakes;
    for (const auto [z, w] : arguments)
      if (const Outcome o{format, z, w, results[next++], row->reference(z, w)}; !row->is_right(o))
        mistakes.add("z (%a, %a), w (%a, %a): (%a, %a), wanted (%a, %a)", z.real(), z.imag(), w.real(), w.imag(),
                     o.found.real(), o.found.imag(), o.wanted.real(), o.wanted.imag());
    CHECK_MESSAGE(mistakes.count == 0, (row->name + mistakes.examples));
  }
}

template <class T, class... Functions> void check_rows(const Row<Functions>&... rows) {
  sycl::queue queue;
  const std::vector<Arguments<Exact>> arguments = all_arguments(format_of<T>);
  const size_t count = arguments.size();
  Shared<Arguments<T>> inputs(queue, count);
  for (size_t i = 0; i < count; ++i) inputs[i] = {std::complex<T>(arguments[i].z), std::complex<T>(arguments[i].w)};
  Shared<std::complex<T>> results(queue, count * sizeof...(rows));
  queue.parallel_for(count, [count, in = inputs.data(), out = results.data()](size_t i) {
    size_t row = 0;
    ((out[row++ * count + i] = Functions()(in[i].z, in[i].w)), ...);
  });
  queue.wait();
  check_results({&rows.expectation...}, format_of<T>, arguments, {results.begin(), results.end()});
}

} // namespace

#define ROW(call, is_right)                                                                                            \
  Row(#call, []<class Complex>(Complex z, [[maybe_unused]] Complex w) -> Complex { return call; }, is_right)

TEST_CASE_TEMPLATE("the edges of complex arithmetic, roots and logarithms", T, float, double) {
  check_rows<T>(ROW((z * w), by_length), ROW(z / w, as_quotient), ROW(std::pow(z, w), as_power),
                ROW(std::abs(z), by_parts), ROW(std::arg(z), by_parts), ROW(std::proj(z), by_parts),
                ROW(std::sqrt(z), by_parts), ROW(std::log(z), by_parts), ROW(std::log10(z), by_parts));
}

TEST_CASE_TEMPLATE("the edges of complex exponential, trigonometric and hyperbolic functions", T, float, double) {
  check_rows<T>(ROW(std::exp(z), as_hyperbolic), ROW(std::sinh(z), as_hyperbolic), ROW(std::cosh(z), as_hyperbolic),
                ROW(std::tanh(z), as_hyperbolic), ROW(std::sin(z), as_trigonometric),
                ROW(std::cos(z), as_trigonometric), ROW(std::tan(z), as_trigonometric));
}

TEST_CASE_TEMPLATE("the edges of the inverse complex functions", T, float, double) {
  check_rows<T>(ROW(std::asin(z), by_parts), ROW(std::acos(z), by_parts), ROW(std::atan(z), by_parts),
                ROW(std::asinh(z), by_parts), ROW(std::acosh(z), by_parts), ROW(std::atanh(z), by_parts));
}
