"""Signals, a wait that may never end, and a fault that a driver repeats."""

import json
import signal

import pytest

PROGRAM = """
#include <csignal>
#include <thread>
#include <unistd.h>
int main(int, char** arguments) {
  const std::string what = arguments[1];
  if (getenv("HANDLER")) std::signal(SIGSEGV, [](int) { write(2, "own handler\\n", 12); _exit(7); });
  sycl::queue q;
  int* cells = sycl::malloc_shared<int>(1 << 20, q);
  int* freed = sycl::malloc_device<int>(1 << 26, q);
  sycl::free(freed, q);
  cells[0] = 0;
  if (what == "freed") q.parallel_for<class late>(1 << 20, [=](sycl::id<1> i) { freed[i] = cells[i]; });
  if (what == "divide") q.single_task<class divide>([=] { cells[1] = cells[2] / cells[0]; });
  if (what == "host") *reinterpret_cast<volatile int*>(8) = 1;
  if (what == "kill") std::raise(SIGSEGV);
  if (what == "accessor") {
    sycl::buffer<int> buffer(1);
    std::thread other([held = sycl::host_accessor(buffer)] { sleep(5); });
    buffer.get_host_access()[0] = 1;
    other.join();
  }
  if (what == "repeat")
    for (int i = 0; i < 2; ++i) try {
      q.single_task<class reader>([=, p = &i] { *cells = *p; }).wait();
    } catch (const sycl::exception& e) { std::puts(e.diagnostic().json().c_str()); }
  try { q.wait(); } catch (const sycl::exception& e) { std::puts(e.what()); }
}
"""


@pytest.fixture(scope="module")
def run(shared_shop, driver):
    shared_shop.compile(shared_shop.write("main.cpp", PROGRAM), "-w", "-o", "main")
    return lambda what, on="cpu", **settings: shared_shop.attempt(
        "./main", what, **driver(on) | {"CANDOR_CHECK": 0} | settings
    )


@pytest.mark.parametrize("settings", [{}, {"HANDLER": 1}])
def test_a_fault_is_thrown_once_and_no_other_handler_runs(run, settings):
    result = run("freed", **settings)
    assert (result.returncode, result.stderr) == (0, "")
    assert result.stdout.count("[device-fault]") == 1
    assert "kernel  late, submitted at main.cpp:15" in result.stdout
    assert "late captures `freed`, which points to memory that has been freed" in result.stdout
    assert "at main.cpp:12, freed at main.cpp:13" in result.stdout


def test_a_division_by_zero(run):
    assert "divides an integer by zero" in run("divide").stdout


def test_a_fault_of_the_host_goes_to_the_earlier_handler(run):
    result = run("host", HANDLER=1)
    assert (result.returncode, result.stderr) == (7, "own handler\n")


@pytest.mark.parametrize("what", ["host", "kill"])
def test_other_signals_are_left_alone(run, what):
    result = run(what)
    assert (result.returncode, result.stderr) == (-signal.SIGSEGV, "")


def test_a_wait_behind_an_accessor_that_another_thread_has_been_given_only_warns(run):
    result = run("accessor")
    assert result.returncode == 0
    assert result.stderr.count("[own-host-accessor]") == 1
    assert "made at main.cpp:21" in result.stderr


def test_a_gpus_fault_names_the_capture(run):
    result = run("repeat", on="cuda-stand-in", STAND_IN_FAIL="cuStreamSynchronize=700")
    (failure,) = map(json.loads, result.stdout.splitlines())
    assert (failure["code"], failure["kernel"], failure["facts"]["capture"]) == ("device-fault", "reader", "p")
    assert "ordinary host memory that cuda:0 cannot reach" in failure["notes"][0]["text"]


def test_a_setting_that_is_not_understood(run):
    assert "CANDOR_CHECK=ture is not understood" in run("none", CANDOR_CHECK="ture").stderr
    assert "[usm-leak]" in run("none", CANDOR_CHECK=" True\r").stderr
