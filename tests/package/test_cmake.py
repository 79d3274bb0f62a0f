"""CMake projects that use an installed Candor."""

import shutil
from pathlib import Path

import pytest

LLVM = Path("/usr/lib/llvm-22")

APP = """
int total();
int main() {
  sycl::queue q;
  int* p = sycl::malloc_shared<int>(1, q);
  q.single_task([=] { *p = 7; }).wait();
  std::printf("%d %d", *p, total());
  sycl::free(p, q);
}
"""

# The result is 2 only if two threads run the region, and if the runtime that started them also numbers them.
THREADS = """
#include <omp.h>
int thread_number();
int total() {
  int sum = 0;
#pragma omp parallel num_threads(2) reduction(+ : sum)
  sum += omp_get_thread_num() + thread_number();
  return sum;
}
"""
NUMBER = "#include <omp.h>\nint thread_number() { return omp_get_thread_num(); }\n"
OPENMP = """
find_package(OpenMP REQUIRED)
target_link_libraries(app OpenMP::OpenMP_CXX)
target_sources(app PRIVATE number.cpp)
"""


def configure(shop, prefix, *options, more="", other="int total() { return 2; }\n"):
    project = f"""cmake_minimum_required(VERSION 3.25)
    project(App CXX)
    find_package(Candor 0.1 REQUIRED)
    add_executable(app app.cpp other.cpp)
    add_sycl_to_target(TARGET app)
    {more}
    """
    shop.write("CMakeLists.txt", project, prelude="")
    shop.write("app.cpp", APP)
    shop.write("other.cpp", other, prelude="")
    shop.write("number.cpp", NUMBER, prelude="")
    shop.run("cmake", "-S.", "-Bout", "-GNinja", f"-DCMAKE_PREFIX_PATH={prefix}", "-DCMAKE_CXX_COMPILER=g++", *options)


def build_and_run(shop, **settings):
    shop.run("cmake", "--build", "out", **settings)
    return shop.run("out/app")


@pytest.mark.parametrize(
    "option",
    [
        "-DCMAKE_BUILD_TYPE=Release",
        "-DCMAKE_INTERPROCEDURAL_OPTIMIZATION=ON",
        "-DCMAKE_CXX_FLAGS=-fsanitize=address,undefined",
        "-DCMAKE_CXX_FLAGS=-fprofile-generate -pg",
        "-DCMAKE_CXX_FLAGS=-Werror -Wduplicated-cond",
    ],
)
def test_a_project_whose_compiler_is_gcc(shop, prefix, option):
    configure(shop, prefix, option, more="target_link_libraries(app m)\nadd_sycl_to_target(TARGET app)")
    assert build_and_run(shop) == "7 2"


def test_openmp_in_a_file_without_sycl_keeps_the_runtime_of_gcc(shop, prefix):
    configure(shop, prefix, more=OPENMP, other=THREADS)
    assert build_and_run(shop) == "7 2"
    assert "libomp" not in shop.run("readelf", "--dynamic", "out/app")


@pytest.mark.skipif(not (LLVM / "lib/libomp.so").exists(), reason="libomp-22-dev is not installed")
def test_openmp_in_a_file_with_sycl_shares_one_runtime_with_gcc(shop, prefix):
    configure(shop, prefix, more=OPENMP, other="#include <sycl/sycl.hpp>\n" + THREADS)
    assert build_and_run(shop) == "7 2"


def test_a_missing_runtime_is_named_with_its_package(shop):
    shop.write("a.o", "__kmpc_fork_call", prelude="")
    result = shop.attempt(shop.compiler, "--add-runtimes", "g++", "a.o", CANDOR_LLVM_DIR=shop.folder)
    assert result.returncode == 1
    assert "a.o was compiled by Clang" in result.stderr
    assert "apt-get install libomp-22-dev" in result.stderr


def test_the_files_of_both_compilers_have_coverage(shop, prefix):
    configure(shop, prefix, "-DCMAKE_CXX_FLAGS=--coverage")
    assert build_and_run(shop) == "7 2"
    llvm_gcov = [LLVM / "bin/llvm-cov", "gcov"]
    for gcov, name, line in (llvm_gcov, "app", "sycl::queue q;"), (["gcov"], "other", "int total()"):
        report = shop.run(*gcov, "--stdout", f"out/CMakeFiles/app.dir/{name}.cpp.gcda")
        assert [each.split(":")[0].strip() for each in report.splitlines() if line in each] == ["1"]


def test_the_projects_launcher_stays_in_use(shop, prefix):
    cache = {"CCACHE_DIR": shop.folder / "ccache"}
    configure(shop, prefix, "-DCMAKE_CXX_COMPILER_LAUNCHER=ccache")
    build_and_run(shop, **cache)
    shop.run("cmake", "--build", "out", "--target", "clean")
    assert build_and_run(shop, **cache) == "7 2"
    assert "direct_cache_hit\t2\n" in shop.run("ccache", "--print-stats", **cache)


def test_the_library_is_also_found_as_sycl(shop, prefix):
    finding = "find_library(SYCL sycl REQUIRED)\ntarget_link_libraries(app ${SYCL})"
    configure(shop, prefix, f"-DCMAKE_LIBRARY_PATH={prefix}/lib/candor/sycl", more=finding)
    assert build_and_run(shop) == "7 2"


@pytest.mark.skipif(not shutil.which("clang-tidy-22"), reason="clang-tidy-22 is not installed")
def test_clangs_tools_find_the_headers_of_candor_as_the_compiler(shop, prefix):
    shop.write(
        "CMakeLists.txt", "cmake_minimum_required(VERSION 3.25)\nproject(App CXX)\nadd_library(app app.cpp)", prelude=""
    )
    shop.write("app.cpp", APP)
    compiler = f"-DCMAKE_CXX_COMPILER={prefix}/bin/candor++"
    shop.run("cmake", "-S.", "-Bout", "-GNinja", compiler, "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON")
    result = shop.attempt("clang-tidy-22", "-p", "out", "--checks=-*,bugprone-assert-side-effect", "app.cpp")
    assert result.returncode == 0, result.stdout
