"""SYCL source at run time, and Python."""

import importlib.util
import itertools
import sys
from pathlib import Path

from contest import SOURCES, Contender, Seconds, compare, program
from workbench import Bench


def source(bench: Bench) -> None:
    if not bench.icpx:
        return

    def cold_and_cached(path: Path, **settings: str | Path) -> Contender:
        numbers = itertools.count(1)

        def run() -> Seconds:
            once = program(path, str(next(numbers)), **settings)
            return {"cold": once()["first_result"], "cached": once()["first_result"]}

        return run

    ours = cold_and_cached(
        bench.build("from_source.cpp", bench.compiler, "-O2"),
        ONEAPI_DEVICE_SELECTOR="cpu:0",
        CANDOR_CACHE_DIR=bench.folder / "candor",
    )
    theirs = cold_and_cached(
        bench.with_dpcpp("from_source.cpp"),
        **bench.dpcpp_settings(),
        SYCL_CACHE_PERSISTENT="1",
        SYCL_CACHE_DIR=bench.folder / "dpcpp",
    )
    compare("From SYCL source to the first result", ours, {"DPC++": theirs}, bench.rounds)


def python(bench: Bench) -> None:
    def launches(python: str | Path, package: str, device: str, **settings: str | Path) -> Contender:
        return program(python, SOURCES / "launch.py", package, device, PYTHONPATH=bench.prefix / "python", **settings)

    if (home := bench.prefix / "dpctl").exists():
        driver = home / "lib/libintelocl.so"
        dpctl = launches(
            home / "bin/python", "dpctl", "opencl:cpu", LD_LIBRARY_PATH=driver.parent, OCL_ICD_FILENAMES=driver
        )
        compare(
            "From Python, on the CPU", launches(sys.executable, "candor", "native_cpu"), {"dpctl": dpctl}, bench.rounds
        )
    else:
        print(f"\nNo comparison with dpctl: `make bench` installs that into {home}.")
    if "cuda" not in bench.devices or not importlib.util.find_spec("cupy"):
        return print("\nNo comparison with CuPy: that needs an NVIDIA GPU, and CuPy in this Python.")
    ours, cupy = (launches(sys.executable, package, "cuda") for package in ("candor", "cupy"))
    compare("From Python, on CuPy's arrays", ours, {"RawKernel": cupy}, bench.rounds)


def short_api(bench: Bench) -> None:
    def workloads(package: str, device: str) -> Contender:
        return program(sys.executable, SOURCES / "short_api.py", package, device, PYTHONPATH=bench.prefix / "python")

    for device, peer in ("cpu", "numba"), ("cuda", "cupy"):
        if device in bench.devices and importlib.util.find_spec(peer):
            title = f"Kernels from Python, on {bench.devices[device]}"
            compare(title, workloads("candor", device), {peer: workloads(peer, device)}, bench.rounds)
        else:
            print(f"\nNo comparison with {peer}: that needs it in this Python, and a {device} device.")
