"""Each code has a snapshot, a twin that stays silent, and a page. UPDATE_SNAPSHOTS=1 rewrites the snapshots."""

import os
import re
import struct
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).parent
CODES = re.findall(r'^CANDOR_CODE\(\w+, "([\w-]+)"', (HERE.parents[1] / "src/diagnostic/codes.def").read_text(), re.M)

CHECKED = {"bad-pointer", "device-memory-on-host", "divergent-barrier", "free-in-use", "local-race", "out-of-bounds"}
CHECKED |= {"bad-division", "global-race", "own-host-accessor", "unwritten-local", "usm-leak", "usm-race"}
DRIVERS = dict.fromkeys(
    ["backend-error", "backend-mismatch", "bad-native", "build-failed", "too-many-groups"], "cuda-stand-in"
)
DRIVERS |= dict.fromkeys(["backend-absent", "device-not-in-context"], "cpu,cuda-stand-in")
WRONG_SETTINGS = {
    "backend-absent": {"ONEAPI_DEVICE_SELECTOR": "cpu:*"},
    "backend-error": {"STAND_IN_FAIL": "cuLaunchKernel=999"},
    "bad-selector": {"ONEAPI_DEVICE_SELECTOR": "gpu"},
    "build-failed": {"STAND_IN_FAIL": "cuModuleLoadDataEx=218"},
    "toolchain-missing": {"CANDOR_LLVM_DIR": "/nowhere"},
}
KERNELS = {
    "host-only": ("*p = std::rand();", "*p = candor::is_device() ? 4 : std::rand();"),
    "illegal-in-kernel": ("volatile int a[*p + 1]; a[*p] = 1;", "volatile int a[8]; a[*p] = 1;"),
    "not-compiled": ("*p = 1;", "*p = 1;"),
}
PYTHON = """import candor
q = candor.SyclQueue()
source = '''#include <sycl/sycl.hpp>
extern "C" SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((sycl::ext::oneapi::experimental::nd_range_kernel<2>)) void empty() {}'''
empty = candor.compiler.create_kernel_bundle_from_sycl_source(q, source).get_sycl_kernel("empty")
try: q.submit(empty, [], [4, 64], LOCAL)
except candor.CandorError as error: print(error)
"""


def command_for(shop, code, wrong):
    if code == "bad-range":
        return [sys.executable, "-c", PYTHON.replace("LOCAL", "[64]" if wrong else "[1, 64]")]
    if code in KERNELS:
        text = f"""int main() try {{ sycl::queue q; int* p = sycl::malloc_shared<int>(1, q); *p = 0;
        q.single_task([=] {{ {KERNELS[code][not wrong]} }}).wait(); sycl::free(p, q);
        }} catch (const sycl::exception& e) {{ std::puts(e.what()); }}"""
        plain = ["g++", f"-I{shop.build}/include", f"-L{shop.build}/lib", f"-Wl,-rpath,{shop.build}/lib"]
        compiler = plain if wrong and code == "not-compiled" else [shop.compiler, "-w", "-fcandor-defer-errors"]
        shop.run(*compiler, shop.write("main.cpp", text), "-lcandor", "-o", "main")
        return ["./main"]
    program = shop.build / "tests/code_cases"
    if code == "bad-image" and wrong:
        older = program.read_bytes().replace(struct.pack("<8sI", b"CANDORKI", 2), struct.pack("<8sI", b"CANDORKI", 1))
        program = shop.folder / "older"
        program.write_bytes(older)
        program.chmod(0o755)
    return [program, code, "wrong" if wrong else "right"]


def output_of(shop, driver, code, wrong):
    settings = driver(DRIVERS.get(code, "cpu")) | {
        "CANDOR_CHECK": int(code in CHECKED),
        "PYTHONPATH": shop.build / "python",
    }
    result = shop.attempt(*command_for(shop, code, wrong), **settings | (WRONG_SETTINGS.get(code, {}) if wrong else {}))
    assert (result.returncode != 0) == (wrong and code == "device-memory-on-host"), result.stderr
    return result.stdout + result.stderr


def of_any_machine(text):
    text = re.sub(r"cpu:0 \(.*?\)(?=$|,|:| is| has| lacks)", "cpu:0 (CPU)", text, flags=re.M)
    text = re.sub(r"\.{4,}", "...", text)
    text = re.sub(r"0x[0-9a-f]{6,}", "ADDRESS", text)
    text = re.sub(r"(free +|at most )\d+ bytes \([^)]*\)( of \d+ bytes \([^)]*\))?", r"\1BYTES", text)
    text = re.sub(r"(\S*/)?cases\.cpp:\d+", "cases.cpp:LINE", text)
    text = re.sub(r"/.*/failures/\w+", "CACHE/failures/HASH", text)
    return re.sub(r"/.*/older", "PROGRAM", text)


@pytest.mark.parametrize("code", CODES)
def test_the_mistake_reads_as_its_snapshot(shop, driver, code):
    text = of_any_machine(output_of(shop, driver, code, wrong=True))
    if code == "backend-absent":  # it is only ever a cause
        text = re.search(r"cuda backend: .*\n", text)[0]
    if code == "global-race":  # two threads run the work-items, so either may come second
        text = text.replace("work-item {0}", "work-item {1}")
    assert f"[{code}]" in text.splitlines()[0]
    assert code == "backend-absent" or re.search(r"^ +fix  ", text, re.M)
    snapshot = HERE / "snapshots" / f"{code}.txt"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        snapshot.write_text(text)
    assert text == snapshot.read_text()


@pytest.mark.parametrize("code", CODES)
def test_its_twin_is_silent(shop, driver, code):
    assert output_of(shop, driver, code, wrong=False) == ""


@pytest.mark.parametrize("code", CODES)
def test_its_page_ends_with_a_wrong_and_a_right_example(shop, code):
    assert re.search(r"\n\n  wrong   .+\n  right   .+\n$", shop.run(shop.build / "bin/candor", "explain", code))


def test_the_docs_have_those_pages(shop):
    assert (
        shop.run(shop.build / "bin/candor", "explain", "--markdown") == (HERE.parents[1] / "docs/codes.md").read_text()
    )
