"""Files that test __SYCL_DEVICE_ONLY__: what their kernels see, and how the two parses find each other's kernels."""

import json

import pytest

SIDE = """
#ifdef __SYCL_DEVICE_ONLY__
#define SIDE 1
#define ON_HOST(...)
#else
#define SIDE 0
#define ON_HOST(...) __VA_ARGS__
#endif
"""

# Each function writes one cell. The digit before a value is the side that its kernel was compiled for.
MATCHING = (
    SIDE
    + """
constexpr int mark(int value) { return SIDE * 100 + value; }

// As in a library, the kernel is a wrapper around the user's lambda.
template <class Work> void wrap(sycl::queue& q, Work work) { q.parallel_for(1, [=](size_t) { work(); }); }

inline void numbered(sycl::queue& q, int* p) {
  ON_HOST([] {}(); [] {}();)
  wrap(q, [=] { p[0] = mark(1); });
  ON_HOST([] {}();) wrap(q, [=] { p[1] = mark(2); }); wrap(q, [=] { p[2] = mark(3); });
}

template <int N> void instantiated(sycl::queue& q, int* p) { q.single_task([=] { p[N] = mark(N + 1); }); }

#define LAUNCH(n) wrap(q, [=] { p[n] = mark(n + 1); });
#define THREE LAUNCH(5) LAUNCH(6) LAUNCH(7)
void repeated(sycl::queue& q, int* p) { THREE }

void written_twice(sycl::queue& q, int* p) {
#ifdef __SYCL_DEVICE_ONLY__
  q.single_task([=] { p[8] = mark(9); });
  q.single_task([=] { p[9] = mark(10); });
#else
  q.single_task([=] { (void)p; });
  q.single_task([=] { (void)p; });
#endif
}

struct OnDevice { int* p; void operator()() const { p[10] = mark(11); } };
struct OnHost { int* p; void operator()() const {} };
class Name;
void named(sycl::queue& q, int* p) { q.single_task<Name>(std::conditional_t<SIDE, OnDevice, OnHost>{p}); }

inline void called_by_the_host_alone(sycl::queue& q, int* p) { q.single_task([=] { p[11] = mark(12); }); }

void reduced(sycl::queue& q, int* p) {
  q.parallel_for(sycl::range(1), sycl::reduction(p + 12, sycl::plus<>()), [](auto, auto& sum) { sum += mark(13); });
}

constexpr sycl::specialization_id<int> constant(0);
void specialized(sycl::queue& q, int* p) {
  q.submit([&](sycl::handler& h) {
    h.set_specialization_constant<constant>(14);
    h.single_task([=](sycl::kernel_handler k) { p[13] = mark(k.get_specialization_constant<constant>()); });
  });
}

namespace exp_ = sycl::ext::oneapi::experimental;
SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((exp_::single_task_kernel)) void free_function(int* p) { p[14] = mark(15); }

void with_host_captures(sycl::queue& q, int* p, long last) {
  q.single_task([=] { p[15] = mark(16); ON_HOST(std::printf("%ld", last);) });
}
"""
)
LAUNCHES = """int* p = sycl::malloc_shared<int>(16, q); q.fill(p, 0, 16).wait();
numbered(q, p); ON_HOST(instantiated<4>(q, p); q.wait();) instantiated<3>(q, p); q.wait(); instantiated<4>(q, p);
repeated(q, p); written_twice(q, p); named(q, p); ON_HOST(called_by_the_host_alone(q, p);) reduced(q, p);
specialized(q, p); exp_::single_task(q, exp_::kernel_function<free_function>, p); with_host_captures(q, p, 0);
q.wait(); for (int i = 0; i < 16; ++i) std::printf("%d ", p[i]);
std::printf("and %d, as %s", mark(0), sycl::get_kernel_id<Name>().get_name());"""


@pytest.mark.parametrize("flags", ["-O0 -g", "-O2 -save-temps -std=c++20"])
def test_each_launch_gets_its_own_kernel_from_the_device_parse(shop, flags):
    output = shop.run(shop.program(LAUNCHES, *flags.split(), before=MATCHING))
    assert output == "".join(f"{101 + i} " for i in range(16)) + "and 0, as Name"


def errors_of(shop, source, *flags):
    result = shop.attempt(shop.compiler, "-c", shop.write("a.cpp", SIDE + source), *flags)
    assert result.returncode == 1
    assert not (shop.folder / "a.o").exists()
    return [line for line in result.stderr.splitlines() if "error: " in line]


def test_closures_that_differ_are_errors_that_name_the_capture(shop):
    errors = errors_of(
        shop,
        """struct Grid { int* cells; ON_HOST(long size;) };
        struct Pair {
        #if SIDE
          long both;
        #else
          int a, b;
        #endif
        };
        struct Moved { ON_HOST(int pad;) int x; std::conditional_t<SIDE, int, char[0]> end; };
        struct Outer { Moved inner[2]; };
        void f(sycl::queue q, Grid grid, Pair same_bytes, Outer outer, int* a, int* b) {
          q.single_task<class Size>([=] { *grid.cells = 1; });
          q.single_task<class Offset>([=] { *a = outer.inner[0].x; });
          q.single_task<class Order>([=] { ON_HOST(*b = 0;) *a = *b; });
          q.single_task<class Missing>([=] {
        #if SIDE
            *a = 1;
        #endif
          });
          q.single_task<class Fine>([=] { *a = sizeof same_bytes + (&same_bytes != nullptr); });
        }""",
    )
    assert [error.split("error: the kernel ")[1] for error in errors] == [
        "'Size' has the capture 'grid' with a size of 16 bytes on the host, and of 8 bytes on the device",
        "'Offset' has the capture 'outer.inner.x' at an offset of 4 bytes on the host, and of 0 bytes on the device",
        "'Order' has the capture 'a' at an offset of 8 bytes on the host, and of 0 bytes on the device",
        "'Missing' captures 'a' only in the device parse, where __SYCL_DEVICE_ONLY__ and __SPIR__ are defined",
    ]
    assert [error.split(":")[1] for error in errors] == ["22", "23", "24", "25"]


def test_a_kernel_that_the_device_parse_lacks_is_an_error(shop):
    source = """template <int Width> void launch(sycl::queue q) { q.single_task([] {}); }
    void f(sycl::queue q) { launch<SIDE ? 32 : 1>(q); }"""
    (error,) = errors_of(shop, source)
    assert error.startswith("a.cpp:11:")
    assert "the kernel 'launch<1>' does not exist when __SYCL_DEVICE_ONLY__ is defined" in error


def test_with_deferred_errors_its_launch_throws(shop):
    program = shop.program("ON_HOST(q.single_task([] {});)", "-fcandor-defer-errors", before=SIDE)
    assert json.loads(shop.run(program).splitlines()[0])["code"] == "not-compiled"


@pytest.mark.parametrize("mode", ["-c", "-fsyntax-only"])
def test_the_rules_for_kernels_apply_to_the_device_parse(shop, mode):
    source = """int counter;
    void f(sycl::queue q) { q.single_task([] {
      ON_HOST(throw 1;)
    #if SIDE
      ++counter;
    #endif
    }); }"""
    rule, summary = errors_of(shop, source, mode, "-Wno-unused-command-line-argument")
    assert rule.startswith("a.cpp:15:")
    assert "a kernel cannot use 'counter'" in rule
    assert "the device parse has failed" in summary


def test_a_copy_constructor_of_the_host_runs_there(shop):
    before = (
        SIDE
        + """int copies;
    struct Handle { int* p; Handle(int* p) : p(p) {} ON_HOST(Handle(const Handle& h) : p(h.p + 1) { ++copies; }) };"""
    )
    body = """int* p = sycl::malloc_shared<int>(16, q); Handle h(p);
    q.single_task([=] { Handle own = h; *own.p = 7; }).wait(); std::printf("%d %d", copies > 0, p[copies]);"""
    assert shop.run(shop.program(body, before=before)) == "1 7"


def test_what_device_code_for_dpcpp_expects(shop):
    before = """#if defined(__SYCL_DEVICE_ONLY__) && defined(__SPIR__)
    #define CONSTANT __attribute__((opencl_constant))
    #define LANES [[intel::reqd_sub_group_size(8)]]
    #else
    #define CONSTANT
    #define LANES
    #endif"""
    body = """q.parallel_for(sycl::nd_range<1>(32, 32), [](sycl::nd_item<1> it) LANES {
      static const CONSTANT char format[] = "%d lanes";
      const int lanes = it.get_sub_group().get_max_local_range()[0];
      if (it.get_global_id(0) == 0) sycl::ext::oneapi::experimental::printf(format, lanes); }).wait();"""
    assert shop.run(shop.program(body, "-Werror", before=before)) == "8 lanes"
    assert shop.run(shop.program(body, "-U__SPIR__", before=before), ONEAPI_DEVICE_SELECTOR="cpu:*") == "16 lanes"


def test_a_macro_under_xarch_device_is_the_device_parses(shop):
    before = "#ifndef VALUE\n#define VALUE 1\n#endif"
    body = """int* p = sycl::malloc_shared<int>(1, q);
    q.single_task([=] { *p = VALUE; }).wait(); std::printf("%d %d", *p, VALUE);"""
    assert shop.run(shop.program(body, "-Xarch_device", "-DVALUE=2", before=before)) == "2 1"


def test_a_function_may_be_external_in_the_device_parse_alone(shop):
    shop.write("device.hpp", "SYCL_EXTERNAL int only() { return 20; }", prelude="")
    shop.write("only.cpp", '#ifdef __SYCL_DEVICE_ONLY__\n#include "device.hpp"\n#endif')
    shop.write("both.cpp", SIDE + "SYCL_EXTERNAL int both() { return SIDE + 2; }")
    shop.compile("-c", "only.cpp", "both.cpp")
    shop.run("ar", "rcs", "libparts.a", "only.o", "both.o")
    body = """int* p = sycl::malloc_shared<int>(1, q);
    q.single_task([=] { *p = only() + both(); }).wait(); std::printf("%d %d", *p, both());"""
    program = shop.program(body, "libparts.a", before="SYCL_EXTERNAL int only(); SYCL_EXTERNAL int both();")
    assert shop.run(program) == "23 2"


def test_a_kernel_that_is_empty_on_the_host_runs_on_the_device(shop):
    before = """#if defined(__SYCL_DEVICE_ONLY__) && defined(__SPIR__)
    constexpr bool skips = false;
    #else
    constexpr bool skips = true;
    #endif"""
    body = """int* p = sycl::malloc_shared<int>(2, q); p[0] = p[1] = 0;
    q.single_task([=] { if constexpr (skips) return; p[0] = 1; });
    q.single_task([p] { if constexpr (!skips) p[1] = 2; });
    q.wait(); std::printf("%d %d", p[0], p[1]);"""
    assert shop.run(shop.program(body, "-w", before=before)) == "1 2"
