import json
import socket
import struct
import subprocess

import pytest

RANGE, ND_RANGE = 1, 2


class Lowering:
    """candor-lower, spoken to as the runtime does. See src/format/protocol.hpp."""

    def __init__(self, shop):
        self.shop = shop
        self.socket, theirs = socket.socketpair()
        with theirs:
            self.process = subprocess.Popen([shop.build / "lib/candor/candor-lower"], stdin=theirs)
        self.replies = self.socket.makefile("rb")

    def lower(self, image, index, target, variant):
        """The reply and the binary."""
        parts = json.dumps({"kernel": index, "target": target, "variant": variant}).encode(), image
        self.socket.sendall(struct.pack("<I", len(parts)) + b"".join(struct.pack("<I", len(p)) + p for p in parts))
        assert self.replies.read(4) == struct.pack("<I", 2), "candor-lower died"
        reply, binary = (self.replies.read(*struct.unpack("<I", self.replies.read(4))) for _ in range(2))
        return json.loads(reply), binary

    def test_kernels(self):
        """Each kernel of the device tests, with a variant. They take turns, which covers all at a part of the cost."""
        for image, kernels in self.shop.images_in(self.shop.build / "tests/device_tests"):
            for index, facts in enumerate(kernels):
                local = [32, 1, 1] if facts["kind"] == ND_RANGE and index % 3 else [0, 0, 0]
                wide = index % 5 == 0
                assumptions = {
                    "no_alias": 5,
                    "fits_int32": 3,
                    "aligned": True,
                    "large_range": facts["kind"] == RANGE and not wide,
                }
                yield (
                    image,
                    index,
                    facts,
                    {"local": local, "wide": wide, "assumptions": assumptions if index % 4 else {}},
                )

    def close(self):
        self.replies.close()
        self.socket.close()
        assert self.process.wait() == 0


@pytest.fixture
def lowering(shop):
    program = Lowering(shop)
    yield program
    program.close()
