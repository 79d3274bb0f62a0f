"""Every kernel of the device tests links into an AMD code object that is as the launch assumes."""

import os
import re
from pathlib import Path

import pytest

READELF = Path(os.environ.get("CANDOR_LLVM_DIR", "/usr/lib/llvm-22")) / "bin/llvm-readelf"
ND_RANGE = 2
HEADER_BYTES = 64
SPAN_BYTES = 16


@pytest.mark.extended
@pytest.mark.parametrize(("processor", "wavefront"), [("gfx90a", 64), ("gfx942", 64), ("gfx1100", 32)])
def test_every_kernel_links_and_fits_its_launch(shop, lowering, processor, wavefront):
    local_bytes = set()
    for image, index, facts, variant in lowering.test_kernels():
        old = processor == "gfx90a" and index % 2 == 0
        target = {"family": "amdgcn", "processor": processor, "max_group_size": 1024, "sub_group_size": wavefront}
        reply, binary = lowering.lower(image, index, target | {"features": "code-object-v4" if old else ""}, variant)
        assert "failure" not in reply, (facts, reply)
        (shop.folder / "kernel.co").write_bytes(binary)
        text = shop.run(READELF, "--file-header", "--dyn-syms", "--notes", "kernel.co")
        assert processor in re.search(r"Flags:.*", text)[0]
        assert re.search(r"ABI Version: +(\d)", text)[1] == ("2" if old else "3")
        assert re.findall(r"UND \S+", text) == [], facts
        assert "candor_kernel.kd" in text

        field = dict(re.findall(r"\.(\w+): +(\w+)", text))
        argument_bytes = HEADER_BYTES + (facts["closure_size"] + 7) // 8 * 8
        argument_bytes += SPAN_BYTES * len(reply["lowered"]["atomic_captures"])
        assert re.findall(r"\.value_kind: +(\w+)", text) == ["by_value"], facts
        assert (int(field["offset"]), int(field["size"]), int(field["kernarg_segment_size"])) == (
            0,
            argument_bytes,
            argument_bytes,
        )
        assert int(field["wavefront_size"]) == wavefront
        assert reply["lowered"]["sub_group_size"] == min(facts["required_sub_group_size"] or wavefront, wavefront)
        assert int(field["group_segment_fixed_size"]) <= reply["lowered"]["static_local_bytes"], facts
        most = (variant["local"][0] or 1024) if facts["kind"] == ND_RANGE else 256
        assert int(field["max_flat_workgroup_size"]) == most
        local_bytes.add(int(field["group_segment_fixed_size"]))
    assert len(local_bytes) > 1


def test_an_unknown_gpu_is_named(lowering):
    image, index, _, variant = next(lowering.test_kernels())
    reply, _ = lowering.lower(image, index, {"family": "amdgcn", "processor": "gfx9999"}, variant)
    assert reply["failure"]["message"] == "LLVM 22 does not know the AMD GPU `gfx9999`"
