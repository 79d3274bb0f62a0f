"""Each call of each driver fails in turn, and each error that a driver can give comes back under its name."""

import json
import re
from pathlib import Path

import pytest

ADAPTERS = Path(__file__).parents[2] / "src/adapter"

# An error of each backend that is of no particular kind.
PLAIN = {
    "cuda": (999, "CUDA_ERROR_UNKNOWN"),
    "hip": (1, "hipErrorInvalidValue"),
    "level_zero": (0x7FFFFFFE, "ZE_RESULT_ERROR_UNKNOWN"),
    "opencl": (-30, "CL_INVALID_VALUE"),
    "offload": (1, "OL_ERRC_UNKNOWN"),
}

# Failures that change nothing: of a hint, and of giving back a reference.
IGNORED = {"hipMemPrefetchAsync", "clReleaseEvent"}


@pytest.fixture
def fail(shared_shop, driver):
    def run(backend, call="", number=0, **settings):
        """The Diagnostics, with their causes, and what was printed where nothing could be thrown."""
        settings |= driver(f"{backend}-stand-in") | {"STAND_IN_FAIL": f"{call}={number}"}
        # A kernel that fails to load ahead is loaded again by its launch, which would hide a failure that comes once.
        for history in shared_shop.cache.glob("*.history"):
            history.unlink()
        result = shared_shop.attempt(shared_shop.build / "tests/workload", **settings)
        assert result.returncode in ({0, 1} if "candor: error" in result.stderr else {0}), (call, result.stderr)
        failures = [json.loads(line) for line in result.stdout.splitlines()]
        return failures + [cause for failure in failures for cause in failure.get("causes", [])], result.stderr

    return run


@pytest.mark.parametrize(("backend", "settings"), [*((name, {}) for name in PLAIN), ("opencl", {"STAND_IN_NO_USM": 1})])
def test_every_call_may_fail(shop, fail, backend, settings):
    assert fail(backend, STAND_IN_CALLS=shop.folder / "calls", **settings) == ([], "")
    calls = (shop.folder / "calls").read_text().split()
    assert len(calls) >= 20
    assert ("clEnqueueSVMMemFill" in calls) == bool(settings)
    number, name = PLAIN[backend]
    for call in calls:
        failures, printed = fail(backend, call, number, STAND_IN_CALLS=shop.folder / call, **settings)
        if call not in (shop.folder / call).read_text().split():
            continue  # a wait, for work that this time had already finished
        native = {"number": number, "name": name, "call": call.removesuffix("_v2")}
        thrown = any(failure.get("native") == native and failure["backend"] == backend for failure in failures)
        told = thrown or f"{backend} backend failed with error: {number} ({name})" in printed
        assert told != (call in IGNORED), (call, failures, printed)


@pytest.mark.parametrize(
    ("backend", "call"), [("level_zero", "zeInit"), ("opencl", "clGetPlatformIDs"), ("offload", "olInit")]
)
def test_every_error_has_its_name(fail, backend, call):
    errors = re.findall(r"X\(([A-Z_]+), (-?\w+)\)", (ADAPTERS / backend / "api.hpp").read_text())
    assert len(errors) > 20
    for name, number in errors:
        failures, _ = fail(backend, call, int(number, 0))
        assert {"number": int(number, 0), "name": name, "call": call} in [each.get("native") for each in failures]


@pytest.mark.parametrize(
    ("backend", "call", "number", "code"),
    [
        ("cuda", "cuMemAlloc_v2", 2, "out-of-memory"),
        ("hip", "hipMalloc", 2, "out-of-memory"),
        ("level_zero", "zeMemAllocDevice", 0x70000003, "out-of-memory"),
        ("opencl", "clCreateBuffer", -4, "out-of-memory"),
        ("offload", "olMemAlloc", 7, "out-of-memory"),
        ("cuda", "cuStreamQuery", 700, "device-fault"),
        *(("cuda", "cuStreamQuery", number, "device-fault") for number in (214, 220, 226, 710, 721, 810, 911)),
        ("hip", "hipStreamSynchronize", 700, "device-fault"),
        ("level_zero", "zeEventHostSynchronize", 0x70000001, "device-fault"),
        ("opencl", "clFinish", -5, "device-fault"),
        ("hip", "hipModuleLoadData", 209, "build-failed"),
        ("opencl", "clBuildProgram", -11, "build-failed"),
        ("offload", "olMemFill", 13, "not-supported"),
    ],
)
def test_one_mistake_has_one_code_on_all_backends(fail, backend, call, number, code):
    failure = fail(backend, call, number)[0][0]
    assert (failure["code"], failure["native"]["number"]) == (code, number)
    assert failure["device"].startswith(f"{backend}:0 ")


@pytest.mark.parametrize(
    ("backend", "call", "number"),
    [
        ("cuda", "cuModuleLoadDataEx", 218),
        ("level_zero", "zeModuleCreate", 0x70000004),
        ("offload", "olCreateProgram", 3),
    ],
)
def test_a_failed_build_has_the_whole_log(fail, backend, call, number):
    failure = fail(backend, call, number)[0][0]
    assert (failure["code"], failure["errc"], failure["kernel"]) == ("build-failed", "build", "work")
    assert "the start of the log" + "." * 5000 + "the end of the log" in failure["message"]


def test_the_first_line_names_the_backend(shop, driver):
    program = shop.program("sycl::buffer<int> b(1); q.fill(sycl::accessor(b), 1);")
    output = shop.run(program, STAND_IN_FAIL=f"zeMemAllocDevice={0x70000003}", **driver("level_zero-stand-in"))
    assert (
        "\nlevel_zero backend failed with error: 1879048195 (ZE_RESULT_ERROR_OUT_OF_DEVICE_MEMORY) [out-of-memory]\n"
        in output
    )


@pytest.mark.parametrize("processor", ["gfx90a", "gfx942", "gfx1100"])
def test_hip_gets_code_for_its_own_gpu(fail, processor):
    assert fail("hip", STAND_IN_PROCESSOR=processor) == ([], "")


@pytest.mark.parametrize(
    ("backend", "node", "answer"),
    [
        ("hip", "/dev/kfd", "100 (hipErrorNoDevice)"),
        ("level_zero", "/dev/dri", "2013265921 (ZE_RESULT_ERROR_UNINITIALIZED)"),
    ],
)
def test_the_real_library_loads_and_reports_no_device(shop, backend, node, answer):
    if Path(node).exists():
        pytest.skip("this machine may have such a device")
    result = shop.attempt(shop.build / "bin/sycl-ls", "--verbose", ONEAPI_DEVICE_SELECTOR=f"{backend}:*")
    assert f"{backend} backend failed with error: {answer}" in result.stdout
