#include "support/testing.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <numeric>
#include <optional>
#include <random>
#include <string_view>
#include <tuple>
#include <variant>

TEST_CASE("<algorithm>, <array> and <numeric> in a kernel") {
  const auto function = [](unsigned seed) {
    std::array<unsigned, 50> values{};
    std::generate(values.begin(), values.end(), [&] { return (seed = seed * 1664525 + 1013904223) >> 20; });
    std::array<unsigned, 50> copy = values;
    std::make_heap(values.begin(), values.end());
    std::sort_heap(values.begin(), values.end());
    std::reverse(copy.begin(), copy.end());
    std::rotate(copy.begin(), copy.begin() + seed % 50, copy.end());
    std::nth_element(copy.begin(), copy.begin() + 25, copy.end());
    const auto rank = std::lower_bound(values.begin(), values.end(), 2000U) - values.begin();
    return std::accumulate(values.begin(), values.begin() + rank, copy[25]) + (copy == values) + values.at(seed % 50);
  };
  CHECK(is_as_on_host(function, 7U));
}

TEST_CASE("<optional>, <tuple>, <variant> and <string_view> in a kernel") {
  const auto function = [](int n) {
    using Value = std::variant<int, float, std::tuple<char, long>>;
    const Value a = n > 2 ? Value(std::tuple('x', 40L + n)) : Value(n);
    const Value b = n % 2 ? Value(1.5F) : Value(2);
    const auto size = [](const auto& x) -> double {
      if constexpr (std::is_arithmetic_v<std::decay_t<decltype(x)>>)
        return x;
      else
        return std::get<1>(x);
    };
    const std::optional<double> product =
        std::visit([&](const auto& x, const auto& y) { return size(x) * size(y); }, a, b);
    const std::string_view text = n > 0 ? "on the device" : "";
    return product.value_or(0) + std::get<float>(b) + static_cast<double>(text.find('d'));
  };
  CHECK(is_as_on_host(function, 3));
}

TEST_CASE("<random> in a kernel, with its long double") {
  const auto draw = [](unsigned seed) {
    std::mt19937 twister(seed);
    std::minstd_rand linear(seed);
    std::mt19937_64 wide(seed);
    return std::uniform_real_distribution<double>(0, 1)(twister) + std::uniform_real_distribution<float>(0, 1)(linear) +
           std::normal_distribution<double>(5, 2)(wide) + std::uniform_int_distribution<int>(1, 6)(wide) +
           std::exponential_distribution<double>(2)(linear) + std::bernoulli_distribution(0.5)(twister);
  };
  CHECK(on_device(draw, 42U) == doctest::Approx(draw(42)).epsilon(1e-6));
}

TEST_CASE_TEMPLATE("<complex> in a kernel", T, float, double) {
  using Complex = std::complex<T>;
  const auto functions = [](Complex z) {
    const Complex w(0.5, -1.25);
    return std::array{z * w,          z / w,         Complex(std::abs(z), std::arg(z)),
                      std::exp(z),    std::log(z),   std::sqrt(z),
                      std::pow(z, w), std::sin(z),   std::cos(z),
                      std::tan(z),    std::sinh(z),  std::cosh(z),
                      std::tanh(z),   std::asin(z),  std::acos(z),
                      std::atan(z),   std::asinh(z), std::acosh(z),
                      std::atanh(z),  std::proj(z)};
  };
  for (const Complex z : {Complex(0.3, 0.9), Complex(-2, 1.5), Complex(-0.5, -3), Complex(4, -0.01)}) {
    const auto expected = functions(z);
    const auto found = on_device(functions, z);
    for (size_t i = 0; i < expected.size(); ++i) {
      INFO("function ", i, " of ", z);
      CHECK(std::abs(found[i] - expected[i]) <= 16 * std::numeric_limits<T>::epsilon() * std::abs(expected[i]));
    }
  }
  const T infinity = std::numeric_limits<T>::infinity();
  CHECK(std::isinf(
      on_device([](Complex a, Complex b) { return a * b; }, Complex(infinity, infinity), Complex(0, 1)).real()));
  CHECK(on_device([](Complex a, Complex b) { return a / b; }, Complex(1, 1), Complex(infinity, infinity)) ==
        Complex(0, 0));
}

TEST_CASE("<cmath> in a kernel") {
  const auto all = [](double x) {
    int exponent = 0;
    double whole = 0;
    const double fraction = std::frexp(x, &exponent) + std::modf(x, &whole);
    return fraction + exponent + whole + std::sin(x) + std::pow(x, 3) + std::hypot(x, 2.0) + std::fmod(x, 0.7) +
           std::scalbn(x, 3) + static_cast<double>(std::lround(x)) + std::erf(static_cast<float>(x)) +
           std::nextafter(x, 0.0) + std::abs(-exponent);
  };
  CHECK(on_device(all, 5.25) == doctest::Approx(all(5.25)).epsilon(1e-7));
}

TEST_CASE("a throw inside the library is a reported stop") {
  sycl::queue queue;
  Shared<int> cell(queue, 1, 3);
  int* p = cell.data();
  const auto past = FAILURE("kernel-trap", kernel, queue.single_task([=] { *p = std::array{1, 2, 3}.at(*p); }).wait());
  CHECK(past.message == "a work-item threw std::out_of_range");
  CHECK(past.fact("place").find("standard_library_test.cpp:" + std::to_string(past.line)) != std::string::npos);

  const auto empty = FAILURE("kernel-trap", kernel,
                             queue.single_task([=] { *p = (*p == 3 ? std::nullopt : std::optional(1)).value(); })
                                 .wait()); // NOLINT(bugprone-unchecked-optional-access)
  CHECK(empty.message == "a work-item threw std::bad_optional_access");

  using Either = std::variant<int, float>;
  const auto other = FAILURE("kernel-trap", kernel,
                             queue.single_task([=] { *p = std::get<int>(*p == 3 ? Either(1.0F) : Either(1)); }).wait());
  CHECK(other.message == "a work-item threw std::bad_variant_access");
  CHECK(cell[0] == 3);
}
