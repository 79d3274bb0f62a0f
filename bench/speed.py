"""Compiling, starting, launching and running."""

import shutil
import time
from collections.abc import Callable
from pathlib import Path

from contest import SOURCES, Contender, Seconds, compare, output_of, program
from workbench import Bench


def timed(name: str, action: Callable[[], object]) -> Seconds:
    start = time.perf_counter()
    action()
    return {name: time.perf_counter() - start}


def compiling(bench: Bench) -> None:
    def of(build: Callable[[str], Path], source: str = "add_sycl.cpp") -> Contender:
        return lambda: timed("compile", lambda: build(source))

    def without_cache(*flags: str) -> Contender:
        return of(lambda source: bench.build(source, bench.compiler, "-O2", *flags, CANDOR_CACHE_HEADERS="0"))

    clang = output_of([bench.compiler, "-print-prog-name=clang++"]).strip()
    peers = {"plain C++": of(lambda source: bench.build(source, clang, "-O2"), "add_plain.cpp")}
    peers |= {"DPC++": of(bench.with_dpcpp)} if bench.icpx else {}
    for _ in range(2):  # The second compilation precompiles the header.
        bench.with_candor("add_sycl.cpp")
    compare("A small program, compiled and linked at -O2", of(bench.with_candor), peers, bench.rounds)
    peers |= {"two parses": without_cache(f"-include{SOURCES / 'device_macro.hpp'}")}
    compare("The same, without the precompiled header", without_cache(), peers, bench.rounds)


def starting(bench: Bench) -> None:
    cache = bench.folder / "cache"

    def cold_and_warm(run: Callable[[], object]) -> Contender:
        def both() -> Seconds:
            shutil.rmtree(cache, ignore_errors=True)
            return timed("cold cache", run) | timed("warm cache", run)

        return both

    def ours(path: Path) -> Contender:
        return cold_and_warm(lambda: output_of([path], CANDOR_CACHE_DIR=cache))

    if bench.icpx:
        theirs = bench.with_dpcpp("add_sycl.cpp")
        settings = bench.dpcpp_settings() | {"SYCL_CACHE_PERSISTENT": "1", "SYCL_CACHE_DIR": cache}
        peers = {"DPC++": cold_and_warm(lambda: output_of([theirs], **settings))}
        compare("A small program, from start to end", ours(bench.with_candor("add_sycl.cpp")), peers, bench.rounds)
    alone = bench.with_candor("idle_kernels.cpp")
    crowded = bench.with_candor("idle_kernels.cpp", "-DIDLE=500")
    compare("One kernel, alone and among 500 that never run", ours(alone), {"among 500": ours(crowded)}, bench.rounds)


def launching(bench: Bench) -> None:
    ours = bench.with_candor("launches.cpp")
    on_cpu = program(ours, ONEAPI_DEVICE_SELECTOR="cpu:0")
    compare(bench.devices["cpu"], on_cpu, bench.dpcpp_peer("launches.cpp"), bench.rounds)
    if bench.has_cuda:
        peers = {"bare driver": program(bench.with_nvcc("launches.cu"))}
        compare(bench.devices["cuda"], program(ours, ONEAPI_DEVICE_SELECTOR="cuda:0"), peers, bench.rounds)


def scaling(bench: Bench) -> None:
    path = bench.with_candor("scaling.cpp")
    few, many = (program(path, count, ONEAPI_DEVICE_SELECTOR="cpu:0") for count in ("1000", "10000"))
    compare("A submit among 1,000 and among 10,000", few, {"10,000": many}, bench.rounds)


def cpu_kernels(bench: Bench) -> None:
    def ours(source: str, argument: str) -> Contender:
        return program(bench.with_candor(source), argument, ONEAPI_DEVICE_SELECTOR="cpu:0")

    # Without -ffast-math, g++ vectorises neither sums nor math functions.
    openmp = bench.build("suite/openmp.cpp", "g++", "-O3", "-march=native", "-ffast-math", "-fopenmp")
    peers = bench.dpcpp_peer("suite/sycl.cpp", "cpu") | {"OpenMP": program(openmp, "cpu")}
    compare(bench.devices["cpu"], ours("suite/sycl.cpp", "cpu"), peers, bench.rounds, with_mean=True)
    count = str(1 << 24)
    peers = bench.dpcpp_peer("group_kernels.cpp", count)
    compare("Barriers and reductions", ours("group_kernels.cpp", count), peers, bench.rounds)


def gpu_kernels(bench: Bench) -> None:
    if bench.has_cuda:
        ours = program(bench.with_candor("suite/sycl.cpp"), "gpu", ONEAPI_DEVICE_SELECTOR="cuda:0")
        peers = {"nvcc": program(bench.with_nvcc("suite/cuda.cu"), "gpu")}
        compare(bench.devices["cuda"], ours, peers, bench.gpu_rounds, with_mean=True)
