"""What the checks cost."""

import os
import shutil
import subprocess
import sys
import time

from contest import Contender, compare, output_of, program
from workbench import Bench

# These are never inlined, so that callgrind sees them.
ALWAYS_ON = ("check_bindings", "check_launch", "check_resources", "check_for_overruns", "add_trailer")


def always_on(bench: Bench) -> None:
    if not shutil.which("valgrind"):
        return print("\nNo count of the always-on checks: that needs valgrind.")
    launcher, profile = bench.build("three_pointers.cpp", bench.compiler, "-O2"), bench.folder / "callgrind.out"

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


def checked(bench: Bench) -> None:
    kernels = bench.build("group_kernels.cpp", bench.compiler, "-O2")

    def on(backend: str, mode: str, *before: str) -> Contender:
        return program(*before, kernels, str(1 << 24), ONEAPI_DEVICE_SELECTOR=f"{backend}:0", CANDOR_CHECK=mode)

    for backend in sorted(bench.devices.keys() & {"cpu", "cuda"}):
        compare(bench.devices[backend], on(backend, "0"), {"checked": on(backend, "memory")}, bench.rounds)
    if "cuda" not in bench.devices or not shutil.which("compute-sanitizer"):
        return print("\nNo comparison with compute-sanitizer: that needs it on PATH, and an NVIDIA GPU.")
    sanitizer = ["compute-sanitizer", "--report-api-errors=no", f"--log-file={bench.folder}/sanitizer"]
    memcheck = on("cuda", "0", *sanitizer, "--error-exitcode=1")
    compare("CANDOR_CHECK=memory against compute-sanitizer", on("cuda", "memory"), {"memcheck": memcheck}, bench.rounds)

    def whole_run(mode: str, *before: str) -> str:
        """racecheck may take very long, so this times a whole run, and ends it at a limit."""
        settings = os.environ | {"ONEAPI_DEVICE_SELECTOR": "cuda:0", "CANDOR_CHECK": mode}
        command = ["timeout", "--signal=KILL", "100", *before, str(kernels), str(1 << 20)]
        start = time.perf_counter()
        status = subprocess.run(command, env=settings, stdout=subprocess.DEVNULL, check=False).returncode
        return f"{'did not end in' if status else 'takes'} {time.perf_counter() - start:.1f} s"

    print(f"\nA run with CANDOR_CHECK=1 {whole_run('1')}; racecheck {whole_run('0', *sanitizer, '--tool=racecheck')}")
