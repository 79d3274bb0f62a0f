"""Every kernel of the device tests becomes PTX, which NVIDIA's assembler accepts where it is installed."""

import json
import shutil
import socket
import struct
import subprocess

import pytest

ND_RANGE = 2


@pytest.fixture
def all_ptx(shop):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        lowering = subprocess.Popen([shop.build / "lib/candor/candor-lower"], stdin=theirs)
        theirs.close()
        with ours.makefile("rb") as replies:

            def ask(*parts):
                ours.sendall(struct.pack("<I", len(parts)) + b"".join(struct.pack("<I", len(p)) + p for p in parts))
                assert replies.read(4) == struct.pack("<I", 2), "candor-lower died"
                return [replies.read(*struct.unpack("<I", replies.read(4))) for _ in range(2)]

            results = []
            for image, kernels in shop.images_in(shop.build / "tests/device_tests"):
                for index, facts in enumerate(kernels):
                    oldest = index % 2 == 0  # alternating covers both targets and all variants at half the cost
                    target = {"family": "ptx", "processor": "sm_70" if oldest else "sm_90", "max_group_size": 1024}
                    local = [32, 1, 1] if facts["kind"] == ND_RANGE and index % 3 else [0, 0, 0]
                    request = {
                        "kernel": index,
                        "target": target | {"features": "+ptx77" if oldest else "+ptx81"},
                        "variant": {"local": local, "wide": index % 5 == 0},
                    }
                    reply, ptx = ask(json.dumps(request).encode(), image)
                    assert "failure" not in json.loads(reply), (facts, reply)
                    results.append((facts, ptx.decode()))
    assert lowering.wait() == 0
    return results


def test_every_kernel_is_whole_and_assembles(shop, all_ptx):
    assert len(all_ptx) > 100
    assert any("atom.sys.max.u64" in ptx for _, ptx in all_ptx), "the system scope of an atomic was lost"
    for facts, ptx in all_ptx:
        assert ".entry candor_kernel" in ptx
        assert ".extern .func" not in ptx, facts
        if shutil.which("ptxas"):
            result = shop.attempt("ptxas", "-arch=sm_90", "-O0", shop.write("kernel.ptx", ptx, prelude=""))
            assert result.returncode == 0, (facts, result.stderr)
