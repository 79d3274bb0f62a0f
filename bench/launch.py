"""Launches from Python: `launch.py candor|dpctl|cupy DEVICE`. It prints lines of "name seconds"."""

import ctypes
import importlib
import statistics
import sys
import time
from collections.abc import Callable
from typing import Any

LAUNCHES = 2000
REPEATS = 15
ITEMS = 64

BODY = "if (i < n) y[i] += x[i];"
SYCL = f"""#include <sycl/sycl.hpp>
extern "C" SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((sycl::ext::oneapi::experimental::nd_range_kernel<1>))
void add(int* y, const int* x, int n) {{
  const int i = sycl::ext::oneapi::this_work_item::get_nd_item<1>().get_global_id(0); {BODY}
}}"""
OPENCL = f"kernel void add(global int* y, global const int* x, int n) {{ const int i = get_global_id(0); {BODY} }}"
CUDA = f'extern "C" __global__ void add(int* y, const int* x, int n) {{ const int i = threadIdx.x; {BODY} }}'

Step = Callable[[], object]


def measure(launch: Step, launch_and_wait: Step, wait: Step, total: Callable[[], int]) -> None:
    for name, step in ("launch", launch), ("launch_and_wait", launch_and_wait):
        seconds = []
        for _ in range(REPEATS + 1):
            start = time.perf_counter()
            for _ in range(LAUNCHES):
                step()
            wait()
            seconds.append((time.perf_counter() - start) / LAUNCHES)
        print(name, statistics.median(seconds[1:]))
    if total() != 2 * (REPEATS + 1) * LAUNCHES * ITEMS:
        sys.exit("wrong result")


def on_usm(module: Any, device: str) -> None:
    queue = module.SyclQueue(device, property="in_order")
    if module.__name__ == "candor":
        kernel = module.compiler.create_kernel_bundle_from_sycl_source(queue, SYCL).get_sycl_kernel("add")
    else:
        kernel = (
            importlib.import_module("dpctl.program").create_program_from_source(queue, OPENCL).get_sycl_kernel("add")
        )
    y, x = (
        importlib.import_module(f"{module.__name__}.memory").MemoryUSMDevice(4 * ITEMS, queue=queue) for _ in range(2)
    )
    y.memset()
    x.copy_from_host(bytearray((1).to_bytes(4, "little") * ITEMS))
    arguments, size = [y, x, ctypes.c_int(ITEMS)], [ITEMS]
    events: list[object] = []  # Releasing an event is not part of the launch.

    def wait() -> None:
        queue.wait()
        events.clear()

    measure(
        lambda: events.append(queue.submit_async(kernel, arguments, size, size)),
        lambda: queue.submit(kernel, arguments, size, size),
        wait,
        lambda: sum(memoryview(y.tobytes()).cast("i")),
    )


def on_cupy_arrays(module: Any, device: str) -> None:
    cupy = importlib.import_module("cupy")
    y, x = cupy.zeros(ITEMS, "i4"), cupy.ones(ITEMS, "i4")
    if module is cupy:
        raw, arguments, wait = (
            cupy.RawKernel(CUDA, "add"),
            (y, x, cupy.int32(ITEMS)),
            cupy.cuda.get_current_stream().synchronize,
        )
        measure(
            lambda: raw((1,), (ITEMS,), arguments),
            lambda: (raw((1,), (ITEMS,), arguments), wait()),
            wait,
            lambda: int(y.sum()),
        )
        return
    queue, arguments, size = module.SyclQueue(device), (y, x, ITEMS), (ITEMS,)
    kernel = module.compiler.create_kernel_bundle_from_sycl_source(queue, SYCL).get_sycl_kernel("add")
    measure(
        lambda: queue.submit_async(kernel, arguments, size, size),
        lambda: queue.submit(kernel, arguments, size, size),
        queue.wait,
        lambda: int(y.sum()),
    )


if __name__ == "__main__":
    _, package, filter_string = sys.argv
    (on_cupy_arrays if filter_string.startswith("cuda") else on_usm)(importlib.import_module(package), filter_string)
