"""The packages, installed far from the checkout, as their users meet them."""

import shlex
import shutil
from pathlib import Path

EXAMPLE = Path(__file__).parents[2] / "examples/saxpy.cpp"


def check_installation(shop, prefix):
    run = shop.run_without_build
    run(prefix / "bin/candor++", EXAMPLE, "-o", "saxpy")
    assert "1048576 of 1048576" in run("./saxpy")
    assert "[cpu:0]" in run(prefix / "bin/sycl-ls", ONEAPI_DEVICE_SELECTOR="", OCL_ICD_VENDORS="/dev/null")
    assert "ran a kernel" in run(prefix / "bin/candor", "doctor", ONEAPI_DEVICE_SELECTOR="cpu:*")


def test_make_install(shop, prefix):
    check_installation(shop, prefix)


def test_the_debian_package(shop, make):
    make("deb")
    (package,) = (shop.build / "packages").glob("*.deb")
    assert {"clang-22", "libc6", "libstdc++6"} <= set(
        shop.run("dpkg-deb", "--field", package, "Depends").replace(",", " ").split()
    )
    shop.run("dpkg-deb", "--extract", package, "root")
    check_installation(shop, shop.folder / "root/usr")


def test_a_precompiled_program_needs_only_the_runtime_which_is_small(shop, prefix):
    shop.run(prefix / "bin/candor++", EXAMPLE, "-o", "saxpy")
    shop.run(prefix / "bin/candor", "precompile", "saxpy", "--target", "x86-64")
    patterns = "libcandor.so.0", "libcandor_c.so.0", "candor/adapter-*.so", "candor/libcandor-tbb.so"
    (shop.folder / "runtime/candor").mkdir(parents=True)
    copies = [
        shutil.copy(path, shop.folder / "runtime" / path.relative_to(prefix / "lib"))
        for pattern in patterns
        for path in (prefix / "lib").glob(pattern)
    ]
    shutil.rmtree(prefix)
    assert len(copies) == 9
    assert sum(path.stat().st_size for path in copies) < 5_000_000
    assert "1048576 of 1048576" in shop.run_without_build("./saxpy", LD_LIBRARY_PATH=shop.folder / "runtime")


def test_pkg_config(shop, prefix):
    flags = shop.run("pkg-config", "--cflags", "--libs", "candor", PKG_CONFIG_PATH=prefix / "lib/pkgconfig")
    shop.run(prefix / "bin/candor++", "-c", EXAMPLE)
    shop.run("g++", "saxpy.o", *shlex.split(flags), "-o", "saxpy")
    assert "1048576 of 1048576" in shop.run("./saxpy")


def test_make_install_keeps_the_configuration_of_a_clang_in_the_prefix(shop, checkout):
    (shop.folder / "bin").mkdir()
    shop.write("bin/clang++.cfg", "-Wall", prelude="")
    shop.run("make", "-C", checkout, "install", f"BUILD={shop.build}", f"PREFIX={shop.folder}", MAKEFLAGS="")
    assert (shop.folder / "bin/clang++.cfg").read_text() == "-Wall"
