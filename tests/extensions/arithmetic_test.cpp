// `dot_acc`, and the extension's complex numbers.
#include "support/testing.hpp"

#include <sycl/ext/oneapi/experimental/complex/complex.hpp>

#include <sstream>

namespace {

namespace oneapi = sycl::ext::oneapi;
namespace ext = sycl::ext::oneapi::experimental;

TEST_CASE("dot_acc takes each operand's bytes as signed or unsigned, and wraps around") {
  // From the lowest, the signed bytes are {4, -3, 127, -128} and {-1, 2, -128, 5}.
  const auto all_four = [](uint32_t a, uint32_t b, int32_t sum) {
    const auto signed_a = static_cast<int32_t>(a);
    const auto signed_b = static_cast<int32_t>(b);
    return std::array{oneapi::dot_acc(signed_a, signed_b, sum), oneapi::dot_acc(signed_a, b, sum),
                      oneapi::dot_acc(a, signed_b, sum), oneapi::dot_acc(a, b, sum)};
  };
  const std::array expected{7 - 4 - 6 - 127 * 128 - 128 * 5, 7 + 4 * 255 - 6 + 127 * 128 - 128 * 5,
                            7 - 4 + 253 * 2 - 127 * 128 + 128 * 5, 7 + 4 * 255 + 253 * 2 + 127 * 128 + 128 * 5};
  CHECK(on_device(all_four, 0x807ffd04U, 0x058002ffU, 7) == expected);
  CHECK(all_four(0x807ffd04U, 0x058002ffU, 7) == expected);
  CHECK(on_device(all_four, 2U, 3U, INT32_MAX)[0] == INT32_MIN + 5);

  const auto of_vectors = [](sycl::vec<int8_t, 4> a, sycl::vec<uint8_t, 4> b) { return oneapi::dot_acc(a, b, 1); };
  CHECK(on_device(of_vectors, sycl::vec<int8_t, 4>(1, -2, 3, -4), sycl::vec<uint8_t, 4>(10, 200, 30, 4)) == -315);
}

TEST_CASE_TEMPLATE("complex arithmetic is exact for small integers", T, sycl::half, float, double) {
  skip_without_type<T>();
  using Complex = ext::complex<T>;
  const auto compute = [](Complex z, Complex w) {
    Complex updated = 1;
    updated += z;
    updated *= T(2);
    updated -= ext::complex<float>(0, 1);
    return std::array<Complex, 10>{z + w, z - w,   z * w,        z * w / w,    2 * z,
                                   -z,    updated, ext::conj(z), ext::norm(z), T(10) - z};
  };
  const std::array<Complex, 10> expected{
      {{4, 2}, {2, 6}, {11, -2}, {3, 4}, {6, 8}, {-3, -4}, {8, 7}, {3, -4}, {25, 0}, {7, -4}}};
  const auto found = on_device(compute, Complex(3, 4), Complex(1, -2));
  CHECK_EACH(found, i, expected[i]);
}

TEST_CASE("the complex functions agree with the host's in double precision") {
  // Each side finds its own functions by argument-dependent lookup.
  const auto compute = [](auto z) {
    using Complex = decltype(z);
    return std::array<Complex, 20>{sqrt(z),  exp(z),   log(z),  log10(z), sin(z),    cos(z),  tan(z),
                                   asin(z),  acos(z),  atan(z), sinh(z),  cosh(z),   tanh(z), asinh(z),
                                   acosh(z), atanh(z), abs(z),  arg(z),   pow(z, z), proj(z)};
  };
  const auto found = on_device(compute, ext::complex<float>(0.75F, -1.25F));
  const auto expected = compute(std::complex<double>(0.75, -1.25));
  for (size_t i = 0; i < found.size(); ++i) {
    CAPTURE(i);
    CHECK(std::abs(std::complex<double>(found[i].real(), found[i].imag()) - expected[i]) < 1e-5);
  }
}

TEST_CASE("complex numbers convert, promote and print") {
  const std::complex<double> standard = ext::complex<float>(1.5F, -2);
  CHECK(standard == std::complex<double>(1.5, -2));
  CHECK(ext::complex<sycl::half>(standard).imag() == -2);
  CHECK(std::is_same_v<decltype(ext::pow(ext::complex<float>(), 2)), ext::complex<double>>);
  CHECK(std::is_same_v<decltype(ext::pow(sycl::half(), ext::complex<float>())), ext::complex<float>>);
  CHECK(ext::arg(-1) == doctest::Approx(3.141592653589793));
  CHECK(ext::polar(2.0F, 0.5F).imag() == doctest::Approx(0.958851077));

  std::stringstream text;
  text << ext::complex<float>(1.5F, -2);
  CHECK(text.str() == "(1.5,-2)");
  ext::complex<sycl::half> parsed;
  text >> parsed;
  CHECK(parsed == ext::complex<sycl::half>(1.5F, -2));
}

} // namespace
