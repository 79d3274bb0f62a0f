"""The aspects that a kernel needs come from the types in its source."""

import re

import pytest

FP64, ATOMIC64 = 7, 8

SOURCE = """
struct Pair { float x, y; };
Pair turn(Pair p) { return {-p.y, p.x}; }
float tenth(float x) {
  return x * 0.1;
}
template <class T> using Atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>;
void f(sycl::queue q, Pair* p, float* x, long* n) {
  q.single_task<class Packed>([=] { *p = turn(*p); float half = 0.5; *x = half * sizeof(*x * 1.0); });
  q.single_task<class Guarded>([=] { if (!candor::is_device()) *x = tenth(*x); Atomic<float>(*x) += 1; });
  q.parallel_for<class Sum>(9, sycl::reduction(x, sycl::plus<>()), [](auto, auto& sum) { sum += sycl::sinpi(1.F); });
  q.single_task<class Literal>([=] { *x = tenth(*x); });
  q.single_task<class Wide>([=] { ++Atomic<long>(*n); });
}
"""


def test_each_is_found_with_the_line_that_needs_it(shop):
    shop.compile("-c", shop.write("a.cpp", SOURCE))
    ((_, kernels),) = shop.images_in("a.o")
    uses = {facts["name"]: [tuple(use.values()) for use in facts["used_aspects"]] for facts in kernels}
    assert uses == {
        "Packed": [],
        "Guarded": [],
        "Sum": [],
        "Literal": [(FP64, "a.cpp", 7)],
        "Wide": [(ATOMIC64, "a.cpp", 15)],
    }


ATTRIBUTES = """
SYCL_EXTERNAL [[sycl::device_has(sycl::aspect::fp64)]] float elsewhere(float);
template <sycl::aspect A> [[sycl::device_has(A)]] void needs() {}
namespace lib { SYCL_EXTERNAL float unlisted(float x) [[sycl::device_has()]] { return x * 0.1; } }
[[sycl::reqd_work_group_size(8)]] void helper() {}
void f(sycl::queue q, float* x) {
  q.single_task<class Declared>([=] { *x = elsewhere(*x); });
  q.single_task<class Dependent>([=] { needs<sycl::aspect::atomic64>(); });
  q.single_task<class Short>([=]() [[sycl::device_has(sycl::aspect::atomic64)]] { *x *= 0.1 * *x; });
  q.single_task<class Calls>([=] { helper(); });
}
"""


def test_attributes_on_functions_count_or_are_warned_of(shop):
    result = shop.attempt(shop.compiler, "-c", shop.write("a.cpp", ATTRIBUTES))
    assert sorted(re.findall(r"a.cpp:(\d+):\d+: warning: (.*)", result.stderr)) == [
        ("11", "this needs the aspect fp64, which the 'sycl::device_has' of 'operator()' does not list"),
        ("12", "'sycl::reqd_work_group_size' on 'helper' has no effect in this call; put it on the kernel itself"),
        ("6", "this needs the aspect fp64, which the 'sycl::device_has' of 'unlisted' does not list"),
    ]
    assert shop.compile("-w", "-fsyntax-only", "a.cpp") == ""
    ((_, kernels),) = shop.images_in("a.o")
    uses = {facts["name"]: [(use["aspect"], use["line"]) for use in facts["used_aspects"]] for facts in kernels}
    assert uses == {"Declared": [(FP64, 9)], "Dependent": [(ATOMIC64, 10)], "Short": [(FP64, 11)], "Calls": []}


def test_a_value_that_is_no_aspect_is_an_error(shop):
    result = shop.attempt(shop.compiler, "-c", shop.write("a.cpp", "[[sycl::device_has(1000)]] void f() {}"))
    assert (result.returncode, result.stderr.count("error: 'sycl::device_has' takes values of sycl::aspect")) == (1, 1)


@pytest.mark.parametrize(("call", "place"), [("*x * 0.1", "main.cpp:7"), ("tenth(*x)", "other.cpp:3")])
def test_a_device_without_fp64_names_the_line_that_needs_it(shop, driver, call, place):
    shop.write("other.cpp", "SYCL_EXTERNAL float tenth(float x) { return x * 0.1; }")
    body = f"float* x = sycl::malloc_shared<float>(1, q);\nq.single_task([=] {{ *x = {call}; }}).wait();"
    program = shop.program(body, "other.cpp", before="SYCL_EXTERNAL float tenth(float);")
    assert shop.run(program, **driver("level_zero-stand-in")) == ""
    output = shop.run(program, STAND_IN_NO_FP64=1, **driver("level_zero-stand-in"))
    assert (
        "level_zero backend: the kernel needs the aspect fp64, which the device lacks [kernel-not-supported]" in output
    )
    assert re.search(rf"^  (needed at|at) +{place}", output, re.MULTILINE)
