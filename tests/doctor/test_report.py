"""What `candor doctor` and `sycl-ls` print, and snapshots."""

import json
import os
import re
from pathlib import Path

import pytest
from computer import ICD, INTEL, NVIDIA, causes


def test_a_healthy_machine_gets_no_warning_and_a_calm_line_for_each_backend(pc):
    result = pc.candor("doctor")
    assert (result.returncode, result.stderr) == (0, "")
    assert re.search(r"^  ok +cpu:0 .*: ran a kernel$", result.stdout, re.MULTILINE)
    assert re.search(r"^  - +cuda +no NVIDIA GPU$", result.stdout, re.MULTILINE)
    assert result.stdout.endswith("\nAll is well.\n")
    assert not re.search("problem|note|FAIL|\033", result.stdout)
    assert pc.candor("ls").stderr == ""


def test_a_plain_listing_loads_the_hip_library_only_if_there_is_a_gpu(pc):
    pc.stand_in("hip", "libamdhip64.so.7")
    assert "hip:0" not in pc.candor("ls").stdout
    assert "hip:0" in pc.candor("ls", "--verbose").stdout
    pc.amd()
    assert "hip:0" in pc.candor("ls").stdout


def test_a_gpu_that_works_is_matched_with_its_device(pc):
    pc.intel()
    pc.card(0x1A03, 0x2000, "ast")
    report = pc.report()
    assert causes(report) == []
    assert [gpu["devices"] for gpu in report["hardware"]] == [["level_zero:0"], []]
    assert all(device["ran_kernel"] for device in report["devices"])


def test_a_gpu_that_no_driver_has_ever_served_is_no_problem(pc):
    pc.intel()
    pc.card(INTEL, 0x0412, "i915")
    report = pc.report("ls")
    assert (causes(report), report["healthy"]) == (["intel-gpu-too-old"], True)


def test_listed_does_not_mean_working(pc):
    pc.nvidia()  # whose stand-in runs no kernels
    assert causes(pc.report("ls")) == []
    assert causes(pc.report()) == ["kernel-fails"]


def test_a_device_whose_shared_memory_fails_does_not_pass(pc):
    pc.intel()
    pc.fail("zeMemAllocShared", 0x70000003)
    (finding,) = pc.report()["findings"]
    assert finding["cause"] == "usm-fails"
    assert "malloc_shared" in finding["summary"]


def test_a_device_on_which_the_examples_cannot_allocate_does_not_pass(pc):
    pc.intel()
    pc.set(STAND_IN_NO_SHARED=1)
    report = pc.report()
    assert (causes(report), report["healthy"]) == (["no-shared-usm"], False)


def test_a_gpu_that_a_container_has_not_been_given_is_no_problem_beside_one_that_it_has(pc):
    pc.nvidia()
    pc.card(NVIDIA, 0x2330, "nvidia")
    pc.write(".dockerenv")
    pc.write("proc/driver/nvidia/gpus/0000:02:00.0/information", "Device Minor: \t 1\n")
    report = pc.report("ls")
    assert (causes(report), report["healthy"]) == (["container-no-node"], True)


def test_a_gpu_that_only_offload_lists_is_a_problem(pc):
    pc.nvidia()
    pc.stand_in("offload", "libLLVMOffload.so.22.1")
    pc.fail("cuInit", 34)
    report = pc.report("ls")
    assert report["hardware"][0]["devices"] == ["offload:0"]
    assert (causes(report), report["healthy"]) == (["libcuda-stub"], False)


def test_a_crash_leaves_the_other_backends_and_goes_to_stderr(pc):
    pc.nvidia()
    pc.amd()
    pc.library("libcuda.so.1", "[[gnu::constructor]] void f() { __builtin_trap(); }")
    result = pc.candor("ls")
    assert re.findall(r"\]\[(\S+)\]", result.stdout) == ["hip:0", "cpu:0"]
    assert result.stderr.startswith("problem: NVIDIA GPU 0000:01:00.0 (10de:2330): the cuda driver crashes")
    assert result.returncode == 0


@pytest.mark.parametrize(("settings", "coloured"), [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_on_a_terminal(pc, settings, coloured):
    pc.set(**settings)
    on_terminal = "import pty, sys; pty.spawn(sys.argv[1:])"
    result = pc.attempt("python3", "-c", on_terminal, pc.shop.build / "bin/candor", "doctor", "--sysroot", pc.root)
    assert "All is well" in result.stdout
    assert ("\033[" in result.stdout) == coloured


def test_nothing_is_changed(pc):
    pc.set(HOME=pc.shop.folder, CANDOR_CACHE_DIR=pc.shop.cache)
    before = sorted(pc.shop.folder.rglob("*"))
    assert pc.report()["healthy"]
    assert sorted(pc.shop.folder.rglob("*")) == before


ODDITIES = {
    "missing": lambda _: None,
    "empty": Path.touch,
    "folder": Path.mkdir,
    "pipe": os.mkfifo,
    "loop": lambda path: path.symlink_to(path),
    "endless": lambda path: path.symlink_to("/dev/zero"),
    "binary": lambda path: path.write_bytes(bytes(range(255, -1, -1)) * 300),
}


@pytest.mark.parametrize("oddity", ODDITIES)
@pytest.mark.parametrize("vendor", ["nvidia", "amd"])
def test_odd_files_are_evidence(pc, oddity, vendor):
    getattr(pc, vendor)()
    pc.opencl()
    pc.fail("cuInit" if vendor == "nvidia" else "hipInit", 100)
    for path in [path for path in pc.root.rglob("*") if path.is_file() and path.name not in ("class", "vendor")]:
        path.unlink()
        ODDITIES[oddity](path)
    report = pc.report("ls")
    assert report["hardware"][0]["name"] in report["findings"][0]["subjects"]


def test_an_empty_sysroot_is_no_problem(pc):
    pc.remove("sys", "proc", "etc")
    report = pc.report()
    assert (causes(report), report["healthy"]) == (["bus-unreadable"], True)


def load(shop, name, *flags):
    return shop.attempt(shop.build / "bin/candor", "doctor", "--load", name, *flags)


def test_a_snapshot_gives_the_same_report_elsewhere_and_has_no_secrets(pc):
    pc.nvidia()
    pc.library("libsmall.so", ICD)
    pc.write("etc/OpenCL/vendors/small.icd", b"/opt/caf\xe9/libgone.so\n")
    pc.write("etc/passwd", "root:hunter2:0:0::/root:/bin/sh\n")
    pc.write("proc/cmdline", "quiet password=hunter2\n")
    pc.set(CUDA_VISIBLE_DEVICES='"; $(x)', API_TOKEN="hunter2")
    pc.fail("cuInit", 100, "CUDA_VISIBLE_DEVICES")
    here = pc.candor("doctor", "--save", "bug report.json")
    assert "[device-mask]" in here.stdout
    assert "[icd-stale-path]" in here.stdout
    pc.remove(pc.root, pc.libraries)
    there = load(pc.shop, "bug report.json")
    assert (there.returncode, there.stdout) == (1, here.stdout)

    snapshot = pc.shop.folder / "bug report.json"
    assert b"hunter2" not in snapshot.read_bytes()
    snapshot.write_bytes(b"\xef\xbb\xbf" + snapshot.read_bytes().replace(b"\n", b"\r\n"))
    assert load(pc.shop, snapshot).stdout == here.stdout


def test_a_snapshot_of_version_1_opens(shop):
    report = json.loads(load(shop, Path(__file__).parent / "snapshot-1.json", "--json").stdout)
    assert causes(report) == ["device-mask", "selector-no-match"]
    assert report["hardware"][0]["name"] == "NVIDIA GPU 0000:00:06.0 (10de:2335)"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "parse error"),
        ("[]", "not from `candor doctor --save`"),
        ('{"format": "candor-doctor", "version": 2}', "a newer Candor"),
        ('{"format": "candor-doctor", "version": 1, "evidence": {}}', "taken out"),
        ("[" * 100000, "32 deep"),
        (" " * (17 << 20), "16 MiB"),
    ],
    ids=range(6),
)
def test_a_bad_snapshot_is_refused(shop, text, words):
    result = load(shop, shop.write("bad.json", text, prelude=""))
    assert (result.returncode, result.stdout) == (2, "")
    assert words in result.stderr


def test_a_snapshot_that_cannot_be_written_is_an_error(pc):
    result = pc.candor("doctor", "--save", "no folder/report.json")
    assert result.returncode == 2
    assert "cannot write no folder/report.json" in result.stderr
