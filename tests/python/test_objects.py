"""Devices, platforms, contexts, queues and their copies."""

import ctypes
import inspect
import subprocess
import sys
from pathlib import Path

import candor
import numpy as np
import pytest
from candor._info import Info

MODULES = [candor, candor.memory, candor.utils, candor.compiler, candor.compiler.utils, candor.program]


def test_each_attribute_of_a_device_answers():
    device = candor.SyclDevice()
    answers = {name: getattr(device, name) for name, each in inspect.getmembers(type(device)) if isinstance(each, Info)}
    assert answers["max_work_item_sizes3d"][2] == answers["max_work_item_sizes1d"][0]
    assert answers["is_gpu"] == (answers["device_type"] == candor.device_type.gpu) != answers["has_aspect_cpu"]
    assert answers["global_mem_cache_type"] == candor.global_mem_cache_type.read_write
    assert answers["partition_type_property"] == candor.partition_property.no_partition
    shares_atomics = device.has_aspect_usm_atomic_host_allocations or device.has_aspect_usm_atomic_shared_allocations
    scopes = tuple(scope for scope in candor.memory_scope if shares_atomics or scope != candor.memory_scope.system)
    assert answers["atomic_memory_scope_capabilities"] == scopes


@pytest.mark.parametrize("backend", [True, False])
@pytest.mark.parametrize("kind", [True, False])
def test_a_filter_string_selects_its_device(backend, kind):
    for device in candor.get_devices():
        assert candor.SyclDevice(f" {device.get_filter_string(backend, kind).upper()} ") == device


def test_backends_keep_the_values_of_dpctl():
    assert [(each.value, each.name) for each in candor.backend_type] == list(
        enumerate(["all", "cuda", "hip", "level_zero", "opencl", "cpu", "offload"], 1)
    )


def test_queues_share_the_default_context(queue):
    assert queue.sycl_context == candor.SyclContext() == queue.sycl_device.sycl_platform.default_context
    assert candor.SyclContext([queue.sycl_device]) != queue.sycl_context
    assert candor.SyclQueue(queue._get_capsule()) == queue != candor.SyclQueue()


def test_the_c_interface_takes_its_handles():
    library = ctypes.CDLL(Path(candor.__file__).parent / "lib/libcandor_c.so.0")
    library.DPCTLQueue_IsInOrder.restype = ctypes.c_bool
    for name in "in_order", "default":
        queue = candor.SyclQueue(property=name)
        assert library.DPCTLQueue_IsInOrder(ctypes.c_void_p(queue.addressof_ref())) == (name == "in_order")


def test_commands_follow_each_other_without_events(queue):
    first, second = (candor.memory.MemoryUSMDevice(1 << 22, queue) for _ in range(2))
    result = bytearray(1 << 22)
    for value in range(1, 9):
        queue.memset_async(first, value)
        queue.memcpy_async(second, first, 1 << 22)
        queue.memcpy(result, second, 1 << 22)
        assert result.count(value) == len(result)


def test_the_timer_adds_up_its_blocks():
    queue = candor.SyclQueue(property="enable_profiling")
    memory, timer = (
        candor.memory.MemoryUSMDevice(1 << 20, queue),
        candor.SyclTimer(host_timer=iter([1, 3, 7, 8]).__next__),
    )
    events = []
    for _ in range(2):
        with timer(queue):
            events.append(queue.memset_async(memory, 1))
    assert timer.dt.host_dt == 3
    for (before, after), event in zip(timer.bracketing_events, events, strict=True):
        assert before.profiling_info_submit < event.profiling_info_submit < after.profiling_info_submit
    assert timer.dt.device_dt > 0


def test_opencl_c_takes_typed_values(queue, shared):
    if not queue.sycl_device.can_compile("opencl"):
        with pytest.raises(candor.compiler.SyclKernelBundleCompilationError, match="cannot build OpenCL C"):
            candor.program.create_program_from_source(queue, "")
        pytest.skip("the device cannot build OpenCL C")
    source = "kernel void set(global int* out, int value) { *out = value + MORE; }"
    kernel = candor.program.create_program_from_source(queue, source, "-DMORE=2").get_sycl_kernel("set")
    out = shared([0], "i4")
    queue.submit(kernel, [out, np.int32(5)], [1])
    assert out[0] == 7
    with pytest.raises(TypeError, match=r"argument 1 is a Python number(?s:.*)ctypes.c_int"):
        queue.submit(kernel, [out, 5], [1])


def test_opencl_c_pointers_check_their_arrays(queue, shared):
    if not queue.sycl_device.can_compile("opencl"):
        pytest.skip("the device cannot build OpenCL C")
    source = "kernel void last(local int* spare, global uint* out, constant float4* in) { *out = in->w; }"
    kernel = candor.program.create_program_from_source(queue, source).get_sycl_kernel("last")
    spare, out, given = candor.WorkGroupMemory(4), shared([0], "u4"), shared([1, 2, 3, 4], "f4")
    given.flags.writeable = False
    queue.submit(kernel, [spare, out, given], [1], [1])
    assert out[0] == 4
    for arrays, words in [
        ([out, shared([1, 2], "f8")], "`const float4 \\*`, needs elements of 16-byte records"),
        ([out.view("f4"), given], "needs elements of uint32"),
        ([given.view("u4"), given], "is read-only"),
    ]:
        with pytest.raises(TypeError, match=words):
            queue.submit(kernel, [spare, *arrays], [1], [1])


def test_the_doctor_sees_this_process(capsys):
    report = candor.doctor()
    assert capsys.readouterr().out == str(report)
    assert "as this process sees it" in report.text
    assert f"{candor.SyclDevice().name}: ran a kernel" in report.text
    assert report.healthy == report.details["healthy"] == ("All is well" in report.text)


@pytest.mark.parametrize("module", MODULES)
def test_all_that_is_public_has_a_docstring(module):
    for each in (getattr(module, name) for name in module.__all__):
        assert each.__doc__, each
        if inspect.isclass(each) and not issubclass(each, Exception | tuple | candor.enum_types.Enum):
            members = [member for member in inspect.getmembers(each) if not member[0].startswith("_")]
            assert [name for name, member in members if not member.__doc__] == []


def test_the_stub_has_the_names_of_the_native_module():
    stub = {}
    text = (Path(candor.__file__).parent / "_core.pyi").read_text().replace("from .", "from candor.")
    exec(
        f"from __future__ import annotations\ntype_check_only = lambda c: c\n{text.replace(', type_check_only', '')}",
        stub,
    )
    for name, native in vars(candor._core).items():
        if inspect.isclass(native):
            assert {each for each in vars(native) if "__" not in each} == {
                each for each in dir(stub[name]) if "__" not in each
            }
        elif "__" not in name:
            assert name in stub or name in stub["__annotations__"]


def test_a_program_ends_with_work_in_flight():
    program = "import candor; q = candor.SyclQueue(); q.memcpy_async(bytearray(1 << 26), bytes(1 << 26), 1 << 26)"
    result = subprocess.run([sys.executable, "-c", program], capture_output=True, check=False)
    assert (result.returncode, result.stderr) == (0, b"")


def test_a_sub_device_knows_its_parent_and_runs_copies():
    whole = candor.SyclDevice()
    assert whole.parent_device is None
    with pytest.raises(candor.SyclSubDeviceCreationError):
        whole.create_sub_devices(partition=whole.max_compute_units + 1)
    if whole.partition_max_sub_devices == 0:
        pytest.skip("the device cannot be partitioned")
    part = whole.create_sub_devices(partition=[1, 1])[1]
    assert (part.max_compute_units, part.parent_device, part.get_unpartitioned_parent_device()) == (1, whole, whole)
    assert candor.SyclContext(part).get_devices() == (part,)
    memory = candor.memory.MemoryUSMDevice(4, queue=candor.SyclQueue(part))
    memory.copy_from_host(b"abcd")
    assert bytes(memory.copy_to_host()) == b"abcd"


def test_a_device_is_not_its_own_peer():
    device = candor.SyclDevice()
    assert not device.can_access_peer(device)
    with pytest.raises(ValueError, match="has no peer access"):
        device.enable_peer_access(device)
