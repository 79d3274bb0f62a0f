"""An installation, moved to another place, as CMake and pkg-config users meet it."""

import shlex
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples/saxpy.cpp"


@pytest.fixture
def prefix(shop):
    shop.run("cmake", "--install", shop.build, "--strip", "--prefix", shop.folder / "first")
    return (shop.folder / "first").rename(shop.folder / "moved here")


def test_the_programs_use_nothing_of_the_build_folder(shop, prefix):
    shop.run(prefix / "bin/candor++", EXAMPLE, "-o", "saxpy")
    assert "1048576 of 1048576" in shop.run("./saxpy")
    assert "[cpu:0]" in shop.run(prefix / "bin/sycl-ls", ONEAPI_DEVICE_SELECTOR="", OCL_ICD_VENDORS="/dev/null")
    for program in "saxpy", prefix / "bin/candor":
        assert str(shop.build) not in shop.run("ldd", program)


def test_a_cmake_project_whose_compiler_is_gcc(shop, prefix):
    project = f"""cmake_minimum_required(VERSION 3.20)
    project(App CXX)
    find_package(Candor 0.1 REQUIRED)
    add_executable(app "{EXAMPLE}")
    add_sycl_to_target(TARGET app)
    target_link_libraries(app m)
    """
    shop.write("CMakeLists.txt", project, prelude="")
    shop.run("cmake", "-S.", "-Bout", "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_CXX_COMPILER=g++")
    shop.run("cmake", "--build", "out")
    assert "1048576 of 1048576" in shop.run("out/app")


def test_pkg_config(shop, prefix):
    flags = shop.run("pkg-config", "--cflags", "--libs", "candor", PKG_CONFIG_PATH=prefix / "lib/pkgconfig")
    shop.run(prefix / "bin/candor++", "-c", EXAMPLE)
    shop.run("g++", "saxpy.o", *shlex.split(flags), "-o", "saxpy")
    assert "1048576 of 1048576" in shop.run("./saxpy")
