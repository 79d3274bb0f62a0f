"""sycl-ls, ONEAPI_DEVICE_SELECTOR and `candor explain`."""

import json
import re

import pytest


@pytest.fixture
def ls(shop, driver):
    """sycl-ls on a machine with two GPUs."""

    def run(*flags, selector="", **settings):
        settings = driver("cuda-stand-in") | {"ONEAPI_DEVICE_SELECTOR": selector, "STAND_IN_DEVICES": 2} | settings
        return shop.attempt(shop.build / "bin/sycl-ls", *flags, **settings)

    return run


def ids(result):
    assert result.returncode == 0, result.stderr
    if result.stdout.startswith("{"):
        return " ".join(device["id"] for device in json.loads(result.stdout)["devices"] if not device["hidden"])
    return " ".join(re.findall(r"^\[\w+:\w+\]\[(\S+)\]", result.stdout, re.MULTILINE))


def test_lines_have_the_format_of_dpcpp(ls):
    result = ls()
    assert result.stdout.splitlines()[1] == "[cuda:gpu][cuda:1] NVIDIA CUDA, Stand-in GPU 9.0 [CUDA 13.0]"
    assert result.stderr == ""


@pytest.mark.parametrize(
    ("selector", "visible"),
    [
        ("", "cuda:0 cuda:1 cpu:0"),
        ("cuda:1", "cuda:1"),
        ("*:gpu", "cuda:0 cuda:1"),
        ("*:0", "cuda:0 cpu:0"),
        ("native_cpu:*", "cpu:0"),
        ("cuda:0,1;cpu:cpu", "cuda:0 cuda:1 cpu:0"),
        ("!cuda:*", "cpu:0"),
        ("!cuda:0;*:gpu", "cuda:1"),
        ("!hip:*", "cuda:0 cuda:1 cpu:0"),
        (" CUDA : GPU ; ;\r\n", "cuda:0 cuda:1"),
        ("opencl:cpu;level_zero:0.*;cuda:7", ""),
    ],
)
def test_the_selector_chooses(ls, selector, visible):
    assert ids(ls("--json", selector=selector)) == visible


def test_a_selector_takes_the_ids_away_and_what_it_hides_is_told(ls):
    result = ls(selector="cuda:1")
    assert result.stdout == "[cuda:gpu] NVIDIA CUDA, Stand-in GPU 9.0 [CUDA 13.0]\n"
    assert "ONEAPI_DEVICE_SELECTOR=cuda:1 hides cuda:0 (Stand-in GPU), cpu:0" in result.stderr


def test_the_selector_can_be_ignored(ls):
    assert ids(ls("--ignore-device-selectors", selector="nonsense")) == "cuda:0 cuda:1 cpu:0"


@pytest.mark.parametrize(
    ("selector", "marker", "fix"),
    [
        ("gpu", "^^^", "*:gpu"),
        ("cpu:*;cuda", "      ^^^^", "cpu:*;cuda:*"),
        ("cdua:0", "^^^^", "cuda:0"),
        ("cuda:0,cpu:0", "      ^", "cuda:0;cpu:0"),
        ("cuda:", "     ^", "cuda:*"),
        ("cuda:-1", "     ^^", "cuda:*"),
        ("ext_oneapi_cuda:gup", "^^^^^^^^^^^^^^^", "cuda:gpu"),
    ],
)
def test_a_malformed_selector_is_pointed_at(ls, selector, marker, fix):
    result = ls(selector=selector)
    assert result.returncode == 1
    assert f"  seen   {selector}\n         {marker}\n" in result.stderr
    assert result.stderr.endswith(f"export ONEAPI_DEVICE_SELECTOR='{fix}'\n")
    assert ls(selector=fix).stdout.startswith("[cuda:gpu]")


def test_an_endless_selector_is_refused(ls):
    assert "at most 4096" in ls(selector="cuda:0;" * 10000).stderr


def test_a_driver_that_does_not_start_hides_no_other_backend(ls):
    result = ls("--verbose", STAND_IN_FAIL="cuInit=100")
    assert ids(result) == "cpu:0"
    assert "cuda backend failed with error: 100 (CUDA_ERROR_NO_DEVICE)" in result.stdout


def test_a_broken_library_is_reported_in_the_words_of_the_loader(shop, ls):
    shop.write("libcuda.so.1", "not a library", prelude="")
    result = ls("--verbose", LD_LIBRARY_PATH=shop.folder)
    assert ids(result) == "cpu:0"
    assert f"{shop.folder}/libcuda.so.1: file too short" in result.stdout


def test_a_device_that_takes_no_spirv_is_listed_with_the_reason_and_passed_by(shop, driver):
    settings = driver("debian-pocl")
    result = shop.attempt(shop.build / "bin/sycl-ls", **settings)
    assert re.match(r"\[opencl:cpu\] .*\(cannot run SYCL kernels: its OpenCL driver takes no SPIR-V", result.stdout)
    output = shop.run(shop.program(""), **settings)
    assert re.search(r"^  device +opencl:0 \(.*\) cannot run SYCL kernels: .* takes no SPIR-V", output, re.MULTILINE)


def test_the_cpu_backend_does_not_keep_out_a_driver_that_needs_a_newer_tbb(shop, driver):
    assert ids(shop.attempt(shop.build / "bin/sycl-ls", "--json", **driver("cpu,intel"))) == "cpu:0 opencl:0"


def test_the_default_is_a_gpu_or_the_built_in_cpu_and_never_offload(shop, driver):
    program = shop.program(
        'std::printf("%s", candor::device_id(q.get_device()).c_str());', before="#include <candor/backends.hpp>"
    )
    assert shop.run(program, **driver("offload-stand-in,intel,cpu")) == "cpu:0"
    assert shop.run(program, **driver("offload-stand-in,intel")) == "opencl:0"
    assert shop.run(program, **driver("offload-stand-in,hip-stand-in")) == "hip:0"
    assert shop.run(program, **driver("offload-stand-in")) == "offload:0"


def test_explain(shop):
    candor = shop.build / "bin/candor"
    assert "65535" in shop.run(candor, "explain", "[Too-Many-Groups]")
    assert re.search(r"^bad-free +sycl::free was", shop.run(candor, "explain"), re.MULTILINE)
    unknown = shop.attempt(candor, "explain", "nothing")
    assert (unknown.returncode, unknown.stdout) == (1, "")
    assert shop.attempt(candor, "--nonsense").returncode == 2


@pytest.mark.parametrize("arguments", [[], ["docter"]])
def test_a_missing_or_mistyped_command_prints_help(shop, arguments):
    result = shop.attempt(shop.build / "bin/candor", *arguments)
    assert result.returncode == 2
    assert "Account for every GPU" in result.stdout + result.stderr
    assert all(f"`{each}`" in result.stderr for each in arguments)
