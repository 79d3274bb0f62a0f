"""Runs Candor and its peers in turns, and prints the ratios of their times."""

import argparse
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

SOURCES = Path(__file__).resolve().parent

Seconds = dict[str, float]
Contender = Callable[[], Seconds]


def output_of(command: list[str | Path], selector: str = "") -> str:
    environment = os.environ | {"ONEAPI_DEVICE_SELECTOR": selector}
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, env=environment).stdout


def program(path: Path, elements: int, selector: str = "") -> Contender:
    def run() -> Seconds:
        rows = (line.split() for line in output_of([path, str(elements)], selector).splitlines())
        return {name: float(seconds) for name, seconds in rows}

    return run


def compilation(compiler: Path, source: str, target: Path) -> Contender:
    def run() -> Seconds:
        start = time.perf_counter()
        output_of([compiler, "-O2", "-c", SOURCES / source, "-o", target])
        return {"compile": time.perf_counter() - start}

    return run


def readable(seconds: float) -> str:
    return (
        f"{seconds * 1e3:.3g} ms"
        if seconds >= 1e-3 and seconds < 1
        else f"{seconds * 1e6:.3g} us"
        if seconds < 1
        else f"{seconds:.3g} s"
    )


def compare(title: str, peer_name: str, candor: Contender, peer: Contender, rounds: int) -> None:
    """Each round gives one ratio from two runs next to each other, which share the machine's mood."""
    pairs = [(candor(), peer()) for _ in range(rounds)]
    print(f"\n{title}\n  {'':16}{'Candor':>10}{peer_name:>12}   {peer_name}'s time over Candor's (lowest to highest)")
    for name in pairs[0][1]:
        ratios = [theirs[name] / ours[name] for ours, theirs in pairs]
        our_time, their_time = (readable(statistics.median(pair[side][name] for pair in pairs)) for side in (0, 1))
        spread = f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
        print(f"  {name:16}{our_time:>10}{their_time:>12}   {spread}", flush=True)


def run_all(prefix: Path, folder: Path, rounds: int) -> None:
    compiler = prefix / "bin/candor++"
    clang = Path(output_of([compiler, "-print-prog-name=clang++"]).strip())
    devices = {line[1 : line.index(":")]: line for line in reversed(output_of([prefix / "bin/sycl-ls"]).splitlines())}
    candor, openmp, cuda, scratch = (folder / name for name in ("candor", "openmp", "cuda", "scratch.o"))

    sycl_file, plain_file = compilation(compiler, "add_sycl.cpp", scratch), compilation(clang, "add_plain.cpp", scratch)
    compare("A small program, at -O2", "plain C++", sycl_file, plain_file, rounds)

    output_of([compiler, "-O3", SOURCES / "stream_sycl.cpp", "-o", candor])
    # Without -ffast-math, g++ does not vectorise the sum well.
    output_of(["g++", "-O3", "-march=native", "-ffast-math", "-fopenmp", SOURCES / "stream_openmp.cpp", "-o", openmp])
    compare(devices["cpu"], "OpenMP", program(candor, 1 << 25, "cpu:0"), program(openmp, 1 << 25), rounds)

    if "cuda" not in devices or not shutil.which("nvcc"):
        print("\nNo comparison with CUDA: that needs an NVIDIA GPU and nvcc.")
        return
    output_of(["nvcc", "-O3", "-arch=native", SOURCES / "stream_cuda.cu", "-lcuda", "-o", cuda])
    compare(devices["cuda"], "CUDA", program(candor, 1 << 27, "cuda:0"), program(cuda, 1 << 27), rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prefix", type=Path, default=Path("build"), help="a build folder or an installation")
    parser.add_argument("--rounds", type=int, default=7, choices=range(1, 101), metavar="N")
    arguments = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory() as folder:
            run_all(arguments.prefix.resolve(), Path(folder), arguments.rounds)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"bench: {error}")


if __name__ == "__main__":
    main()
