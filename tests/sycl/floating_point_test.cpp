// What docs/floating-point.md promises, apart from the accuracy of the math functions and the compiler's flags.
#include "support/reals.hpp"

#include <cfenv>
#include <complex>
#include <span>
#include <xmmintrin.h>

using sycl::ext::oneapi::bfloat16;

namespace {

/// All that a thread's floating-point environment holds.
std::array<unsigned, 3> float_environment() {
  std::fenv_t environment;
  std::fegetenv(&environment);
  return {environment.__mxcsr, environment.__control_word, environment.__status_word & 0x3fU};
}

constexpr float nearly_one = 1 + 0x1p-13F; // its square is 1 + 2^-12, and 2^-26 that only a fused operation sees
constexpr float rounded_square = 1 + 0x1p-12F;

bool has_fma() { return sycl::device().get_backend() != sycl::backend::cpu || __builtin_cpu_supports("fma"); }

float across_statements(float a, float c) {
  const float product = a * a;
  return product - c;
}

float under_standard_pragma(float a, float c) {
#pragma STDC FP_CONTRACT OFF
  return a * a - c;
}

template <class T> T under_clang_pragma(T a, T c) {
#pragma clang fp contract(off)
  const T product = a * a;
  return product - c;
}

float within_expressions_only(float a, float c) {
#pragma STDC FP_CONTRACT ON
  const float product = a * a;
  return product - c;
}

#pragma float_control(push)
#pragma STDC FP_CONTRACT OFF
struct UnderFilePragma {
  UnderFilePragma(float a, float c) : product(a * a), difference(product - c) {}
  static float member(float a, float c) {
    const auto square = [](auto x) { return x * x; };
    return square(a) - c;
  }

  float product;
  float difference;
};
#pragma float_control(pop)

template <class T> double relative_error(T sum, double wanted) { return std::fabs(sum / wanted - 1); }

} // namespace

TEST_CASE("kernels ignore the host's rounding mode, flush-to-zero and traps, and leave them as they were") {
  sycl::queue queue;
  constexpr size_t count = 1 << 16; // enough for all threads
  Shared<float> in(queue, 4);
  std::ranges::copy(std::array{1.0F, 3e-8F, 1e-32F, 0.0F}, in.begin());
  using Results = std::array<float, 8>;
  Shared<Results> out(queue, count);
  const auto run = [&](size_t items) {
    queue.parallel_for(items, [x = in.data(), out = out.data()](size_t i) {
      out[i] = {x[0] + x[1],
                x[1] * x[2],
                x[0] / x[3],
                x[1] * x[2] / x[1],
                sycl::exp(x[0] / 128),
                sycl::lgamma(x[0] + 2.5F),
                sycl::pow(x[1], -100 * x[0]),
                sycl::isnan(sycl::sqrt(-x[0])) ? 1.0F : 0.0F};
    });
    queue.wait();
  };

  // The kernel is also compiled in this environment.
  constexpr unsigned flush_to_zero = 0x8040;
  std::fenv_t original;
  std::fegetenv(&original);
  std::feclearexcept(FE_ALL_EXCEPT);
  std::fesetround(FE_UPWARD);
  _mm_setcsr(_mm_getcsr() | flush_to_zero | _MM_EXCEPT_INEXACT);
  feenableexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW);
  const auto before = float_environment();
  run(count);
  run(1);
  const auto after = float_environment();
  std::fesetenv(&original);
  CHECK(after == before);

  const std::vector<Results> found(out.begin(), out.end());
  std::feclearexcept(FE_ALL_EXCEPT);
  run(1);
  CHECK(std::fetestexcept(FE_DIVBYZERO | FE_INVALID | FE_OVERFLOW | FE_UNDERFLOW) == 0);
  CHECK(out[0][0] == 1);
  CHECK(out[0][1] == in[1] * in[2]);
  CHECK(out[0][2] == INFINITY);
  CHECK_EACH(found, i, out[0]);
}

TEST_CASE("equal inputs give equal results at each place, in each kind of launch and in each variant") {
  sycl::queue queue;
  const auto formula = [](float x, size_t steps) {
    float sum = x * 1.7F;
    for (size_t step = 0; step < steps; ++step) sum += 0.3F; // a variant that knows `steps` has no loop
    const float product = sycl::sin(x) * sycl::rsqrt(x);
    return sum + (product + sycl::pow(x, 0.3F)) + sycl::tan(static_cast<float>(steps));
  };
  constexpr size_t values = 61;
  constexpr size_t most = 1 << 18;
  Shared<float> in(queue, most);
  for (size_t i = 0; i < most; ++i) in[i] = 1.1F * static_cast<float>(1 + i % values);
  Shared<float> out(queue, most);
  Shared<size_t> steps(queue, 1, 4);
  const auto item = [=, in = in.data(), out = out.data()](size_t i, size_t n) { out[i] = formula(in[i], n); };

  queue.single_task([=, n = steps.data()] {
    for (size_t i = 0; i < values; ++i) item(i, *n);
  });
  queue.wait();
  const std::vector<float> wanted(out.begin(), out.begin() + values);
  for (const size_t count : {size_t{1003}, most}) {
    queue.parallel_for(count, [=, n = steps.data()](size_t i) { item(i, *n); }).wait();
    CHECK_EACH(std::span(out.data(), count), i, wanted[i % values]);
  }
  queue.parallel_for(sycl::nd_range<1>(most, 4),
                     [=](sycl::nd_item<1> own) { item(own.get_global_id(0), own.get_local_range(0)); });
  queue.wait();
  CHECK_EACH(out, i, wanted[i % values]);
}

TEST_CASE("1 / sqrt(x) is a root and a division") {
  sycl::queue queue;
  Shared<float> out(queue, 1003);
  queue.parallel_for(out.size(), [out = out.data()](size_t i) { out[i] = 1 / std::sqrt(static_cast<float>(i)); })
      .wait();
  CHECK_EACH(out, i, 1 / std::sqrt(static_cast<float>(i)));
}

TEST_CASE("products and sums are fused, except under a pragma") {
  // Each function has an argument of its own, so that no two share a product.
  std::array<float, 7> a{};
  a.fill(nearly_one);
  const auto results = on_device(
      [](std::array<float, 7> a, float c) {
        return std::array{a[0] * a[0] - c,
                          across_statements(a[1], c),
                          under_standard_pragma(a[2], c),
                          under_clang_pragma(a[3], c),
                          within_expressions_only(a[4], c),
                          UnderFilePragma(a[5], c).difference,
                          UnderFilePragma::member(a[6], c)};
      },
      a, rounded_square);
  CHECK_EACH(results, i, i < 2 && has_fma() ? 0x1p-26F : 0);
}

TEST_CASE("long sums of floats keep their accuracy") {
  sycl::queue queue;
  constexpr size_t count = 1 << 25;
  constexpr double wanted = count * double{0.1F};
  constexpr double allowed = 2e-5;
  Shared<float> sums(queue, 2);
  const auto into_first = [&] {
    return sycl::reduction(sums.data(), sycl::plus<>(), sycl::property::reduction::initialize_to_identity());
  };

  queue.parallel_for(count, into_first(), [](size_t, auto& sum) { sum += 0.1F; }).wait();
  CHECK(relative_error(sums[0], wanted) < allowed);

  queue.parallel_for(sycl::range(8, count / 8), into_first(), [](sycl::id<2>, auto& sum) { sum += 0.1F; }).wait();
  CHECK(relative_error(sums[0], wanted) < allowed);

  // Few work-items with many values each, and then many groups.
  for (const sycl::nd_range<1> space : {sycl::nd_range<1>(32, 16), sycl::nd_range<1>(1 << 16, 1)}) {
    queue.parallel_for(space, into_first(), [](sycl::nd_item<1> item, auto& sum) {
      for (size_t i = item.get_global_id(0); i < count / 8; i += item.get_global_range(0)) sum += 0.1F;
    });
    queue.wait();
    CHECK(relative_error(sums[0], wanted / 8) < allowed);
  }

  sums[0] = 0;
  queue.parallel_for(count / 4, sycl::reduction(sycl::span<float, 2>(sums.data(), 2), sycl::plus<>()),
                     [](size_t i, auto& each) { each[i / 64 % 2] += 0.1F; });
  queue.wait();
  CHECK(relative_error(sums[1], wanted / 8) < allowed);

  Shared<std::complex<float>> complex(queue, 1);
  queue.parallel_for(count / 4, sycl::reduction(complex.data(), [](auto a, auto b) { return a + b; }),
                     [](size_t, auto& sum) { sum.combine({0, 0.1F}); });
  queue.wait();
  CHECK(relative_error(complex[0].imag(), wanted / 4) < allowed);

  Shared<float> terms(queue, count / 32, 0.1F);
  queue.parallel_for(sycl::nd_range<1>(16, 16), [terms = terms.data(), sum = sums.data()](sycl::nd_item<1> item) {
    const float total = sycl::joint_reduce(item.get_group(), terms, terms + count / 32, sycl::plus<>());
    if (item.get_group().leader()) *sum = total;
  });
  queue.wait();
  CHECK(relative_error(sums[0], wanted / 32) < allowed);
}

TEST_CASE_TEMPLATE("a sum of 16-bit reals is rounded only at its end", T, sycl::half, bfloat16) {
  skip_without_type<T>();
  sycl::queue queue;
  constexpr size_t count = 1 << 19;
  constexpr T term = 0.1F;
  Shared<T> sum(queue, 1, 0);
  queue.parallel_for(count, sycl::reduction(sum.data(), sycl::plus<T>()), [=](size_t, auto& total) { total += term; });
  queue.wait();
  CHECK(float(sum[0]) == count * float(term));
}

TEST_CASE("atomic sums of floats keep subnormals and the signs of zeros") {
  sycl::queue queue;
  constexpr float tiny = 0x1p-140F;
  constexpr std::array<std::array<float, 2>, 6> terms{
      {{tiny, tiny}, {tiny, 0}, {0x1.8p-126F, -0x1p-126F}, {-0.0F, 0}, {-0.0F, -0.0F}, {tiny, 1}}};
  Shared<std::array<float, 2>> cells(queue, terms.size());
  std::ranges::copy(terms, cells.begin());
  queue.parallel_for(terms.size(), [cells = cells.data()](size_t i) {
    using Atomic = sycl::atomic_ref<float, sycl::memory_order::relaxed, sycl::memory_scope::device>;
    cells[i][1] = Atomic(cells[i][0]).fetch_add(cells[i][1]);
  });
  queue.wait();
  for (size_t i = 0; i < terms.size(); ++i) {
    CHECK(is_same_real(cells[i][0], terms[i][0] + terms[i][1]));
    CHECK(is_same_real(cells[i][1], terms[i][0]));
  }
}

TEST_CASE("a vec converts to and from bfloat16 in every rounding mode") {
  using enum sycl::rounding_mode;
  const auto narrowed = [](auto x) {
    const sycl::vec<decltype(x), 1> from(x);
    return std::array<float, 4>{from.template convert<bfloat16>()[0], from.template convert<bfloat16, rtz>()[0],
                                from.template convert<bfloat16, rtp>()[0], from.template convert<bfloat16, rtn>()[0]};
  };
  CHECK(on_device(narrowed, 0x1.018p-2F) == std::array{0x1.02p-2F, 0x1p-2F, 0x1.02p-2F, 0x1p-2F});
  if (sycl::device().has(sycl::aspect::fp16))
    CHECK(on_device(narrowed, sycl::half(-0x1.018p-2F)) == std::array{-0x1.02p-2F, -0x1p-2F, -0x1p-2F, -0x1.02p-2F});
  CHECK(on_device(narrowed, 259) == std::array{260.0F, 258.0F, 260.0F, 258.0F});
  const auto whole = [](bfloat16 x) {
    const sycl::vec<bfloat16, 1> from(x);
    return std::array{from.convert<int, rte>()[0], from.convert<int, rtz>()[0], from.convert<int, rtn>()[0]};
  };
  CHECK(on_device(whole, bfloat16(-2.75F)) == std::array{-3, -2, -3});
}

TEST_CASE("numeric_limits knows bfloat16, and its fma rounds once") {
  using limits = std::numeric_limits<bfloat16>;
  const auto bits_of = [](bfloat16 x) { return sycl::bit_cast<uint16_t>(x); };
  static_assert(limits::is_specialized && limits::has_infinity && limits::digits == 8 && limits::max_exponent == 128);
  CHECK(bits_of(limits::denorm_min()) == 1);
  CHECK(bits_of(limits::min()) == 0x80);
  CHECK(bits_of(limits::max()) + 1 == bits_of(limits::infinity()));
  CHECK(bits_of(1 + limits::epsilon()) == bits_of(1) + 1);
  CHECK(float(limits::lowest()) == -float(limits::max()));
  CHECK(std::isinf(float(limits::infinity())));
  CHECK(std::isnan(float(limits::quiet_NaN())));
  CHECK(std::isnan(float(limits::signaling_NaN())));

  // The product lies halfway between two values, and the sum in a float would lose the addend.
  const auto fma = [](bfloat16 a, bfloat16 b, bfloat16 c) { return sycl::ext::oneapi::experimental::fma(a, b, c); };
  CHECK(float(on_device(fma, bfloat16(17), bfloat16(17), bfloat16(0x1p-30F))) == 290);
}
