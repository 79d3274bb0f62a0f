"""What a Python process meets: Ctrl-C, fork, exit, and code that imports dpctl."""

import signal
import sys
import time

import pytest

START = """import candor, numpy as np, sys
spin = candor.kernel("void spin(index_t i, view<float> a, long n) { while (n-- > 0) a[i] = a[i] * .5f + 1; }")
"""


@pytest.fixture(autouse=True)
def package(shop, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(shop.build / "python"))


def python(shop, text, **settings):
    return shop.run(sys.executable, "-c", START + text, ONEAPI_DEVICE_SELECTOR="cpu:*", **settings)


def interrupt(shop, text):
    """Sends Ctrl-C a moment after the program's first line of output, and returns its status and its other output."""
    handler = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
    child = shop.start(sys.executable, "-uc", handler + START + text, ONEAPI_DEVICE_SELECTOR="cpu:*")
    try:
        child.stdout.readline()
        time.sleep(0.5)
        child.send_signal(signal.SIGINT)
        output, _ = child.communicate(timeout=60)
    finally:
        child.kill()
    return child.returncode, output


def test_ctrl_c_stops_the_kernel_and_the_device_goes_on(shop):
    text = """a = np.zeros(64, 'f4'); spin(a, 1); print()
try: spin(a, 1 << 60)
except KeyboardInterrupt: a[:] = 0; spin(a, 2); print(a.max())"""
    assert interrupt(shop, text) == (0, "1.5\n")


def test_exit_does_not_wait_for_the_kernel_that_ctrl_c_has_left(shop):
    text = """a = candor.zeros(64, 'f4'); spin(a, 1 << 60); print()
try: a.queue.wait()
except KeyboardInterrupt: sys.exit(130)"""
    assert interrupt(shop, text) == (130, "")


def test_ctrl_c_ends_a_compilation(shop):
    text = """slow = 'constexpr long f() { long s = 0; while (s < 1L << 50) ++s; return s; } constexpr long v = f();'
q = candor.SyclQueue(); print()
try: candor.compiler.create_kernel_bundle_from_sycl_source(q, slow, copts=['-fconstexpr-steps=4000000000'])
except KeyboardInterrupt: print('interrupted')"""
    assert interrupt(shop, text) == (0, "interrupted\n")


def test_a_cancelled_queue_says_so_once(shop):
    text = """a = candor.zeros(64, 'f4'); spin(a, 1 << 60); spin(a, 1 << 60); a.queue.cancel()
try: a.queue.wait()
except candor.CandorError as error: print(error.code, error.kernel)
a[:] = 0; spin(a, 1); print(float(a[3]))"""
    assert python(shop, text) == "cancelled spin_kernel\n1.0\n"


def test_forked_workers_use_the_cpu(shop):
    text = """import multiprocessing
total = candor.reduction('T same(T x) { return x; }')
def job(n):
    a = candor.zeros(100_000, 'f4'); spin(a, n)
    return float(total(a))
print(job(0))
for _ in range(3):
    with multiprocessing.get_context('fork').Pool(2) as pool: print(pool.map_async(job, [1, 2]).get(60), job(1))"""
    assert python(shop, text) == "0.0\n" + "[100000.0, 150000.0] 100000.0\n" * 3


def test_a_forked_worker_is_told_to_spawn_for_a_gpu(shop, driver):
    text = """import multiprocessing
def job(device): return candor.zeros(4, 'f4', device).shape
job('cuda')
with multiprocessing.get_context('fork').Pool(1) as pool:
    try: pool.apply(job, ['cuda'])
    except candor.CandorError as error: print(error.code, error.fixes[0], pool.apply(job, ['cpu']))"""
    output = shop.run(sys.executable, "-c", START + text, **driver("cpu,cuda-stand-in"))
    assert output.startswith('forked start workers with multiprocessing.get_context("spawn")')
    assert output.endswith("(4,)\n")


def test_dpctls_modules_can_be_imported(shop):
    text = """candor.install_as_dpctl()
import dpctl.memory, dpctl.program.utils
from dpctl.utils import SequentialOrderManager
print(dpctl.memory is candor.memory, dpctl.SyclQueue is candor.SyclQueue)"""
    assert python(shop, text) == "True True\n"


def test_the_doctor_notices_that_clang_is_missing(shop):
    text = "print([each['cause'] for each in candor.doctor(quiet=True).details['findings']])"
    assert "compiler-fails" in python(shop, text, CANDOR_LLVM_DIR="/nowhere")
    assert "compiler-fails" not in python(shop, text)


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("candor.SyclQueue('cpu:7')", "no device fits the filter `cpu:7`"),
        (
            "candor.kernel('void f(nd_item<2> it, int* a) { *a = "
            "khr::this_nd_item<1>().get_global_id(0); }')(np.zeros((2, 2), 'i4'), range=(2, 2))",
            "has fewer dimensions than the nd_range_kernel<2>",
        ),
    ],
)
def test_a_failure_names_its_cause(shop, statement, words):
    assert words in python(shop, f"try: {statement}\nexcept candor.CandorError as error: print(error)")
