"""Kernels from source: the cache, the toolchain and SPIR-V."""

import json
from pathlib import Path

import pytest

# Has the kernel `scale` of the file $SOURCE multiply 7 by 3.
BUILD_AND_RUN = """
namespace ext = sycl::ext::oneapi::experimental;
const std::string text = (std::ostringstream() << std::ifstream(getenv("SOURCE")).rdbuf()).str();
const auto language = getenv("SPIRV") ? ext::source_language::spirv : ext::source_language::sycl;
ext::registered_names names;
if (getenv("NAME")) names.add(getenv("NAME"));
const auto bundle = ext::build(ext::create_kernel_bundle_from_source(q.get_context(), language, text),
                               ext::properties{ext::build_options("-I."), names});
int* cell = sycl::malloc_shared<int>(1, q);
*cell = 7;
ext::nd_launch(q, sycl::nd_range<1>(1, 1), bundle.ext_oneapi_get_kernel("scale"), cell, 3);
q.wait();
std::printf("%d %d", *cell, bundle.ext_oneapi_has_kernel("other"));
"""

SCALE = """#include "extra.h"
extern "C" SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((sycl::ext::oneapi::experimental::nd_range_kernel<1>))
void scale(int* cell, int factor) { *cell = *cell * factor + extra(); }
void plain(int*) {}
"""


@pytest.fixture(scope="module")
def program(shared_shop):
    return shared_shop.program(BUILD_AND_RUN, before="#include <fstream>\n#include <sstream>")


@pytest.fixture
def run(shop, program, driver):
    shop.write("scale.cpp", SCALE)
    shop.write("extra.h", "int extra() { return 0; }", prelude="")
    return lambda on="cpu", **settings: shop.run(program, **driver(on) | {"SOURCE": "scale.cpp"} | settings)


def failure(output):
    return json.loads(output.splitlines()[0])


def test_a_source_may_have_more_kernels_than_one_image_holds(shop, run):
    head = 'extern "C" SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((sycl::ext::oneapi::experimental::single_task_kernel))'
    first, last = ("".join(f"{head} void {name}{n}() {{}}\n" for n in range(35)) for name in ("first", "last"))
    shop.write("scale.cpp", f"{first}{SCALE}{last}{head} void other() {{}}")
    for _ in "cold", "warm":
        assert run() == "21 1"


def test_a_source_is_compiled_once_and_again_when_a_header_changes(shop, run):
    temporary = shop.folder / "temporary files"
    temporary.mkdir()
    assert run(TMPDIR=temporary) == "21 0"
    assert list(temporary.iterdir()) == []
    assert run(TMPDIR="/no/such/folder") == "21 0"
    shop.write("extra.h", "int extra() { return 100; }", prelude="")
    assert "set TMPDIR" in run(TMPDIR="/no/such/folder")
    assert run() == "121 0"


def test_a_missing_clang_gives_the_command_that_installs_it(run):
    assert "install Clang 22: sudo apt-get install clang-22" in failure(run(CANDOR_LLVM_DIR="/nowhere"))["fixes"]


@pytest.mark.parametrize(
    ("name", "words"),
    [("nothing", "registered_names:1:"), ("plain", "source.cpp:6:6: error: 'plain' is used as a kernel")],
)
def test_a_registered_name_must_be_that_of_a_kernel(run, name, words):
    assert words in failure(run(NAME=name))["message"]


def test_what_no_device_can_run_is_told_at_the_line_of_the_source(shop, run):
    shop.write("extra.h", "int extra();", prelude="")
    assert "source.cpp:5" in run()


@pytest.mark.parametrize("on", ["intel", "level_zero-stand-in"])
def test_spirv(shop, run, on):
    source = Path(__file__).parent.parent / "adapter/scale.cl"
    shop.run("clang-22", "--target=spirv64v1.2", "-c", source, "-o", "scale.spv")
    assert run(on, SPIRV=1, SOURCE="scale.spv") == "21 0"
    assert "not a SPIR-V module" in failure(run(on, SPIRV=1))["message"]
