"""Every kernel of the device tests becomes PTX, which NVIDIA's assembler accepts where it is installed."""

import re
import shutil

import pytest

# NVIDIA's assembler mistranslates these: a 64-bit register that is taken apart, and a store of a wider register.
FAULTY = re.compile(r"mov\.b64\s+\{|st\.\S*(8\s.*\], .*%r|16\s.*\], .*%rd?\d|32\s.*\], .*%rd)")


def lower_all(lowering):
    for image, index, facts, variant in lowering.test_kernels():
        oldest = index % 2 == 0
        target = {"family": "ptx", "processor": "sm_70" if oldest else "sm_90", "max_group_size": 1024}
        reply, ptx = lowering.lower(image, index, target | {"features": "+ptx77" if oldest else "+ptx81"}, variant)
        assert "failure" not in reply, (facts, reply)
        yield facts, ptx.decode()


@pytest.mark.extended
def test_every_kernel_is_whole_and_assembles(shop, lowering):
    all_ptx = list(lower_all(lowering))
    assert len(all_ptx) > 100
    assert any(re.search(r"(atom|red)\.sys\.max\.u64", ptx) for _, ptx in all_ptx), (
        "the system scope of an atomic was lost"
    )
    for facts, ptx in all_ptx:
        assert ".entry candor_kernel" in ptx
        assert ".extern .func" not in ptx, facts
        assert not FAULTY.search(ptx), facts
        if shutil.which("ptxas"):
            result = shop.attempt("ptxas", "-arch=sm_90", "-O0", shop.write("kernel.ptx", ptx, prelude=""))
            assert result.returncode == 0, (facts, result.stderr)


@pytest.mark.extended
def test_sums_of_products_of_bytes_use_dp4a(shop, lowering):
    target = {"family": "ptx", "processor": "sm_90", "features": "+ptx81", "max_group_size": 1024}
    found = set()
    for image, kernels in shop.images_in(shop.build / "tests/extension_tests"):
        for index, facts in enumerate(kernels):
            if facts["file"].endswith(("arithmetic_test.cpp", "testing.hpp")):
                _, ptx = lowering.lower(image, index, target, {})
                found.update(re.findall(r"dp4a\S+", ptx.decode()))
    assert {"dp4a.s32.s32", "dp4a.u32.u32"} <= found


def ptx_of(shop, lowering, body):
    source = f"""void f(sycl::queue q, int* p) {{ q.submit([&](sycl::handler& h) {{
      sycl::local_accessor<int> tile(256, h);
      h.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> item) {{
        const size_t i = item.get_local_id(0);
        const sycl::sub_group g = item.get_sub_group();
        const sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device> counter(*p);
        {body}
      }});
    }}); }}"""
    shop.compile("-c", shop.write("a.cpp", source))
    ((image, _),) = shop.images_in("a.o")
    target = {"family": "ptx", "processor": "sm_90", "features": "+ptx81", "max_group_size": 1024}
    return lowering.lower(image, 0, target, {})[1].decode()


@pytest.mark.parametrize(
    ("body", "instructions"),
    [
        ("counter += 1; p[i + 1] = counter.fetch_max(i);", ["red.add", "atom.max"]),
        ("counter += 1; sycl::atomic_fence(sycl::memory_order::acquire, sycl::memory_scope::device);", ["atom.add"]),
    ],
)
def test_an_atomic_returns_nothing_unless_its_result_or_a_fence_needs_it(shop, lowering, body, instructions):
    found = re.findall(r"\b(atom|red)\S*?(\.add|\.max)", ptx_of(shop, lowering, body))
    assert ["".join(parts) for parts in found] == instructions


def test_shifts_and_butterflies_have_their_own_shuffles(shop, lowering):
    body = """
    const int shifted = sycl::shift_group_right(g, sycl::shift_group_left(g, p[i], 2));
    p[i] = sycl::select_from_group(g, sycl::permute_group_by_xor(g, shifted, 4), i + 1);"""
    assert re.findall(r"shfl\.sync\.(\w+)", ptx_of(shop, lowering, body)) == ["down", "up", "bfly", "idx"]


@pytest.mark.parametrize(("group", "is_ordered"), [("g", True), ("item.get_group()", False)])
def test_local_accesses_keep_their_order_only_next_to_a_sub_groups_barrier(shop, lowering, group, is_ordered):
    body = f"""
    tile[i] = sycl::shift_group_left(g, p[i]);
    item.barrier();
    tile[i + 64] = tile[i];
    p[i] = tile[i + 128];
    sycl::group_barrier({group});
    p[i] += tile[i + 65];"""
    assert ("ld.volatile" in ptx_of(shop, lowering, body)) == is_ordered
