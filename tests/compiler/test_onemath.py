"""Code that asks for oneMKL gets an installed oneMath, for which tests/stand_ins/onemath stands in, or an error."""

from pathlib import Path

import pytest

STAND_IN = Path(__file__).parents[1] / "stand_ins/onemath"

PROGRAM = """#include <mkl.h>
#include <oneapi/mkl.hpp>
#include <cstdio>
#include <cstdint>
int main() {
  namespace blas = oneapi::mkl::blas;
  const auto plain = oneapi::mkl::transpose::nontrans;
  const MKL_INT size = 3;
  void* memory = mkl_malloc(size, 4096);
  std::printf("%d %d %d %d", blas::gemm(plain, size), blas::row_major::gemm(plain, size, blas::compute_mode::any),
              blas::column_major::gemm(plain, 4, blas::compute_mode::standard), int(std::uintptr_t(memory) % 4096));
  mkl_free(memory);
}"""

PROJECT = """cmake_minimum_required(VERSION 3.20)
project(user CXX)
find_package(MKL REQUIRED)
add_executable(main main.cpp)
target_link_libraries(main PRIVATE MKL::MKL_SYCL::BLAS)"""


@pytest.fixture
def onemath(shop):
    root = shop.folder / "one math"
    (root / "lib").mkdir(parents=True)
    (root / "include").symlink_to(STAND_IN)
    shop.run("g++", "-shared", "-fPIC", f"-I{STAND_IN}", STAND_IN / "blas.cpp", "-o", root / "lib/libonemath.so")
    shop.write("main.cpp", PROGRAM, prelude="")
    return root


def configure(shop, **settings):
    shop.write("CMakeLists.txt", PROJECT, prelude="")
    options = f"-DCMAKE_CXX_COMPILER={shop.compiler}", f"-DMKL_DIR={shop.build}/lib/candor/mkl"
    return shop.attempt("cmake", "-B", "out", "-G", "Ninja", *options, **settings)


def test_qmkl_links_onemath(shop, onemath):
    shop.run(shop.compiler, "-Werror", "-qmkl=parallel", "-c", "main.cpp", CANDOR_ONEMATH_DIR=onemath)
    shop.run(shop.compiler, "-qmkl", "main.o", "-o", "main", CANDOR_ONEMATH_DIR=onemath.name)
    assert shop.run("./main") == "3 -3 4 0"


def test_cmake_finds_onemath_as_mkl(shop, onemath):
    assert "CANDOR_ONEMATH_DIR" in configure(shop, CANDOR_ONEMATH_DIR=shop.folder).stderr
    assert configure(shop, CANDOR_ONEMATH_DIR=onemath).returncode == 0
    shop.run("cmake", "--build", "out", CANDOR_ONEMATH_DIR=onemath)
    assert shop.run("out/main") == "3 -3 4 0"


def test_without_onemath_the_error_says_how_to_have_it(shop):
    nowhere = {"CANDOR_ONEMATH_DIR": shop.folder}
    shop.write("a.cpp", "#include <oneapi/mkl.hpp>", prelude="")
    for flags in ["-qmkl"], []:
        errors = shop.attempt(shop.compiler, "-c", "a.cpp", *flags, **nowhere).stderr
        assert "docs/libraries.md" in errors
        assert "CANDOR_ONEMATH_DIR" in errors
    shop.write("b.cpp", "#if __has_include(<oneapi/mkl.hpp>)\n#error it is found\n#endif", prelude="")
    shop.run(shop.compiler, "-c", "b.cpp", **nowhere)
