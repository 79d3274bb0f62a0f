"""What only the built-in CPU can run is refused at its line for every other target, and does not reach LLVM."""

import re

import pytest

TARGETS = {
    "ptx": {"family": "ptx", "processor": "sm_70", "features": "+ptx77"},
    "amdgcn": {"family": "amdgcn", "processor": "gfx90a", "sub_group_size": 64},
    "spirv": {"family": "spirv", "processor": "v1.2", "sub_group_size": 16, "argument_alignment": 8},
}

SOURCE = """#include <atomic>
#include <cstdarg>
long first(int n, ...) { va_list all; va_start(all, n); long x = va_arg(all, long); va_end(all); return x; }
void submit(sycl::queue q, long* p, __float128* quad, __int128* wide) {
  q.single_task<class quad_sum>([=] { quad[0] += quad[1]; });
  q.single_task<class wide_atomic>([=] { __atomic_fetch_add(wide, 1, __ATOMIC_RELAXED); });
  q.single_task<class rounding>([=] { __builtin_set_flt_rounds(*p); });
  q.single_task<class variadic>([=] { *p = first(1, *p); });
  q.single_task<class quad_copy>([=] { quad[0] = *p ? quad[1] : 1; });
  q.single_task<class ordered>([=] { p[1] = std::atomic_ref(*p).fetch_add(1, std::memory_order_acq_rel); });
}"""


@pytest.fixture(scope="module")
def kernels(shared_shop):
    shared_shop.compile("-std=c++20", "-mcx16", "-c", shared_shop.write("a.cpp", SOURCE))
    ((image, facts),) = shared_shop.images_in("a.o")
    return {kernel["name"]: (image, index) for index, kernel in enumerate(facts)}


def lower(lowering, kernel, family):
    return lowering.lower(*kernel, TARGETS[family] | {"max_group_size": 1024}, {})


@pytest.mark.parametrize("family", TARGETS)
def test_it_is_refused_at_its_line(lowering, kernels, family):
    for name, words, line in [
        ("quad_sum", "arithmetic on `__float128`", 7),
        ("wide_atomic", "an atomic operation on more than 64 bits", 8),
        ("rounding", "`__builtin_set_flt_rounds`", 9),
        ("variadic", "the arguments of a variadic function", 5),
    ]:
        failure = lower(lowering, kernels[name], family)[0]["failure"]
        assert failure["code"] == "illegal-in-kernel"
        assert words in failure["message"]
        assert f"a.cpp:{line}" in str(failure)
    assert "failure" not in lower(lowering, kernels["quad_copy"], family)[0]


def test_a_standard_atomic_keeps_its_order_in_ptx(lowering, kernels):
    ptx = lower(lowering, kernels["ordered"], "ptx")[1].decode()
    assert re.findall(r"^\s*(fence|atom)\.", ptx, re.MULTILINE) == ["fence", "atom", "fence"]
