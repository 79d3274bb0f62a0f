"""Whole programs against stand-ins that behave as named devices. Calls within one process are in models/."""

import json
import shutil

import pytest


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
