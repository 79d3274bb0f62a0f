"""Whole programs against stand-ins that behave as named devices. Calls within one process are in models/."""

import json
import shutil
import signal

import pytest

PROGRAM = """
#include <cassert>
#include <csignal>
#include <unistd.h>
int main(int, char** arguments) {
  const std::string what = arguments[1];
  if (getenv("HANDLER")) std::signal(SIGABRT, [](int) { write(2, "own handler\\n", 12); _exit(7); });
  sycl::queue q([](const sycl::exception_list& errors) {
    for (const auto& error : errors) try { std::rethrow_exception(error); }
    catch (const sycl::exception& e) { std::puts(e.diagnostic().json().c_str()); }
  }, sycl::property::queue::in_order());
  if (what == "stream")
    q.submit([](sycl::handler& group) {
      const sycl::stream out(256, 32, group);
      out << "host" << sycl::endl;
      group.parallel_for(3, [=](size_t i) { out << "item " << i << sycl::endl; });
    });
  if (what == "task")
    q.submit([](sycl::handler& group) {
      group.host_task([out = sycl::stream(256, 32, group)] { out << "task" << sycl::endl; });
    });
  if (what == "printf")
    for (int round = 0; round < 3; ++round)
      q.single_task([=] { sycl::ext::oneapi::experimental::printf("round %d\\n", round); });
  if (what == "assert")
    for (const size_t limit : {97, 100, 95}) q.parallel_for(100, [=](size_t i) { assert(i < limit); }).wait();
  if (what == "fault" || what == "abort") {
    int* freed = sycl::malloc_device<int>(1, q);
    sycl::free(freed, q);
    q.single_task<class late>([=] { *freed = 1; });
  }
  if (what == "abort") std::abort();
  q.wait_and_throw();
}
"""


@pytest.fixture(scope="module")
def run(shared_shop, driver):
    shared_shop.compile(shared_shop.write("main.cpp", PROGRAM), "-w", "-o", "main")
    return lambda what, on, **settings: shared_shop.attempt("./main", what, **driver(f"{on}-stand-in"), **settings)


@pytest.mark.parametrize(
    ("what", "text"),
    [("stream", "host\nitem 0\nitem 1\nitem 2\n"), ("task", "task\n"), ("printf", "round 0\nround 1\nround 2\n")],
)
@pytest.mark.parametrize("model", ["data-center-max", "arc-b"])
def test_kernels_print_with_or_without_atomics_on_host_memory(run, model, what, text):
    result = run(what, "level_zero", STAND_IN_MODEL=model, STAND_IN_WATCH_ATOMICS=1)
    assert (result.returncode, result.stdout, result.stderr) == (0, text, "")


def test_failed_assertions_are_counted_without_atomics_on_host_memory(run):
    result = run("assert", "level_zero", STAND_IN_MODEL="data-center-max", STAND_IN_WATCH_ATOMICS=1)
    assert (result.returncode, result.stderr) == (0, "")
    failures = [json.loads(line) for line in result.stdout.splitlines()]
    assert [(each["code"], int(each["facts"]["count"])) for each in failures] == [
        ("kernel-trap", 3),
        ("kernel-trap", 5),
    ]


def test_text_on_amd_does_not_rest_on_pcie_atomics(run, shop):
    """The stand-in runs no kernel, but sees the count allocated on the device and fetched from there."""
    assert (
        run("stream", "hip", STAND_IN_MODEL="radeon-without-hmm", STAND_IN_CALLS=shop.folder / "calls").returncode == 0
    )
    assert {"hipMalloc", "hipMemcpyAsync"} <= set((shop.folder / "calls").read_text().split())


@pytest.mark.parametrize(("settings", "status"), [({}, -signal.SIGABRT), ({"HANDLER": 1}, 7)])
@pytest.mark.parametrize(("backend", "call"), [("hip", "hipStreamSynchronize"), ("offload", "olSyncQueue")])
def test_a_driver_that_aborts_gets_the_kernels_in_flight_printed(run, backend, call, settings, status):
    result = run("fault", backend, STAND_IN_MODEL="mi300", STAND_IN_ABORT=call, **settings)
    assert result.returncode == status
    assert result.stderr.count("[device-fault]") == 1
    assert "late, submitted at main.cpp:" in result.stderr
    assert "`freed`" in result.stderr
    assert result.stderr.endswith("own handler\n") == bool(settings)


def test_the_programs_own_abort_is_not_blamed_on_its_kernels(run):
    result = run("abort", "hip")
    assert (result.returncode, result.stderr) == (-signal.SIGABRT, "")


def test_a_hip_runtime_that_is_loaded_is_the_one_in_use(shop, driver):
    """PyTorch's wheels bring their own, of any version and under any name."""
    (stand_in,) = (shop.build / "tests/stand_ins/hip").glob("lib*.so")
    bundled = shutil.copy(stand_in, shop.folder.parent / "libamdhip64-0a1b2c3d.so.6")
    shop.run("patchelf", "--set-soname", bundled.name, bundled)
    result = shop.attempt(shop.build / "tests/workload", LD_PRELOAD=bundled, LD_DEBUG="files", **driver("hip-stand-in"))
    assert (result.returncode, result.stdout) == (0, "")
    started = [line.rpartition("/")[2] for line in result.stderr.splitlines() if "calling init:" in line]
    assert [name for name in started if "amdhip" in name] == [bundled.name]


def test_rocm_path_goes_before_a_distributions_rocm_5(shop):
    (stand_in,) = (shop.build / "tests/stand_ins/hip").glob("lib*.so")
    (shop.folder / "rocm/lib").mkdir(parents=True)
    shutil.copy(stand_in, shop.folder / "rocm/lib/libamdhip64.so")
    listed = shop.attempt(shop.build / "bin/sycl-ls", ROCM_PATH=shop.folder / "rocm", ONEAPI_DEVICE_SELECTOR="hip:*")
    assert "Stand-in GPU" in listed.stdout


@pytest.mark.parametrize(
    ("backend", "settings", "reason"),
    [
        ("hip", {"STAND_IN_PROCESSOR": "gfx940"}, "LLVM 22 does not know the AMD GPU `gfx940`"),
        ("opencl", {"STAND_IN_SPIRV": "SPIR-V_1.1 SPIR-V_1.0"}, "its OpenCL driver takes no SPIR-V 1.2"),
    ],
)
def test_a_device_that_can_run_no_kernel_is_not_selected(shop, driver, backend, settings, reason):
    failure = json.loads(shop.run(shop.build / "tests/workload", **settings, **driver(f"{backend}-stand-in")))
    assert failure["code"] == "no-device"
    assert f"cannot run SYCL kernels: {reason}" in json.dumps(failure)


@pytest.mark.parametrize(("kind", "is_chosen"), [("0x030200", True), ("0x060400", False)])
def test_an_nvidia_gpu_is_chosen_before_its_device_nodes_exist(shop, driver, kind, is_chosen):
    """A GPU counts, and one of NVIDIA's bridges does not."""
    device = shop.folder / "pci/0000:01:00.0"
    device.mkdir(parents=True)
    (device / "vendor").write_text("0x10de\n")
    (device / "class").write_text(f"{kind}\n")
    on_the_bus = shop.mounting("--bind", device.parent, "/sys/bus/pci/devices")
    if (
        not on_the_bus
        or shop.attempt("test", "-e", "/proc/driver/nvidia", "-o", "-e", "/dev/nvidiactl").returncode == 0
    ):
        pytest.skip("this needs a mount namespace, on a machine without NVIDIA's driver")
    calls = shop.folder / "calls"
    shop.run(*on_the_bus, shop.build / "tests/workload", STAND_IN_CALLS=calls, **driver("cpu,cuda-stand-in"))
    assert (calls.exists() and "cuLaunchKernel" in calls.read_text()) == is_chosen
