"""Runs Candor and each peer that is installed in turns, and prints the ratios of their times."""

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

from checks import always_on, checked
from extensions import graphs, matrix_units
from front_doors import python, short_api, source
from speed import compiling, cpu_kernels, gpu_kernels, launching, scaling, starting
from weaknesses import first_launches, math, patterns
from workbench import Bench

PARTS = {
    part.__name__: part
    for parts in (
        (compiling, starting, launching, scaling),
        (cpu_kernels, gpu_kernels, math, patterns, first_launches, matrix_units, graphs),
        (source, python, short_api, always_on, checked),
    )
    for part in parts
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
            if not bench.icpx:
                print("No comparison with DPC++: that needs icpx on PATH, and Intel's OpenCL runtime.")
            if not bench.has_cuda:
                print("No comparison with CUDA: that needs an NVIDIA GPU and nvcc.")
            for name in arguments.only:
                PARTS[name](bench)
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"bench: {error}")


if __name__ == "__main__":
    main()
