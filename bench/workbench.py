"""What all parts of the benchmark need: Candor, its peers, and a folder to build in."""

import shutil
import tempfile
from pathlib import Path

from contest import SOURCES, Contender, output_of, program


class Bench:
    def __init__(self, prefix: Path, folder: Path, rounds: int) -> None:
        self.prefix, self.folder, self.rounds = prefix, folder, rounds
        self.gpu_rounds = min(rounds, 3)  # A GPU's times vary little, and its inputs take long to make.
        self.compiler = prefix / "bin/candor++"
        listed = reversed(output_of([prefix / "bin/sycl-ls"]).splitlines())
        self.devices = {line[1 : line.index(":")]: line for line in listed}
        self.icpx = shutil.which("icpx")
        self.has_cuda = "cuda" in self.devices and shutil.which("nvcc") is not None

    def build(self, source: str, compiler: str | Path, *flags: str, **settings: str) -> Path:
        target = Path(tempfile.mkdtemp(dir=self.folder)) / Path(source).stem
        output_of([compiler, *flags, SOURCES / source, "-o", target], **settings)
        return target

    def with_candor(self, source: str, *flags: str) -> Path:
        return self.build(source, self.compiler, "-O2", *flags)

    def with_dpcpp(self, source: str, *flags: str) -> Path:
        """Under Candor's floating-point rules: products are fused, and nothing else is relaxed."""
        assert self.icpx
        return self.build(source, self.icpx, "-O2", "-fsycl", "-fp-model=precise", "-ffp-contract=fast", "-w", *flags)

    def with_nvcc(self, source: str, *flags: str) -> Path:
        common = ("-x", "cu", "-O3", "-std=c++17", "-arch=native", "--extended-lambda", "-lcuda")
        return self.build(source, "nvcc", *common, *flags)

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
