"""What lowering proves of a kernel's pointers, and what it does not claim."""

import re

import pytest

H100 = {"family": "ptx", "processor": "sm_90", "features": "+ptx81", "max_group_size": 1024}
FLAG = "sycl::atomic_ref<int, sycl::memory_order::{}, sycl::memory_scope::system>(out[n - 1])"
FENCE = "sycl::atomic_fence(sycl::memory_order::{}, sycl::memory_scope::{});"
BARRIER = "sycl::group_barrier(item.get_group());"

# Each kernel reads `in` and writes `out`, which are `n` elements long and adjacent. The launch has more work-items.
BOUNDED = {
    "guard": "if (i < n) out[i] = in[i];",
    "narrow guard": "const int k = item.get_group(0) * item.get_local_range(0) + l; if (k < n) out[k] = in[k];",
    "neighbours": "if (i == 0 || i >= n - 1) return; out[i] = in[i - 1] + in[i + 1];",
    "next": "if (i + 1 < n) out[i] = in[i + 1];",
    "clamp": "if (i < n) out[i] = in[std::max(int(i) - 1, 0)] + in[std::min(int(i) + 1, n - 1)];",
    "periodic": "if (i < n) out[i] = in[(i + 1) % n] + in[i == 0 ? n - 1 : i - 1];",
    "grid stride": "for (size_t k = i; k < n; k += item.get_global_range(0)) out[k] = in[k];",
    "counting down": "if (i < n) for (int k = n - 1; k >= 0; --k) out[i] += in[k];",
    "checked index": "if (i < n) if (const int k = out[i]; k >= 0 && k < n) out[i] = in[k];",
    "counter": f"if (i < n) {FLAG.format('relaxed')} += in[i];",
    "group fence": f"if (i < n) out[i] = in[i]; {FENCE.format('acq_rel', 'work_group')} {BARRIER}",
}
MAY_CHANGE = {
    "gather": "if (i < n) out[i] = in[out[i]];",
    "scatter": "if (i < n) out[in[i]] = 1;",
    "acquire fence": f"{FENCE.format('acquire', 'system')} {BARRIER} if (i < n) out[i] = in[i];",
    "release fence": f"if (i < n) out[i] = in[i]; {FENCE.format('release', 'device')} {BARRIER}",
    "relaxed poll": f"while ({FLAG.format('relaxed')}.fetch_add(1) < 0) {{}} {BARRIER} if (i < n) out[i] = in[i];",
}
KERNELS = [*BOUNDED.values(), *MAY_CHANGE.values()]


@pytest.fixture(scope="module")
def program(shared_shop):
    launches = [
        f"q.parallel_for(sycl::nd_range<1>(128, 32), [n, in, out](sycl::nd_item<1> item) {{ const size_t i = "
        f"item.get_global_id(0), l = item.get_local_id(0); {kernel} }}).wait();"
        for kernel in KERNELS
    ]
    start = "int n = 100; int* all = sycl::malloc_shared<int>(3 * n, q); std::fill_n(all, 3 * n, 0);"
    start += 'int* in = all + n; int* out = in + (std::getenv("OUT_FIRST") ? -n : n);'
    return shared_shop.program("\n".join([start, *launches]), "-O1", "-w")


def test_loads_are_non_coherent_only_if_nothing_can_change_their_memory(shop, lowering, program):
    kernels = [(each["line"], image, i) for image, facts in shop.images_in(program) for i, each in enumerate(facts)]
    found = {}
    for name, (_, image, index) in zip(BOUNDED | MAY_CHANGE, sorted(kernels), strict=True):
        _, ptx = lowering.lower(image, index, H100, {"assumptions": {"no_alias": 3}})
        found[name] = bool(re.search(rb"ld\.global\.nc", ptx))
    assert found == dict.fromkeys(BOUNDED, True) | dict.fromkeys(MAY_CHANGE, False)


def test_footprints_are_exact_enough_to_tell_adjacent_arrays_apart(shop, program):
    """A footprint that is too wide would make the launch reject its first variant, and lower a second."""
    for order in {}, {"OUT_FIRST": 1}:
        assert shop.run(program, ONEAPI_DEVICE_SELECTOR="cpu:0", **order) == ""
    assert len(shop.entries()) == len(KERNELS)
