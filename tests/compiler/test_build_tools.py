"""What build systems ask of the compiler, for files with one parse and with two."""

import subprocess

import pytest

# The kernel's value comes from a header that only the device parse includes.
TWO_PARSES = """
#ifdef __SYCL_DEVICE_ONLY__
#include "device value.hpp"
#else
constexpr int value = 0;
#endif
"""
ONE_PARSE = '#include "device value.hpp"\n'

MAIN = """
int main() {
  sycl::queue q;
  int* p = sycl::malloc_shared<int>(1, q);
  q.single_task([=] { *p = value; }).wait();
  std::printf("%d", *p);
}
"""


def set_value(shop, value):
    shop.write("device value.hpp", f"#pragma once\nconstexpr int value = {value};\n", prelude="")


@pytest.fixture
def source(shop):
    set_value(shop, 7)
    return shop.write("a.cpp", TWO_PARSES + MAIN)


@pytest.mark.parametrize("flags", ["-c -MD", "-c -MMD -MP", "-E -MMD -o a.ii", "-M", "-MM"])
def test_dependency_files_have_the_headers_of_both_parses(shop, source, flags):
    shop.compile(source, *flags.split(), "-MF", "a.d")
    rule = (shop.folder / "a.d").read_text().split("\n\n")[0].replace("\\\n", "").splitlines()[0]
    assert rule.count(r"device\ value.hpp") == 1
    assert rule.count("a.cpp") == 1
    assert ("sycl/sycl.hpp" in rule) == ("-MM" not in flags)


def test_preprocessed_source_compiles_to_the_same_program(shop, source):
    shop.compile("-E", source, "-o", "a.ii")
    assert shop.compile("-E", source) == (shop.folder / "a.ii").read_text()
    (shop.folder / "device value.hpp").unlink()
    shop.compile("a.ii", "-o", "a")
    assert shop.run("./a") == "7"


def test_an_error_of_the_device_parse_survives_preprocessing(shop, source):
    (shop.folder / "device value.hpp").unlink()
    shop.compile("-E", source, "-o", "a.ii")
    result = shop.attempt(shop.compiler, "-c", "a.ii")
    assert result.returncode == 1
    assert "'device value.hpp' file not found" in result.stderr


def test_source_on_standard_input(shop, source):
    text = (shop.folder / source).read_bytes()
    subprocess.run([shop.compiler, "-x", "c++", "-", "-o", "a"], input=text, cwd=shop.folder, check=True)
    assert shop.run("./a") == "7"


def test_ccache_sees_a_change_to_device_code(shop, source):
    def build():
        shop.run("ccache", shop.compiler, "-c", source, CCACHE_DIR=shop.folder / "ccache")
        shop.compile("a.o", "-o", "a")
        return shop.run("./a")

    assert [build(), build()] == ["7", "7"]
    set_value(shop, 8)
    assert build() == "8"
    assert "cache_miss\t2\n" in shop.run("ccache", "--print-stats", CCACHE_DIR=shop.folder / "ccache")


def test_each_warning_is_printed_once(shop):
    text = """#warning in both
    #ifdef __SYCL_DEVICE_ONLY__
    #warning on the device
    #else
    #warning on the host
    #endif
    [[deprecated]] inline void old() {}
    void f(sycl::queue q) { q.single_task([] { old(); }); }"""
    result = shop.attempt(
        shop.compiler, "-c", shop.write("a.cpp", text), "-Wno-such-flag", "-DTWICE=1", "-DTWICE=2", "-v"
    )
    assert result.returncode == 0
    for words in "warning: in both", "warning: on the device", "warning: on the host", "'old' is deprecated":
        assert result.stderr.count(words) == 1
    for words in "has been explicitly marked", "unknown warning option", "macro redefined", "End of search list":
        assert result.stderr.count(words) == 1


@pytest.mark.parametrize(
    "text",
    [
        "// __SYCL_DEVICE_ONLY__\nvoid f(sycl::queue q) { q.single_task([] {}); }",
        "#ifdef __SYCL_DEVICE_ONLY__\n#error\n#endif\nvoid f(sycl::queue q) { q.wait(); }",
    ],
    ids=["in a comment", "without device code"],
)
def test_other_files_have_one_parse(shop, text):
    # Each parse prints the layout of this class.
    source = shop.write("a.cpp", text + "\nstruct Counted { int n; } counted;")
    assert shop.compile("-c", source, "-Xclang", "-fdump-record-layouts").count("0 | struct Counted\n") == 1


KERNELS = """
namespace exp_ = sycl::ext::oneapi::experimental;
inline void in_function(sycl::queue& q, int* p) { q.single_task([=] { p[0] = value * FACTOR; }); }
template <class T> void in_template(sycl::queue& q, T* p) { q.single_task([=] { p[1] = value; }); }
inline void unused(sycl::queue& q, long* p) { in_template(q, p); }
"""
USER = """
int main() {
  sycl::queue q;
  int* p = sycl::malloc_shared<int>(3, q);
  in_function(q, p);
  in_template(q, p);
  q.single_task([=] { p[2] = OWN; });
  q.wait();
  std::printf("%d %d %d", p[0], p[1], p[2]);
}
"""


@pytest.mark.parametrize("instantiate", [[], ["-fpch-instantiate-templates"]], ids=["lazy", "as CMake does"])
@pytest.mark.parametrize("header", [ONE_PARSE, TWO_PARSES], ids=["one parse", "two parses"])
def test_kernels_in_a_precompiled_header(shop, header, instantiate):
    set_value(shop, 7)
    shop.write("kernels.hpp", header + KERNELS)
    shop.compile("-x", "c++-header", "kernels.hpp", "-DFACTOR=2", *instantiate, "-o", "kernels.pch")
    tests_the_macro = "#ifdef __SYCL_DEVICE_ONLY__\n#define OWN 3\n#else\n#define OWN 0\n#endif"
    for own in "#define OWN 3", tests_the_macro:
        shop.compile("-include-pch", "kernels.pch", shop.write("a.cpp", own + USER, prelude=""), "-o", "a")
        assert shop.run("./a") == "14 7 3"


def write_module(shop, header):
    set_value(shop, 7)
    start = f"module;\n#include <sycl/sycl.hpp>\n{header}\n#define FACTOR 2\nexport module kernels;\n"
    own = "void in_object(sycl::queue& q, int* p) { q.single_task([=] { p[0] += value; }).wait(); }"
    shop.write("kernels.cppm", start + f"export {{ {KERNELS} {own} }}", prelude="")


MODULE_STEPS = {
    "one step": ["-c kernels.cppm -fmodule-output=kernels.pcm"],
    "two steps": ["--precompile kernels.cppm -o kernels.pcm", "-c kernels.pcm"],
}
IMPORTER = "import kernels;\n#define OWN 3\n" + USER.replace("q.wait();", "q.wait(); in_object(q, p);")


@pytest.mark.parametrize("steps", MODULE_STEPS.values(), ids=MODULE_STEPS)
def test_kernels_in_a_module(shop, steps):
    write_module(shop, "inline constexpr int value = 7;")
    for step in steps:
        shop.compile("-std=c++20", *step.split())
    shop.compile("-std=c++20", "-fprebuilt-module-path=.", shop.write("a.cpp", IMPORTER), "kernels.o", "-o", "a")
    assert shop.run("./a") == "21 7 3"


def test_kernels_cannot_take_the_hosts_side_from_a_module(shop):
    write_module(shop, "#ifdef __SYCL_DEVICE_ONLY__\n#define value 7\n#else\n#define value 0\n#endif")
    shop.compile("-std=c++20", *MODULE_STEPS["one step"][0].split())
    shop.compile("-std=c++20", "--precompile", "kernels.cppm", "-o", "whole.pcm")
    for user in ["-fprebuilt-module-path=.", shop.write("a.cpp", IMPORTER)], ["whole.pcm"]:
        result = shop.attempt(shop.compiler, "-std=c++20", "-c", *user)
        assert result.returncode == 1
        assert "cannot use the module 'kernels', which tests __SYCL_DEVICE_ONLY__" in result.stderr


def test_commands_that_link_no_program_get_no_library(shop, source):
    shop.compile(shop.write("all.hpp", ""), "-o", "all.hpp.pch")
    assert (shop.folder / "all.hpp.pch").read_bytes().startswith(b"CPCH")
    assert shop.attempt(shop.compiler, "-target", "x86_64-linux-gnu", "-v").returncode == 0
    shop.compile("-c", source)
    shop.compile("-r", "a.o", "-o", "part.o")
    shop.compile("part.o", "-lsycl", "-o", "a")
    assert shop.run("./a") == "7"


@pytest.mark.parametrize("model", [["-fp-model=precise"], ["-fp-model", "precise"]])
def test_flags_of_intels_compiler(shop, model):
    flags = "-xHost", "-foffload-fp32-prec-div", "-fno-offload-fp32-prec-sqrt", "--cuda-gpu-arch=sm_80", *model
    command = shop.attempt(shop.compiler, "-###", "-Werror", "-c", shop.write("a.cpp", ""), "-qopenmp", *flags)
    assert command.returncode == 0, command.stderr
    assert '"-fopenmp"' in command.stderr
    assert '"contract=on"' in command.stderr


def test_a_constant_from_another_file_is_refused_when_the_kernel_is_compiled(shop):
    text = """
    extern const int later[2], elsewhere[2];
    template <class T> struct Table { static const T values[2]; };
    void f(sycl::queue q, int* p) { q.single_task([=] { *p = later[*p] + Table<int>::values[*p] + elsewhere[*p]; }); }
    const int later[2] = {1, 2};
    template <class T> const T Table<T>::values[2] = {3, 4};
    """
    errors = shop.attempt(shop.compiler, "-c", shop.write("a.cpp", text)).stderr
    assert "cannot use 'elsewhere', whose value is in another file" in errors
    assert errors.count("error: ") == 1
