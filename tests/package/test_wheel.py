"""The wheel that `pip install .` builds, installed far from the checkout and the build."""

import sys
import zipfile
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture(scope="module")
def wheel(shared_shop):
    pip = sys.executable, "-m", "pip", "wheel", "--quiet", "--no-build-isolation", "--no-deps"
    result = shared_shop.attempt(*pip, "--config-settings=cmake.define.CANDOR_WERROR=ON", CHECKOUT)
    assert result.returncode == 0, result.stdout + result.stderr
    return next(shared_shop.folder.glob("*.whl"))


def test_it_is_small_and_typed(wheel):
    assert wheel.stat().st_size < 15_000_000
    assert {"candor/py.typed", "candor/_core.pyi"} <= set(zipfile.ZipFile(wheel).namelist())


def test_the_package_and_its_programs_work(shop, wheel):
    run = shop.run_without_build
    programs = shop.folder / "an environment/bin"
    shop.run(sys.executable, "-m", "venv", "--without-pip", programs.parent)
    shop.run(sys.executable, "-m", "pip", "--python", programs / "python", "install", "--quiet", wheel, "numpy")
    assert "1048576 of 1048576" in run(programs / "python", CHECKOUT / "examples/saxpy.py")
    loaded = shop.run(
        programs / "python", "-c", "import candor; candor.SyclQueue(); print(open('/proc/self/maps').read())"
    )
    assert str(shop.build) not in loaded

    run(programs / "candor++", CHECKOUT / "examples/saxpy.cpp", "-o", "saxpy")
    assert "1048576 of 1048576" in run("./saxpy")
    assert "[cpu:0]" in shop.run(programs / "sycl-ls", ONEAPI_DEVICE_SELECTOR="", OCL_ICD_VENDORS="/dev/null")
    assert "ran a kernel" in shop.run(programs / "candor", "doctor", ONEAPI_DEVICE_SELECTOR="cpu:*")
