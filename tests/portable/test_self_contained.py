"""The packages of `make package`, on a system that has glibc 2.28, GCC 7's libraries, Python and nothing else."""

import os
import shutil
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]
RIGHT = "1048576 of 1048576"


def conda(shop, name, *packages):
    result = shop.attempt(CHECKOUT / "scripts/conda-create", name, *packages)
    assert result.returncode == 0, result.stderr
    return shop.folder / name


def package(shop, pattern):
    (path,) = (shop.build / "packages").glob(pattern)
    return path


@pytest.fixture(scope="module")
def bare(shared_shop):
    """Returns the root folder, and a function that runs a command there as an ordinary user."""
    shop, root = shared_shop, shared_shop.folder / "root"
    tools, old = conda(shop, "tools", "bubblewrap"), conda(shop, "old", "libstdcxx-ng=7.5", "libgcc-ng=7.5")
    glibc = shop.build / "conda/x86_64-conda-linux-gnu/sysroot/lib64"
    (root / "lib64").mkdir(parents=True)
    for library in [*glibc.glob("*.so.[0-9]"), old / "lib/libstdc++.so.6", old / "lib/libgcc_s.so.1"]:
        shutil.copy(library, root / "lib64")
    shutil.copytree(CHECKOUT / "examples", root / "home/examples")

    def run(*command):
        system = ["--bind", root, "/", "--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--chdir", "/home"]
        user = ["--unshare-user", "--uid", "1000", "--clearenv", "--setenv", "HOME", "/home"]
        return shop.run(tools / "bin/bwrap", *system, *user, *command)

    return root, run


@pytest.mark.parametrize("tag", ["cp311", "cp312"])
def test_a_wheel_is_small_and_keeps_to_manylinux(shop, tag):
    wheel = package(shop, f"*-{tag}-*.whl")
    assert wheel.stat().st_size < 100_000_000
    assert "manylinux_2_28_x86_64" in wheel.name
    report = shop.attempt(sys.executable, "-m", "auditwheel", "show", wheel).stdout
    assert any(f'tag: "manylinux_2_{minor}_x86_64"' in " ".join(report.split()) for minor in range(17, 29)), report


@pytest.mark.parametrize(("version", "tag"), [("3.11", "cp311"), ("3.13", "cp312")])
def test_a_wheel_needs_nothing_else(shop, bare, version, tag):
    root, run = bare
    python = conda(shop, "python", f"python={version}", "pip")
    wheel = package(shop, f"*-{tag}-*.whl")
    shop.run(python / "bin/python", "-m", "pip", "download", "--quiet", "--dest", root / tag, wheel)
    # Without conda's own C++ library, the old one of the system is used.
    shutil.copytree(python, root / version, symlinks=True, ignore=shutil.ignore_patterns("libstdc++*", "libgcc_s*"))
    wheels = [f"/{tag}/{path.name}" for path in (root / tag).iterdir()]
    run(f"/{version}/bin/python", "-m", "pip", "install", "--quiet", "--no-index", "--no-warn-script-location", *wheels)
    assert RIGHT in run(f"/{version}/bin/python", "examples/saxpy.py")
    run(f"/{version}/bin/candor++", "-O2", "examples/saxpy.cpp", "-o", "saxpy")
    assert RIGHT in run("./saxpy")
    assert "[cpu:0]" in run(f"/{version}/bin/sycl-ls")


def test_the_archive_needs_nothing_else(shop, bare):
    root, run = bare
    shop.run("tar", "-xf", package(shop, "*.tar.gz"), "-C", root, "--transform", "s,^[^/]*,an archive,")
    run("/an archive/bin/candor++", "examples/saxpy.cpp", "-o", "saxpy")
    assert RIGHT in run("./saxpy")
    assert "ran a kernel" in run("/an archive/bin/candor", "doctor")


def test_a_wheel_in_a_conda_environment(shop):
    """The environment's C++ library is newer than the system's, and other packages there need it."""
    python = conda(shop, "environment", "python=3.12", "pip", "libstdcxx") / "bin/python"
    shop.attempt(python, "-m", "pip", "install", package(shop, "*-cp312-*.whl"))
    assert RIGHT in shop.run(python, CHECKOUT / "examples/saxpy.py")
    maps = shop.run(python, "-c", "import candor; print(open('/proc/self/maps').read())")
    assert os.path.realpath(python.parents[1] / "lib/libstdc++.so.6") in maps
    shop.run(python.parent / "candor++", CHECKOUT / "examples/saxpy.cpp", "-o", "saxpy")
    assert RIGHT in shop.run("./saxpy")
