"""Kernels run whatever flags the host code is built with."""

import json

import pytest

HEADERS = "#include <array>\n#include <cmath>\n#include <cstring>\n#include <optional>"

# Has a barrier, library code, a memcpy, signed arithmetic, a libm call and an attribute.
KERNEL = """
sycl::buffer<int> out(64);
q.submit([&](sycl::handler& h) {
  sycl::accessor a(out, h);
  sycl::local_accessor<int> tile(64, h);
  h.parallel_for(sycl::nd_range<1>(64, 64), [=](sycl::nd_item<1> it) [[sycl::reqd_work_group_size(64)]] {
    const int me = static_cast<int>(it.get_local_id(0));
    const std::array<int, 3> from{me, me * 2, me << 1};
    std::array<int, 3> to{};
    std::memcpy(to.data(), from.data(), sizeof(int) * (1 + me % 3));
    tile[me] = *std::optional(to[me % 3]) + static_cast<int>(std::sqrt(me * me * 1.0) + 0.5);
    sycl::group_barrier(it.get_group());
    a[me] = tile[63 - me];
  });
});
int sum = 0;
for (int value : out.get_host_access()) sum += value;
std::printf("%d\\n", sum);
"""
SUM = f"{sum(me * (2 if me % 3 == 0 else 3) for me in range(64))}\n"

HARDENING = (
    "-O2 -D_FORTIFY_SOURCE=2 -D_GLIBCXX_ASSERTIONS -fstack-protector-all -fstack-clash-protection -fcf-protection "
    "-ftrivial-auto-var-init=pattern -fno-omit-frame-pointer -fno-plt -fPIE -pie -Wl,-z,relro,-z,now"
)


@pytest.mark.parametrize(
    "flags",
    [
        "-O0",
        "-O0 -g -std=c++20",
        "-O1 -std=c++17 -Wall -Wextra -Wpedantic -Werror",
        "-O2 -g -fvisibility=hidden -ffunction-sections -Wl,--gc-sections",
        "-O3 -march=native -ffast-math",
        "-Os -fno-builtin -fno-pie -no-pie",
        "-O1 -fsanitize=undefined",
        "-O1 -fsanitize=undefined -fsanitize-trap=undefined -ftrapv",
        "-O2 -ffp-model=strict -finstrument-functions",
        "-O1 -g -fsanitize=address",
        "-O0 --coverage",
        "-O2 -fprofile-instr-generate -fcoverage-mapping -fcoverage-mcdc",
        "-O2 -flto -fuse-ld=lld",
        "-O2 -flto=thin",
        "-O2 -save-temps",
        HARDENING,
        "-fsycl -fsycl-targets=nvptx64-nvidia-cuda,spir64 -fsycl-unnamed-lambda -sycl-std=2020 -Werror "
        "-fsycl-device-code-split=per_kernel -Xsycl-target-backend=nvptx64-nvidia-cuda --cuda-gpu-arch=sm_80",
    ],
)
def test_kernel_runs(shop, flags):
    assert shop.run(shop.program(KERNEL, *flags.split(), before=HEADERS)) == SUM


def test_ubsan_still_checks_the_host(shop):
    program = shop.program("q.single_task([] {}).wait(); volatile int n = 1 << 30; n = n * 4;", "-fsanitize=undefined")
    assert "signed integer overflow" in shop.attempt(program).stderr


def test_without_g_the_object_has_no_debug_information_and_no_host_copy_of_the_kernel(shop):
    shop.compile("-O0", "-c", shop.write("a.cpp", "void f(sycl::queue q, int* p) { q.single_task([=] { *p = 1; }); }"))
    assert ".debug_" not in shop.run("readelf", "-S", "a.o")
    assert "operator()" not in shop.run("nm", "-C", "a.o")


@pytest.mark.parametrize(
    ("flags", "limit"),
    [
        ("-fsycl-id-queries-range=int", 2**31 - 1),
        ("-fsycl-id-queries-fit-in-int", 2**31 - 1),
        ("-fsycl-id-queries-range=UINT", 2**32 - 1),
        ("-fsycl-id-queries-range=int -fsycl-id-queries-range=size_t", None),
        ("-fsycl-id-queries-fit-in-int -fno-sycl-id-queries-fit-in-int", None),
    ],
)
def test_a_pinned_index_type_refuses_a_larger_launch(shop, flags, limit):
    fits = limit or 2**32
    body = f"for (size_t n : {{{fits}UL, {fits + 1}UL}}) q.parallel_for(n, [](size_t) {{}}).wait();"
    output = shop.run(shop.program(body, *flags.split()))
    if limit is None:
        assert output == ""
    else:
        failure = json.loads(output.splitlines()[0])
        assert (failure["errc"], failure["facts"]) == ("nd_range", {"given": str(limit + 1), "allowed": str(limit)})
        assert "-fsycl-id-queries-range=size_t" in failure["fixes"][0]


@pytest.mark.parametrize("flag", ["-fsycl-id-queries-range=long", "-fsycl-device-only"])
def test_a_flag_that_cannot_be_honoured_is_refused(shop, flag):
    result = shop.attempt(shop.compiler, flag, "a.cpp")
    assert result.returncode == 1
    assert flag in result.stderr


def test_it_serves_as_a_plain_compiler(shop):
    assert "clang version 22" in shop.run(shop.compiler, "--version")
    assert shop.attempt(shop.compiler, "-v").returncode == 0
    shop.write("flags", '-fsycl -DANSWER=42 -o "a b"', prelude="")
    shop.compile("@flags", "-x", "c", shop.write("a.c", "int main(void) { return ANSWER; }", prelude=""))
    assert shop.attempt("./a b").returncode == 42


def test_a_missing_clang_gives_the_install_command(shop):
    result = shop.attempt(shop.compiler, "a.cpp", CANDOR_LLVM_DIR="/nowhere")
    assert "/nowhere/bin/clang++" in result.stderr
    assert "apt-get install clang-22" in result.stderr


def test_a_bad_attribute_is_an_error_at_its_line(shop):
    shop.write("a.cpp", "void f(sycl::queue q) {\nq.single_task([]() [[sycl::reqd_work_group_size(0)]] {}); }")
    result = shop.attempt(shop.compiler, "-c", "a.cpp")
    assert "a.cpp:4:" in result.stderr
    assert "error: 'sycl::reqd_work_group_size' takes positive sizes" in result.stderr
