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
    assert any("atom.sys.max.u64" in ptx for _, ptx in all_ptx), "the system scope of an atomic was lost"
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
