"""Runs Candor and each peer that is installed in turns, and prints the ratios of their times."""

import argparse
import importlib.util
import itertools
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from contest import SOURCES, Contender, Seconds, compare, output_of, program


class Bench:
    def __init__(self, prefix: Path, folder: Path, rounds: int) -> None:
        self.prefix, self.folder, self.rounds = prefix, folder, rounds
        self.compiler = prefix / "bin/candor++"
        listed = reversed(output_of([prefix / "bin/sycl-ls"]).splitlines())
        self.devices = {line[1 : line.index(":")]: line for line in listed}

    def build(self, source: str, compiler: str | Path, *flags: str) -> Path:
        target = self.folder / f"{Path(source).stem}-{Path(compiler).name}"
        output_of([compiler, SOURCES / source, *flags, "-o", target])
        return target

    def compiling(self) -> None:
        def timed(compiler: str | Path, source: str) -> Contender:
            def run() -> Seconds:
                start = time.perf_counter()
                self.build(source, compiler, "-O2", "-c")
                return {"compile": time.perf_counter() - start}

            return run

        clang = output_of([self.compiler, "-print-prog-name=clang++"]).strip()
        ours, plain = timed(self.compiler, "add_sycl.cpp"), timed(clang, "add_plain.cpp")
        compare("A small program, at -O2", "plain C++", ours, plain, self.rounds)

    def streaming(self) -> None:
        candor = self.build("stream_sycl.cpp", self.compiler, "-O3")
        # Without -ffast-math, g++ does not vectorise the sum well.
        openmp = self.build("stream_openmp.cpp", "g++", "-O3", "-march=native", "-ffast-math", "-fopenmp")
        ours = program(candor, str(1 << 25), ONEAPI_DEVICE_SELECTOR="cpu:0")
        compare(self.devices["cpu"], "OpenMP", ours, program(openmp, str(1 << 25)), self.rounds)
        if "cuda" not in self.devices or not shutil.which("nvcc"):
            return print("\nNo comparison with CUDA: that needs an NVIDIA GPU and nvcc.")
        cuda = self.build("stream_cuda.cu", "nvcc", "-O3", "-arch=native", "-lcuda")
        ours = program(candor, str(1 << 27), ONEAPI_DEVICE_SELECTOR="cuda:0")
        compare(self.devices["cuda"], "CUDA", ours, program(cuda, str(1 << 27)), self.rounds)

    def source(self) -> None:
        if not (icpx := shutil.which("icpx")):
            return print("\nNo comparison with DPC++: that needs icpx on PATH, and Intel's OpenCL runtime.")
        home = Path(icpx).parents[1]

        def cold_and_cached(path: Path, **settings: str | Path) -> Contender:
            numbers = itertools.count(1)

            def run() -> Seconds:
                once = program(path, str(next(numbers)), **settings)
                return {"cold": once()["first_result"], "cached": once()["first_result"]}

            return run

        ours = cold_and_cached(
            self.build("from_source.cpp", self.compiler, "-O2"),
            ONEAPI_DEVICE_SELECTOR="cpu:0",
            CANDOR_CACHE_DIR=self.folder / "candor",
        )
        theirs = cold_and_cached(
            self.build("from_source.cpp", icpx, "-O2", "-fsycl"),
            ONEAPI_DEVICE_SELECTOR="opencl:cpu",
            LD_LIBRARY_PATH=home / "lib",
            OCL_ICD_VENDORS=home / "etc/OpenCL/vendors",
            SYCL_CACHE_PERSISTENT="1",
            SYCL_CACHE_DIR=self.folder / "dpcpp",
        )
        compare("From SYCL source to the first result", "DPC++", ours, theirs, self.rounds)

    def python(self) -> None:
        def launches(python: str | Path, package: str, device: str, **settings: str | Path) -> Contender:
            return program(
                python, SOURCES / "launch.py", package, device, PYTHONPATH=self.prefix / "python", **settings
            )

        if (home := self.prefix / "dpctl").exists():
            driver = home / "lib/libintelocl.so"
            dpctl = launches(
                home / "bin/python", "dpctl", "opencl:cpu", LD_LIBRARY_PATH=driver.parent, OCL_ICD_FILENAMES=driver
            )
            compare(
                "From Python, on the CPU", "dpctl", launches(sys.executable, "candor", "native_cpu"), dpctl, self.rounds
            )
        else:
            print(f"\nNo comparison with dpctl: `make bench` installs that into {home}.")
        if "cuda" not in self.devices or not importlib.util.find_spec("cupy"):
            return print("\nNo comparison with CuPy: that needs an NVIDIA GPU, and CuPy in this Python.")
        ours, cupy = (launches(sys.executable, package, "cuda") for package in ("candor", "cupy"))
        compare("From Python, on CuPy's arrays", "RawKernel", ours, cupy, self.rounds)

    def always_on(self) -> None:
        if not shutil.which("valgrind"):
            return print("\nNo count of the always-on checks: that needs valgrind.")
        launcher, profile = self.build("three_pointers.cpp", self.compiler, "-O2"), self.folder / "callgrind.out"

        def instructions(function: str) -> float:
            """For each launch. The difference of two runs leaves out the first launch."""
            totals = []
            for launches in (1000, 3000):
                flags = [f"--toggle-collect={function}(*", f"--callgrind-out-file={profile}"]
                output_of(
                    ["valgrind", "-q", "--tool=callgrind", *flags, launcher, str(launches)],
                    ONEAPI_DEVICE_SELECTOR="cpu:0",
                )
                totals.append(int(profile.read_text().rsplit("totals:")[-1]))
            if totals[0] == 0:
                sys.exit(f"bench: callgrind saw no call of {function}")
            return (totals[1] - totals[0]) / 2000

        checks = sum(instructions(f"candor::runtime::{name}") for name in ALWAYS_ON)
        whole = instructions("launch_once")
        print(f"\nA CPU launch with three pointers: {whole:.0f} instructions, {checks / whole:.1%} of them in checks")

    def checked(self) -> None:
        kernels = self.build("group_kernels.cpp", self.compiler, "-O2")

        def on(backend: str, mode: str, *before: str) -> Contender:
            return program(*before, kernels, str(1 << 24), ONEAPI_DEVICE_SELECTOR=f"{backend}:0", CANDOR_CHECK=mode)

        for backend in sorted(self.devices.keys() & {"cpu", "cuda"}):
            compare(self.devices[backend], "checked", on(backend, "0"), on(backend, "memory"), self.rounds)
        if "cuda" not in self.devices or not shutil.which("compute-sanitizer"):
            return print("\nNo comparison with compute-sanitizer: that needs it on PATH, and an NVIDIA GPU.")
        sanitized = on(
            "cuda",
            "0",
            "compute-sanitizer",
            "--error-exitcode=1",
            "--report-api-errors=no",
            f"--log-file={self.folder}/sanitizer",
        )
        compare("CANDOR_CHECK=1 against compute-sanitizer", "sanitizer", on("cuda", "1"), sanitized, self.rounds)


ALWAYS_ON = ("check_bindings", "check_launch", "check_resources", "add_trailer")
PARTS = {
    part.__name__: part
    for part in (Bench.compiling, Bench.streaming, Bench.source, Bench.python, Bench.always_on, Bench.checked)
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prefix", type=Path, default=Path("build"), help="a build folder or an installation")
    parser.add_argument("--rounds", type=int, default=7, choices=range(1, 101), metavar="N")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    arguments = parser.parse_args()
    try:
        with tempfile.TemporaryDirectory() as folder:
            bench = Bench(arguments.prefix.resolve(), Path(folder), arguments.rounds)
            for name in arguments.only:
                PARTS[name](bench)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"bench: {error}")


if __name__ == "__main__":
    main()
