"""Compiles batches of generated kernels, and runs each batch with specialisation on and off."""

import os
import subprocess
import tempfile
from pathlib import Path

HERE = Path(__file__).parent
RIGHT = "right"
SKIPPED = "skipped"


def program(sources):
    return '#include "harness.hpp"\n' + "".join(sources) + "int main(int n, char** v) { return run_kernels(n, v); }\n"


class Runner:
    """`build` is a build folder or an installation. `environments` has the settings of each run, by its name."""

    def __init__(self, build, environments):
        self.compiler = Path(build).resolve() / "bin/candor++"
        self.environments = environments

    def check(self, sources):
        """Takes the kernels' sources by name. Returns a verdict for each pair of a kernel and an environment."""
        with tempfile.TemporaryDirectory(prefix="random-kernels-") as folder:
            executable = self.compile(sources, Path(folder))
            return {
                (name, environment): verdict
                for environment, settings in self.environments.items()
                for name, verdict in run(executable, [*sources], settings).items()
            }

    def compile(self, sources, folder):
        (folder / "kernels.cpp").write_text(program(sources.values()))
        command = [self.compiler, "-std=c++20", "-O1", "-w", f"-I{HERE}", "kernels.cpp", "-o", "kernels"]
        subprocess.run(command, cwd=folder, check=True)
        return folder / "kernels"


def run(executable, names, settings):
    """Returns each kernel's verdict. If a kernel ends the process, a new one runs the rest."""
    verdicts = {}
    environment = os.environ | {"CANDOR_CACHE_MIB": "0", "CUDA_CACHE_DISABLE": "1"} | settings
    while remaining := [name for name in names if name not in verdicts]:
        result = subprocess.run(
            [executable, *remaining], env=environment, capture_output=True, errors="replace", check=False
        )
        lines = [line.split(" ", 2) for line in result.stdout.splitlines() if line.startswith("kernel ")]
        verdicts |= {name: verdict for _, name, verdict in lines}
        unfinished = [name for name in remaining if name not in verdicts]
        if unfinished and not (lines and lines[-1][2].startswith("threw")):
            verdicts[unfinished[0]] = f"crashed with status {result.returncode}: {result.stderr[-300:]!r}"
    return verdicts
