"""Kernels for what other people's programs have shown to matter: math, indexing, first launches and large kernels."""

from contest import Contender, compare, program
from workbench import Bench


def warmed(contender: Contender) -> Contender:
    """Runs a program once, so that the kernel cache has its kernels."""
    contender()
    return contender


def on_cpu(bench: Bench, title: str, source: str, argument: int, fast_math: bool = False) -> None:
    if not bench.icpx:
        return
    ours = bench.with_candor(source, *["-ffast-math"] * fast_math)
    theirs = bench.with_dpcpp(source, *["-fp-model=fast", "-ffast-math"] * fast_math)
    peers = {"DPC++": program(theirs, str(argument), **bench.dpcpp_settings())}
    contender = warmed(program(ours, str(argument), ONEAPI_DEVICE_SELECTOR="cpu:0"))
    compare(f"{title}: {bench.devices['cpu']}", contender, peers, bench.rounds, with_mean=True)


def on_gpu(bench: Bench, title: str, source: str, argument: int, fast_math: bool = False) -> None:
    if not bench.has_cuda:
        return
    ours = bench.with_candor(source, *["-ffast-math"] * fast_math)
    peers = {"nvcc": program(bench.with_nvcc(source, *["--use_fast_math"] * fast_math), str(argument))}
    contender = warmed(program(ours, str(argument), ONEAPI_DEVICE_SELECTOR="cuda:0"))
    compare(f"{title}: {bench.devices['cuda']}", contender, peers, bench.gpu_rounds, with_mean=True)


def math(bench: Bench) -> None:
    for title, fast_math in (("Math", False), ("Fast math", True)):
        on_cpu(bench, title, "math.cpp", 1 << 14, fast_math)
        on_gpu(bench, title, "math.cpp", 1 << 22, fast_math)


def patterns(bench: Bench) -> None:
    on_cpu(bench, "Patterns", "patterns.cpp", 1024)
    on_gpu(bench, "Patterns", "patterns.cpp", 4096)


def first_launches(bench: Bench) -> None:
    on_gpu(bench, "With a warm cache", "first_launches.cpp", 0)

    def uncached(size: int) -> Contender:
        path = bench.with_candor("large_kernels.cpp", f"-DSIZE={size}")
        return program(path, ONEAPI_DEVICE_SELECTOR="cpu:0", CANDOR_CACHE_MIB="0")

    compare("Kernels with ten times the code", uncached(16), {"ten times": uncached(160)}, bench.rounds)
