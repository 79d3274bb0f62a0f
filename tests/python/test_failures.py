"""Each exception has the Diagnostic, with the Python line."""

import inspect
import os
import pickle
import subprocess
import sys

import candor
import numpy
import pytest
from candor.compiler import SyclKernelBundleCompilationError, create_kernel_bundle_from_sycl_source
from candor.memory import MemoryUSMDevice, MemoryUSMShared, USMAllocationError

EMPTY = """#include <sycl/sycl.hpp>
extern "C" SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((sycl::ext::oneapi::experimental::nd_range_kernel<1>)) void empty() {}
"""


def failure_of(kind, action):
    with pytest.raises(kind) as caught:
        action()
    error = caught.value
    assert (error.file, error.line) == (__file__, action.__code__.co_firstlineno)
    assert f"{__file__}:{error.line}" in str(error)
    twin = pickle.loads(pickle.dumps(error))
    assert (type(twin), str(twin)) == (type(error), str(error))
    assert repr(vars(twin)) == repr(vars(error))
    return error


@pytest.mark.parametrize("method", ["submit", "submit_async"])
def test_a_group_of_twice_the_maximum(queue, kernel, method):
    most = queue.sycl_device.max_work_group_size
    submit = getattr(queue, method)
    error = failure_of(candor.SyclKernelSubmitError, lambda: submit(kernel("check"), [1], [2 * most], [2 * most]))
    assert str(error).startswith(f"Kernel submission to Sycl queue failed: {queue.backend.name} backend: ")
    assert (error.code, error.errc, error.kernel) == ("group-too-large", "nd_range", "check")
    assert (error.facts["given"], error.facts["allowed"]) == (str(2 * most), str(most))
    assert queue.name in error.device
    assert error.fixes
    submit(kernel("check"), [1], [1], [1]).wait()


def test_a_range_past_int(queue):
    bundle = create_kernel_bundle_from_sycl_source(queue, EMPTY, copts=["-fsycl-id-queries-range=int"])
    empty = bundle.get_sycl_kernel("empty")
    error = failure_of(candor.SyclKernelSubmitError, lambda: queue.submit(empty, [], [2_147_483_712], [64]))
    assert (error.code, error.facts["given"], error.facts["allowed"]) == ("range-too-large", "2147483712", "2147483647")
    assert "-fsycl-id-queries-range" in " ".join(error.fixes)


@pytest.mark.parametrize(
    ("ranges", "words"),
    [
        (([], None), "0 dimensions"),
        (([1] * 4, None), "4 dimensions"),
        (([-1], None), "is -1"),
        (([2.0], None), "is 2.0"),
        (([4], [2, 2]), "`lS` has 2"),
    ],
)
def test_what_is_no_range(queue, kernel, ranges, words):
    error = failure_of(candor.SyclKernelInvalidRangeError, lambda: queue.submit(kernel("check"), [1], *ranges))
    assert words in error.message


def test_a_later_failure_names_the_line_of_its_submit(queue, kernel):
    line = inspect.currentframe().f_lineno + 1
    queue.submit_async(kernel("check"), [0], [1])
    with pytest.raises(RuntimeError, match="value > 0") as caught:
        queue.wait()
    assert (caught.value.code, caught.value.file, caught.value.line) == ("kernel-trap", __file__, line)
    failure_of(candor.SyclKernelSubmitError, lambda: queue.submit(kernel("check"), [0], [1]))


def test_a_failed_build_has_the_log(queue):
    source = "\r\n\r\nint x = y;"
    error = failure_of(SyclKernelBundleCompilationError, lambda: create_kernel_bundle_from_sycl_source(queue, source))
    assert "source.cpp:3:9: error: use of undeclared identifier 'y'" in error.facts["log"]


@pytest.mark.parametrize(
    ("kind", "code", "action"),
    [
        (candor.SyclDeviceCreationError, "no-device", lambda: candor.SyclDevice("hip:9")),
        (candor.SyclDeviceCreationError, "invalid-argument", lambda: candor.SyclDevice("gpus")),
        (candor.SyclDeviceCreationError, "no-device", lambda: candor.select_device_with_aspects(["cpu", "gpu"])),
        (candor.SyclQueueCreationError, "no-device", lambda: candor.SyclQueue("hip:9")),
        (candor.SyclContextCreationError, "invalid-argument", lambda: candor.SyclContext([])),
        (ValueError, "no-device", lambda: candor.SyclPlatform("hip:9")),
        (ValueError, "invalid-argument", lambda: candor.SyclQueue(property="ordered")),
        (TypeError, "invalid-argument", lambda: candor.SyclQueue(3)),
        (USMAllocationError, "out-of-memory", lambda: MemoryUSMDevice(1 << 60)),
        (ValueError, "invalid-argument", lambda: MemoryUSMShared(-1)),
        (ValueError, "outside-allocation", lambda: candor.SyclQueue().memcpy(bytearray(4), bytes(8), 8)),
        (TypeError, "bad-argument", lambda: candor.SyclQueue().memcpy(bytes(8), bytes(8), 8)),
        (BufferError, "invalid-argument", lambda: memoryview(MemoryUSMDevice(8))),
        (TypeError, "bad-argument", lambda: candor.SyclQueue().submit("name", [], [1])),
    ],
)
def test_other_failures(kind, code, action):
    assert failure_of(kind, action).code == code


def test_no_device_tells_why():
    error = failure_of(candor.SyclDeviceCreationError, lambda: candor.select_accelerator_device())
    assert candor.SyclDevice().name in str(error)


def test_a_missing_clang_tells_the_command(tmp_path):
    program = "import candor; candor.compiler.create_kernel_bundle_from_sycl_source(candor.SyclQueue(), '')"
    settings = os.environ | {"CANDOR_LLVM_DIR": str(tmp_path)}
    result = subprocess.run([sys.executable, "-c", program], env=settings, capture_output=True, text=True, check=False)
    assert "sudo apt-get install clang-22" in result.stderr


@pytest.mark.skipif(os.environ.get("CANDOR_CHECK") != "1", reason="needs checked mode")
def test_an_array_is_an_allocation_of_its_own(queue, kernel, shared):
    whole = shared([1] * 16, "f4")
    for y in [whole[4:8], *([numpy.ones(4, "f4")] if queue.sycl_device.is_cpu else [])]:
        queue.submit(kernel("axpy"), [y, whole[8:], 1, 4], [8])
        error = failure_of(
            candor.SyclKernelSubmitError, lambda y=y: queue.submit(kernel("axpy"), [y, whole[8:], 1, 6], [8])
        )
        assert error.message == "read past the end of `y`: index 4, size 4"
        assert (error.facts["count"], error.facts["place"]) == ("2", "source.cpp:10, in `axpy`")
    assert whole.tolist() == [1] * 4 + [3] * 4 + [1] * 8
