"""The kernels of the tests of joint_matrix get the instructions of each GPU that has matrix units."""

import os
import re
import shutil
from collections import Counter
from pathlib import Path

import pytest

OBJDUMP = Path(os.environ.get("CANDOR_LLVM_DIR", "/usr/lib/llvm-22")) / "bin/llvm-objdump"
MMA = r"mma\.sync\.aligned\.\S+"
TARGETS = {
    "sm_70": set(),
    "sm_75": {"m16n8k8.row.col.f32.f16.f16.f32"},
    "sm_90": {
        "m16n8k16.row.col.f32.f16.f16.f32",
        "m16n8k16.row.col.f32.bf16.bf16.f32",
        "m16n8k8.row.col.f32.tf32.tf32.f32",
        "m8n8k4.row.col.f64.f64.f64.f64",
    }
    | {f"m16n8k16.row.col.s32.{a}8.{b}8.s32" for a in "su" for b in "su"},
}


def lower_products(shop, lowering, target, lanes):
    for image, kernels in shop.images_in(shop.build / "tests/extension_tests"):
        for index, facts in enumerate(kernels):
            if facts["file"].endswith("matrix_test.cpp"):
                reply, binary = lowering.lower(
                    image, index, target | {"max_group_size": 1024}, {"local": [lanes, 1, 1]}
                )
                assert "failure" not in reply, (facts, reply)
                yield facts, reply["lowered"], binary


@pytest.mark.extended
@pytest.mark.parametrize("processor", TARGETS)
def test_tensor_cores(shop, lowering, processor):
    found = set()
    target = {"family": "ptx", "processor": processor, "features": "+ptx81"}
    for facts, lowered, binary in lower_products(shop, lowering, target, 32):
        ptx = binary.decode()
        products = {name.removeprefix("mma.sync.aligned.") for name in re.findall(MMA, ptx)}
        found |= products
        assert not lowered["traps"], facts
        if products and processor == "sm_90":
            assert "__local_depot" not in ptx, f"a matrix is not in registers: {facts}"
        if products and shutil.which("ptxas"):
            result = shop.attempt("ptxas", f"-arch={processor}", "-O0", shop.write("kernel.ptx", ptx, prelude=""))
            assert result.returncode == 0, (facts, result.stderr)
    assert found == TARGETS[processor]


@pytest.mark.extended
@pytest.mark.parametrize(("processor", "lanes"), [("gfx90a", 64), ("gfx942", 64), ("gfx1100", 32), ("gfx1200", 32)])
def test_matrix_cores(shop, lowering, tmp_path, processor, lanes):
    found = Counter()
    target = {"family": "amdgcn", "processor": processor, "sub_group_size": lanes}
    for _, _, binary in lower_products(shop, lowering, target, lanes):
        (tmp_path / "kernel.co").write_bytes(binary)
        listing = shop.attempt(OBJDUMP, "-d", tmp_path / "kernel.co").stdout
        found.update(re.findall(r"v_(?:mfma|wmma)_\w+?_16x16x\d+_?(bf16|f16|i8|iu8)", listing))
    assert set(found) == {"f16", "bf16", "i8" if lanes == 64 else "iu8"}
