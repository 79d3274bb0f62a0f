"""Programs that each release has built, run by this one. Never rebuild one. A release with a new format adds its own:

candor++ -O2 -c -ffile-prefix-map=$PWD=. -ffile-prefix-map=$PREFIX=. program.cpp
g++ -s program.o -L$PREFIX/lib -lcandor -o program-VERSION
candor precompile program-VERSION --target x86-64,sm_70,spirv && xz -9 program-VERSION

The doctor's stored snapshots are in tests/doctor.
"""

import lzma
from pathlib import Path

import pytest

OUTPUT = """squares 328350
reversed 63 0, each group of 16
constant 7, length 5
streamed 0x2a
printed 1.5 and text
kernel-trap at program.cpp, from stopping
"""


@pytest.fixture(params=sorted(Path(__file__).parent.glob("program-*.xz")), ids=lambda path: path.stem)
def program(shop, request):
    path = shop.folder / "program"
    path.write_bytes(lzma.decompress(request.param.read_bytes()))
    path.chmod(0o755)
    return path


@pytest.fixture(params=["cpu", "intel", "cuda"])
def run(shop, driver, program, request):
    settings = driver(request.param)
    return lambda libraries: shop.run(program, **settings, LD_LIBRARY_PATH=libraries)


def test_its_images_are_lowered(shop, program, run):
    shop.run("objcopy", "--remove-section=.candor_precompiled", program)
    assert run(shop.build / "lib") == OUTPUT
    assert shop.entries()


def test_its_precompiled_kernels_run(shop, run):
    assert run(shop.with_lowering(None)) == OUTPUT
