"""An explicit -ffp-contract holds for each file, and for each side under -Xarch_device and -Xarch_host."""

from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(" fma " not in Path("/proc/cpuinfo").read_text(), reason="the processor cannot fuse")

# Each returns a bit that tells whether it was fused.
FUNCTIONS = """
SYCL_EXTERNAL int NAME(const float* x) {
  const float product = x[0] * x[0];
  const auto under_pragma = [](float a, float c) {
#pragma clang fp contract(on)
    return a * a - c;
  };
  return 100 * (product - x[3] != 0) + 10 * (x[1] * x[1] - x[3] != 0) + (under_pragma(x[2], x[3]) != 0);
}
"""

MAIN = """
float* x = sycl::malloc_shared<float>(4, q);
int* fused = sycl::malloc_shared<int>(2, q);
x[0] = x[1] = x[2] = 1 + 0x1p-13f, x[3] = 1 + 0x1p-12f;
q.single_task([=] { fused[0] = own(x); }).wait();
q.single_task([=] { fused[1] = other(x); }).wait();
std::printf("%03d %03d %03d", fused[0], fused[1], other(x));
"""


@pytest.fixture(scope="module")
def main_object(shared_shop):
    """It is compiled with -ffp-contract=off, which must not reach the other file."""
    before = "SYCL_EXTERNAL int other(const float* x);" + FUNCTIONS.replace("NAME", "own")
    shared_shop.write("main.cpp", f"{before}\nint main() {{ sycl::queue q; {MAIN} }}")
    shared_shop.compile("-c", "main.cpp", "-ffp-contract=off")
    return shared_shop.folder / "main.o"


# The digits are for two statements, for one expression, and for one expression under a pragma that allows it.
@pytest.mark.parametrize(
    ("flags", "in_kernel", "on_host"),
    [
        ("", "111", "011"),
        ("-ffp-contract=on", "011", "011"),
        ("-ffp-contract=fast -ffp-contract=off", "001", "001"),
        ("-Xarch_device -ffp-contract=off", "001", "011"),
        ("-Xarch_device -ffp-contract=on", "011", "011"),
        ("-Xarch_device -ffp-contract=fast -ffp-contract=off", "111", "001"),
        ("-Xarch_host -ffp-contract=off", "111", "001"),
        ("-Xarch_device -ffp-contract=off -save-temps", "001", "011"),
        ("@flags.txt", "001", "011"),
        ("-Xarch_device -ffp-contract=off -include two_parses.hpp", "001", "011"),
    ],
)
def test_each_file_and_each_side_has_its_own_mode(shop, main_object, flags, in_kernel, on_host):
    shop.write("two_parses.hpp", "#ifdef __SYCL_DEVICE_ONLY__\n#endif\n", prelude="")
    shop.write("flags.txt", '-Xarch_device\r\n"-ffp-contract=off"\r\n', prelude="")
    shop.write("other.cpp", FUNCTIONS.replace("NAME", "other"), prelude="#include <sycl/khr/split_headers/version.hpp>")
    shop.compile("-O2", "-mfma", "other.cpp", main_object, "-o", "main", *flags.split())
    assert shop.run("./main") == f"001 {in_kernel} {on_host}"


def test_the_operators_of_vec_are_fused_unless_their_caller_has_a_pragma(shop):
    body = """
    sycl::float4* x = sycl::malloc_shared<sycl::float4>(3, q);
    x[0] = x[1] = 1 + 0x1p-13f, x[2] = 1 + 0x1p-12f;
    q.single_task([=] { x[0] = x[0] * x[0] - x[2]; });
    q.single_task([=] {
    #pragma clang fp contract(off)
      x[1] = x[1] * x[1] - x[2];
    });
    q.wait();
    std::printf("%a %a", x[0][3], x[1][3]);"""
    assert shop.run(shop.program(body, "-O2")) == "0x1p-26 0x0p+0"


def test_a_bad_mode_for_the_device_is_refused(shop):
    result = shop.attempt(shop.compiler, "-Xarch_device", "-ffp-contract=no", "a.cpp")
    assert result.returncode == 1
    assert "invalid value in '-ffp-contract=no'" in result.stderr
