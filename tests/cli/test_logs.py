"""CANDOR_LOG and the UR_LOG_ variables."""

import re

import pytest

ADAPTERS = ["CUDA", "HIP", "Level Zero", "Native CPU", "OpenCL", "Offload"]


@pytest.fixture
def ls(shop, driver):
    def run(drivers="cpu", **settings):
        result = shop.attempt(shop.build / "bin/sycl-ls", **driver(drivers) | {"ONEAPI_DEVICE_SELECTOR": ""} | settings)
        assert result.returncode == 0
        return result

    return run


def test_each_adapter_is_told_once_and_then_the_total(ls):
    log = ls("cuda-stand-in,intel", CANDOR_LOG="info").stderr
    found = re.findall(r"^candor: info: (.+): found (\d+) platforms$", log, re.MULTILINE)
    assert [name for name, _ in found] == ADAPTERS
    assert {("CUDA", "1"), ("OpenCL", "1"), ("Native CPU", "1")} <= set(found)
    assert re.findall(r"loaded the (.+) adapter", log) == ADAPTERS
    assert log.endswith("candor: info: loaded 6 of 6 adapters; 0 not asked\n")


def test_an_adapter_that_is_not_loaded_has_its_reason(shop, ls):
    shop.write("libcuda.so.1", "not a library", prelude="")
    log = ls(CANDOR_LOG="info", LD_LIBRARY_PATH=shop.folder, ONEAPI_DEVICE_SELECTOR="cuda:*;cpu:*").stderr
    assert re.search(r"did not load the CUDA adapter: .*libcuda.so.1: file too short", log)
    assert "did not load the HIP adapter: it is hidden by ONEAPI_DEVICE_SELECTOR=cuda:*;cpu:*" in log
    assert re.findall(r"info: (.+): found", log) == ["CUDA", "Native CPU"]
    assert "loaded 1 of 6 adapters; 4 not asked" in log


def test_opencl_tells_of_no_platform_and_of_a_platform_without_devices(ls):
    assert (
        "-1001 (CL_PLATFORM_NOT_FOUND_KHR) [backend-error]\n  call    clGetPlatformIDs" in ls(CANDOR_LOG="info").stderr
    )
    log = ls("debian-pocl", CANDOR_LOG="info", POCL_DEVICES="none").stderr
    assert "OpenCL: found 1 platforms" in log
    assert "the platform `Portable Computing Language` has no device" in log


def test_a_variable_takes_over_its_part(shop, ls):
    result = ls(
        UR_LOG_NATIVE_CPU=" Level: INFO ;flush:debug;output:stdout;\r\n",
        UR_LOG_LOADER="level:info;output:file,my log, 1",
    )
    assert result.stdout.startswith("<NATIVE_CPU>[INFO]: Native CPU: found 1 platforms\n")
    assert result.stderr == ""
    assert "<LOADER>[INFO]: loaded the Native CPU adapter\n" in (shop.folder / "my log, 1").read_text()
    log = ls(CANDOR_LOG="info", UR_LOG_OPENCL="level:info", UR_LOG_HIP="level:quiet").stderr
    assert (log.count("OpenCL: found"), log.count("HIP: found")) == (1, 0)


@pytest.mark.parametrize(
    ("part", "advice"),
    [
        ("level:loud", "debug, info, warning, error, quiet"),
        ("level=info", "level:LEVEL"),
        ("output:file", "file,PATH"),
        ("output:printer", "stdout, stderr"),
        ("output:file,no/such/folder", "No such file or directory"),
    ],
)
def test_a_malformed_part_is_named_and_the_rest_holds(ls, part, advice):
    warning, *rest = ls(UR_LOG_NATIVE_CPU=f"level:info;{part}").stderr.splitlines()
    assert warning.startswith(f"candor: warning: UR_LOG_NATIVE_CPU=level:info;{part}: `{part}` is ignored: ")
    assert advice in warning
    assert rest == ["<NATIVE_CPU>[INFO]: Native CPU: found 1 platforms"]


def test_a_value_past_the_limit_is_ignored(ls):
    assert "found 1 platforms" in ls(UR_LOG_NATIVE_CPU="level:info".ljust(4096, ";")).stderr
    log = ls(UR_LOG_NATIVE_CPU="level:info".ljust(4097, ";")).stderr
    assert log == "candor: warning: UR_LOG_NATIVE_CPU is ignored: it has 4097 characters, and at most 4096 are read\n"
