"""What all parts of the benchmark need: Candor, its peers, and a folder to build in."""

import shutil
from pathlib import Path

from contest import SOURCES, Contender, output_of, program


class Bench:
    def __init__(self, prefix: Path, folder: Path, rounds: int) -> None:
        self.prefix, self.folder, self.rounds = prefix, folder, rounds
        self.compiler = prefix / "bin/candor++"
        listed = reversed(output_of([prefix / "bin/sycl-ls"]).splitlines())
        self.devices = {line[1 : line.index(":")]: line for line in listed}
        self.icpx = shutil.which("icpx")
        self.has_cuda = "cuda" in self.devices and shutil.which("nvcc") is not None

    def build(self, source: str, compiler: str | Path, *flags: str) -> Path:
        target = self.folder / f"{Path(source).stem}-{Path(compiler).name}"
        output_of([compiler, SOURCES / source, *flags, "-o", target])
        return target

    def with_candor(self, source: str) -> Path:
        return self.build(source, self.compiler, "-O2")

    def with_dpcpp(self, source: str) -> Path:
        """Under Candor's floating-point rules: products are fused, and nothing else is relaxed."""
        assert self.icpx
        return self.build(source, self.icpx, "-O2", "-fsycl", "-fp-model=precise", "-ffp-contract=fast", "-w")

    def with_nvcc(self, source: str) -> Path:
        return self.build(source, "nvcc", "-O3", "-std=c++17", "-arch=native", "-lcuda")

    def dpcpp_settings(self) -> dict[str, str | Path]:
        """For Intel's OpenCL runtime on the CPU."""
        assert self.icpx
        home = Path(self.icpx).parents[1]
        return {
            "ONEAPI_DEVICE_SELECTOR": "opencl:cpu",
            "LD_LIBRARY_PATH": home / "lib",
            "OCL_ICD_VENDORS": home / "etc/OpenCL/vendors",
        }

    def dpcpp_peer(self, source: str, *arguments: str) -> dict[str, Contender]:
        """Empty where DPC++ is not installed."""
        return {"DPC++": program(self.with_dpcpp(source), *arguments, **self.dpcpp_settings())} if self.icpx else {}
