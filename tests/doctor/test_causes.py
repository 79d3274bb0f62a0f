"""Each cause of a missing device: a healthy computer, what breaks it, and what the doctor then has to say."""

import os
import shutil

import pytest
from computer import AMD, ICD, INTEL, KERNEL, TOPOLOGY, VERSION

CASES = []


def case(healthy, cause, words, certainty="established", command="ls"):
    def register(damage):
        CASES.append(pytest.param(healthy, damage, (cause, words, certainty, command), id=damage.__name__))
        return damage

    return register


# The kernel's driver


def unload_nvidia(pc, error=100):
    pc.bind(None)
    pc.remove("sys/module/nvidia", "proc/driver/nvidia")
    pc.fail("cuInit", error)


@case("nvidia", "secure-boot", "mokutil --import", "likely")
def secure_boot(pc):
    unload_nvidia(pc)
    pc.write("sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c", b"\6\0\0\0\1")


@case("nvidia", "module-not-loaded", "sudo modprobe nvidia")
def module_not_loaded(pc):
    unload_nvidia(pc)
    pc.write("sys/firmware/efi/efivars/SecureBoot-8be4df61-93ca-11d2-aa0d-00e098032b8c", b"\6\0\0\0\0")


@case("nvidia", "module-not-built", "apt-get install linux-headers-")
def module_not_built(pc):
    unload_nvidia(pc)
    pc.write("proc/sys/kernel/osrelease", "6.1.0-31-amd64\n")


@case("nvidia", "module-missing", "sudo dnf install akmod-nvidia")
def module_missing_on_fedora(pc):
    unload_nvidia(pc)
    pc.write(f"lib/modules/{KERNEL}/modules.dep", "kernel/nvidia-wmi-ec-backlight.ko:\n")
    pc.write("etc/os-release", "ID=fedora\r\n")


@case("nvidia", "module-blacklisted", "/etc/modprobe.d/off.conf")
def module_blacklisted(pc):
    unload_nvidia(pc)
    pc.write("etc/modprobe.d/off.conf", "# saves power\r\nblacklist nvidia\r\n")


@case("nvidia", "nouveau-bound", "blacklist nouveau")
def nouveau_bound(pc):
    pc.bind("nouveau")
    pc.fail("cuInit", 100)


@case("amd", "other-driver-bound", "kept for a virtual machine")
def bound_to_vfio(pc):
    pc.bind("vfio-pci")
    pc.fail("hipInit", 100)


@case("intel", "kernel-too-old", "8086:56a0")
def kernel_too_old(pc):
    pc.bind(None)
    pc.write(f"lib/modules/{KERNEL}/modules.alias", "alias pci:v00008086d00009A49sv*sd*bc03sc*i* i915\n")
    pc.fail("zeInit", 0x78000001)


@case("amd", "firmware-missing", "firmware-amd-graphics", "likely")
def firmware_missing(pc):
    pc.bind(None)
    pc.write(f"lib/modules/{KERNEL}/modules.alias", "alias pci:v00001002d*sv*sd*bc03sc00i00* amdgpu\n")
    pc.fail("hipInit", 100)


@case("nvidia", "fell-off-bus", "reads as all ones")
def fell_off_bus(pc):
    pc.write(f"{pc.gpus[0]}/config", b"\xff" * 64)
    pc.fail("cuInit", 100)


@case("nvidia", "nv-needs-open-module", "nvidia-open-kernel-dkms", "likely")
def nv_needs_open_module(pc):
    pc.model(0x2B85)
    pc.write("proc/driver/nvidia/version", VERSION.format("Kernel", "580.82.07"))
    pc.fail("cuInit", 100)


@case("nvidia", "nv-gpu-dropped", "580 branch", "likely")
def nv_gpu_dropped(pc):
    unload_nvidia(pc)
    pc.model(0x1B80)
    pc.release("libcuda.so.1", "libcuda.so.590.44.01")


# Device nodes, permissions and containers


@case("amd", "render-group", "sudo usermod -aG video $USER")
def render_group(pc):
    pc.write("etc/group", f"video:x:{pc.group}:bob\nrender:x:7777:ada\n")
    pc.log_in(7777)
    pc.fail("hipInit", 100)


@case("amd", "node-mode", "chmod a+rw /dev/kfd")
def node_for_root_alone(pc):
    (pc.root / "dev/kfd").chmod(0o600)
    pc.fail("hipInit", 100)


@case("amd", "node-missing", "udevadm trigger")
def node_missing(pc):
    pc.remove("dev/dri")
    pc.fail("hipInit", 100)


@case("intel", "group-not-active", "newgrp render")
def group_not_active(pc):
    pc.log_in()
    pc.fail("zeInit", 0x78000001)


@case("amd", "container-no-node", "docker run --device /dev/kfd --device /dev/dri")
def container_no_node(pc):
    pc.write(".dockerenv")
    pc.remove("dev")
    pc.fail("hipInit", 100)


@case("nvidia", "container-no-node", "nvidia.com/gpu: 1")
def pod_without_gpu(pc):
    pc.set(KUBERNETES_SERVICE_PORT=443)
    pc.remove("dev")
    pc.fail("cuInit", 100)


@case("amd", "container-gid", "--group-add keep-groups")
def container_gid(pc):
    if os.getuid() != 0:
        pytest.skip("only root can give a file to the group nogroup")
    os.chown(pc.root / "dev/kfd", -1, 65534)
    pc.write("run/.containerenv")
    pc.fail("hipInit", 100)


@case("amd", "selinux-device", "container_use_devices", "likely")
def selinux_device(pc):
    refuse_to_open(pc, "EACCES")
    pc.write("proc/self/attr/current", "system_u:system_r:container_t:s0:c1,c2\0")


@case("amd", "amd-kfd-unsupported", "Cannot allocate memory", "likely")
def amd_kfd_unsupported(pc):
    refuse_to_open(pc, "ENOMEM")


def refuse_to_open(pc, error):
    source = f"""#include <errno.h>
    #include <string.h>
    int openat(int, const char*, int, ...);
    int open(const char* path, int flags, int mode) {{
      return strstr(path, "/dev/kfd") ? errno = {error}, -1 : openat(-100, path, flags, mode);
    }}"""
    pc.set(LD_PRELOAD=pc.library("librefuse.so", source).name)
    pc.fail("hipInit", 100)


@case("nvidia", "cgroup-revoked", "Operation not permitted")
def cgroup_revoked(pc):
    pc.write("sys/fs/cgroup/devices/devices.list", "c 1:3 rwm\nc 195:* m\n")
    pc.fail("cuInit", 100)


@case("nvidia", "nv-caps-no-compute", "NVIDIA_DRIVER_CAPABILITIES=compute,utility")
def nv_caps_no_compute(pc):
    pc.write(".dockerenv")
    pc.remove(pc.libraries / "libcuda.so.1", pc.libraries / "libcuda.so.580.82.07")
    pc.library("libnvidia-ml.so.1")


@case("amd", "flatpak-sandbox", "libamdhip64")
def flatpak_sandbox(pc):
    pc.write(".flatpak-info")
    pc.remove(pc.libraries / "libamdhip64.so.7")


# Libraries


@case("nvidia", "soname-missing", "ln -s libcuda.so.580.82.07")
def unversioned_soname(pc):
    (pc.libraries / "libcuda.so.1").rename(pc.libraries / "libcuda.so")


@case("nvidia", "library-off-path", "run/opengl-driver/lib")
def libcuda_off_path(pc):
    (pc.libraries / "libcuda.so.1").rename(pc.write("run/opengl-driver/lib/libcuda.so.1"))


@case("nvidia", "library-missing", "apt-get install libcuda1")
def libcuda_missing(pc):
    pc.remove(pc.libraries / "libcuda.so.1", pc.libraries / "libcuda.so.580.82.07")


@case("nvidia", "library-damaged", "file too short")
def libcuda_truncated(pc):
    pc.write(pc.libraries / "libcuda.so.1", b"\x7fELF")


@case("nvidia", "library-32-bit", "ELFCLASS32")
def libcuda_of_32_bits(pc):
    pc.write(pc.libraries / "libcuda.so.1", b"\x7fELF\1" + (pc.libraries / "libcuda.so.1").read_bytes()[5:])


@case("amd", "dependency-missing", "has libamd_comgr.so.3, of another release")
def rocm_soname(pc):
    comgr = pc.library("libamd_comgr.so.3", "", "-Wl,-soname,libamd_comgr.so.22")
    pc.library("libamdhip64.so.7", "", comgr)


@case("amd", "mixed-runtimes", "version `ROCR_2' not found")
def mixed_runtimes(pc):
    new = pc.versioned("libhsa-test.so.1", "ROCR_2", "new/libhsa-test.so.1")
    pc.library("libamdhip64.so.7", "void used(void); void call(void) { used(); }", new)
    pc.versioned("libhsa-test.so.1", "ROCR_1", "libhsa-test.so.1")


@case("opencl", "old-libstdcxx", "version `GLIBCXX_3.4.99' not found")
def old_libstdcxx(pc):
    new = pc.versioned("libstdc++.so.6", "GLIBCXX_3.4.99", "new/libstdc++.so.6")
    pc.library("libsmall.so", ICD + "void used(void); void call(void) { used(); }", new)


@case("intel", "ze-loader-missing", "apt-get install libze1")
def ze_loader_missing(pc):
    pc.remove(pc.libraries / "libze_loader.so.1")


@case("intel", "ze-loader-old", "undefined symbol: ze")
def ze_loader_old(pc):
    pc.library("libze_loader.so.1", "int zeInit(int flags) { return 0; }")


@case("nvidia", "nv-driver-too-old", "undefined symbol: cu")
def nv_driver_too_old(pc):
    pc.library("libcuda.so.1", "int cuInit(int flags) { return 0; }")


# Drivers that do not start


def on_load(action):
    return (
        f"#include <stdio.h>\n#include <stdlib.h>\n#include <unistd.h>\n[[gnu::constructor]] void f() {{ {action}; }}"
    )


@case("amd", "probe-hangs", "ONEAPI_DEVICE_SELECTOR='!hip:*'")
def probe_hangs(pc):
    pc.library("libamdhip64.so.7", on_load("for (;;) pause()"))


@case("nvidia", "driver-crashes", "egmentation fault")
def driver_crashes(pc):
    pc.library("libcuda.so.1", on_load("*(volatile int*)0 = 1"))


@case("opencl", "llvm-option-clash", "registered more than once")
def llvm_option_clash(pc):
    clash = """if (getenv("H")) fputs("Option 'h' registered more than once!", stderr), abort(); setenv("H", "", 1)"""
    for name in ("small", "second"):
        library = pc.library(f"lib{name}.so", ICD + on_load(clash).replace("void f", "static void f"))
        pc.write(f"etc/OpenCL/vendors/{name}.icd", f"{library}\n")


@case("nvidia", "rlimit-as", "ulimit -v unlimited", "likely")
def rlimit_as(pc):
    pc.write("proc/self/limits", "Max address space         4294967296           4294967296           bytes\n")
    pc.fail("cuInit", 2)


@case("nvidia", "unknown", "cuInit returns 304", "unknown")
def error_without_evidence(pc):
    pc.fail("cuInit", 304)


# NVIDIA


@case("nvidia", "libcuda-stub", "export LD_LIBRARY_PATH=")
def libcuda_stub(pc):
    (pc.libraries / "stubs").mkdir()
    pc.stand_in("cuda", "stubs/libcuda.so.1")
    pc.set(LD_LIBRARY_PATH=f"{pc.libraries}/stubs:{pc.libraries}")
    pc.fail("cuInit", 34)


@case("nvidia", "nv-version-mismatch", "the module is 550.90.07")
def nv_version_mismatch(pc):
    pc.write("proc/driver/nvidia/version", VERSION.format("Kernel", "550.90.07"))
    pc.fail("cuInit", 803)


@case("nvidia", "nv-compat-804", "/compat off the search path")
def nv_compat_804(pc):
    pc.release("libcuda.so.1", "compat/libcuda.so.590.44.01")
    pc.fail("cuInit", 804)


@case("nvidia", "nv-uvm-missing", "nvidia-modprobe -c 0 -u")
def nv_uvm_missing(pc):
    pc.remove("dev/nvidia-uvm")
    pc.fail("cuInit", 999)


@case("nvidia", "nv-uvm-suspend", "rmmod nvidia_uvm", "likely")
def nv_uvm_suspend(pc):
    pc.write("sys/power/suspend_stats/success", "2\n")
    pc.fail("cuInit", 999)


@case("nvidia", "nv-fabric-manager", "nvidia-fabricmanager")
def nv_fabric_manager(pc):
    pc.write("proc/driver/nvidia-nvswitch/devices/0000:07:00.0/information")
    pc.fail("cuInit", 802)


@case("nvidia", "nv-mig-empty", "nvidia-smi -i 0000:01:00.0 -mig 0")
def nv_mig_empty(pc):
    functions = """int nvmlInit_v2() { return 0; } int nvmlDeviceGetHandleByPciBusId_v2() { return 0; }
    int nvmlDeviceGetMigMode(void* device, int* now, int* next) { *now = *next = 1; return 0; }"""
    pc.library("libnvidia-ml.so.1", functions)
    pc.fail("cuInit", 100)


@case("nvidia", "nv-exclusive-busy", "MPS", "likely", "doctor")
def nv_exclusive_busy(pc):
    pc.fail("cuDevicePrimaryCtxRetain", 46)


@case("nvidia", "nv-mps-unreachable", "it looks in /run/mps")
def nv_mps_unreachable(pc):
    pc.set(CUDA_MPS_PIPE_DIRECTORY="/run/mps")
    pc.fail("cuInit", 805)


# AMD


@case("amd", "amd-no-pcie-atomics", "slot", "likely")
def amd_no_pcie_atomics(pc):
    pc.model(0x67DF)
    pc.remove(f"{TOPOLOGY}/1")
    pc.fail("hipInit", 100)


@case("amd", "amd-gfx-unsupported", "gfx1031", command="doctor")
def amd_gfx_unsupported(pc):
    pc.set(STAND_IN_PROCESSOR="gfx1031")
    pc.fail("hipModuleLoadData", 209)


@case("amd", "amd-gfx-unsupported", "does not know the AMD GPU `gfx940`", command="doctor")
def amd_gfx_unknown_to_llvm(pc):
    pc.set(STAND_IN_PROCESSOR="gfx940")


@case("amd", "amd-old-gpu-poisons", "gfx803", "likely")
def amd_old_gpu_poisons(pc):
    pc.card(AMD, 0x67DF, "amdgpu")
    pc.compute_node(2, 80003)
    pc.fail("hipInit", 100)


@case("amd", "amd-bad-override", "HSA_OVERRIDE_GFX_VERSION=''")
def amd_bad_override(pc):
    pc.set(HSA_OVERRIDE_GFX_VERSION="")
    pc.fail("hipInit", 100, "HSA_OVERRIDE_GFX_VERSION")


@case("amd", "amd-bad-override", "the GPU is a gfx1030")
def override_of_another_generation(pc):
    pc.set(HSA_OVERRIDE_GFX_VERSION="11.0.0")


# Intel


def no_intel_driver(pc, condition=""):
    pc.fail("zeInit", 0x78000001, condition)


@case("intel", "ze-driver-missing", "apt-get install libze-intel-gpu1")
def ze_driver_missing(pc):
    pc.remove(*pc.libraries.glob("libze_intel_gpu*"))
    no_intel_driver(pc)


@case("intel", "intel-legacy-gen", "legacy1")
def intel_legacy_gen(pc):
    pc.model(0x3EA0)
    no_intel_driver(pc)


@case("intel", "intel-igc-mismatch", "apt-file search libigc.so.1")
def intel_igc_mismatch(pc):
    pc.library("libze_intel_gpu.so.1", 'const char* compiler = "libigc.so.1";')
    pc.library("libigc.so.2")
    no_intel_driver(pc)


@case("intel", "intel-pciid-unknown", "newer release", "likely")
def intel_pciid_unknown(pc):
    pc.model(0x4690)
    no_intel_driver(pc)


@case("intel", "intel-kernel-6-8", "OverrideGpuAddressSpace=48")
def intel_kernel_6_8(pc):
    pc.write("proc/sys/kernel/osrelease", "6.8.0-31-generic\n")
    pc.release("libze_intel_gpu.so.1", "libze_intel_gpu.so.1.3.28454")
    no_intel_driver(pc, "!OverrideGpuAddressSpace")


@case("intel", "intel-small-bar", "256 MiB", "likely")
def intel_small_bar(pc):
    pc.model(0xE20B)
    pc.bind("xe")
    pc.write(f"{pc.gpus[0]}/resource", "0x0 0x0 0x0\n0x0 0x0 0x0\n0x00000000d0000000 0x00000000dfffffff 0x14220c\n")
    no_intel_driver(pc)


@case("intel", "intel-xe-vs-i915", "xe.force_probe=56a0", "likely")
def intel_xe_vs_i915(pc):
    pc.bind("xe")
    pc.write("proc/cmdline", "quiet i915.force_probe=!56a0 xe.force_probe=56a0\n")
    no_intel_driver(pc)


@case("intel", "intel-old-igpu-poisons", "8086:0412", "likely")
def intel_old_igpu_poisons(pc):
    pc.card(INTEL, 0x0412, "i915")
    no_intel_driver(pc)


# OpenCL


@case("nvidia", "icd-file-missing", "echo libnvidia-opencl.so.1 | sudo tee", command="doctor")
def icd_file_missing(pc):
    pc.library("libnvidia-opencl.so.1", ICD)


@case("opencl", "icd-stale-path", "opt/rocm-7.0.0/lib/libsmall.so loads")
def icd_stale_path(pc):
    (pc.libraries / "libsmall.so").rename(pc.write("opt/rocm-7.0.0/lib/libsmall.so"))


@case("opencl", "dependency-missing", "needs libtbb.so.99")
def icd_dep_missing(pc):
    pc.library("libsmall.so", ICD, pc.library("gone.so", "", "-Wl,-soname,libtbb.so.99"))


@case("opencl", "icd-malformed", "carriage return")
def icd_saved_on_windows(pc):
    pc.write("etc/OpenCL/vendors/small.icd", f"{pc.libraries}/libsmall.so\r\n")


@case("opencl", "icd-no-platform", "clIcdGetPlatformIDsKHR returns -6", command="doctor")
def icd_fails_to_start(pc):
    pc.library("libsmall.so", ICD.replace("if (count) *count = 1;", "return -6;"))


@case("opencl", "icd-no-platform", "finds no hardware", command="doctor")
def icd_without_hardware(pc):
    pc.library("libsmall.so", ICD.replace("if (count) *count = 1;", "return -1001;"))


@case("opencl", "icd-malformed", "is empty")
def icd_empty(pc):
    pc.write("etc/OpenCL/vendors/small.icd")


@case("plain", "icd-env-unset", "OCL_ICD_FILENAMES=", command="doctor")
def icd_env_unset(pc):
    pc.library("libintelocl.so", ICD)
    pc.set(VIRTUAL_ENV=pc.libraries.parent)


@case("opencl", "icd-loader-flavour", "does not read OCL_ICD_FILENAMES")
def icd_loader_flavour(pc):
    pc.set(OCL_ICD_FILENAMES=pc.library("libsecond.so", ICD))  # Debian's loader is ocl-icd


def platform_that_opts_in(pc, platform, variable):
    pc.use("opencl-stand-in")
    pc.stand_in("opencl", "libOpenCL.so.1")
    pc.remove(pc.libraries / "libamdhip64.so.7")
    pc.set(STAND_IN_PLATFORM=platform)
    pc.fail("clGetDeviceIDs", -1, f"!{variable}")


@case("amd", "rusticl-disabled", "export RUSTICL_ENABLE=radeonsi")
def rusticl_disabled(pc):
    platform_that_opts_in(pc, "rusticl", "RUSTICL_ENABLE")


@case("amd", "amd-pre-vega-flag", "export ROC_ENABLE_PRE_VEGA=1")
def amd_pre_vega_flag(pc):
    platform_that_opts_in(pc, "AMD Accelerated Parallel Processing", "ROC_ENABLE_PRE_VEGA")


@case("opencl", "opencl-no-spirv", "use the cpu backend")
def opencl_no_spirv(pc):
    pc.set(**pc.driver("debian-pocl") | {"ONEAPI_DEVICE_SELECTOR": ""})


@case("opencl", "opencl-no-usm", "SVM")
def opencl_no_usm(pc):
    pc.use("opencl-stand-in")
    pc.stand_in("opencl", "libOpenCL.so.1")
    pc.set(STAND_IN_NO_USM=1, STAND_IN_NO_SVM=1)


@case("opencl", "icd-private-dir", "export OCL_ICD_VENDORS=")
def icd_private_dir(pc):
    # As the loader of a conda environment does, it takes its own folder unless it is given another.
    pc.use("opencl-stand-in")
    pc.write("etc/OpenCL/vendors/small.icd", pc.settings.pop("OCL_ICD_VENDORS") + "\n")
    choose = f'if (!strrchr(getenv("OCL_ICD_VENDORS"), 47)[1]) return; setenv("OCL_ICD_VENDORS", "{pc.libraries}", 1)'
    pc.library("libOpenCL.so.1", "#include <string.h>\n" + on_load(choose), real_loader(pc))


def real_loader(pc):
    copy = shutil.copy(pc.settings["STAND_IN_OPENCL"], pc.libraries / "libreal.so")
    pc.shop.run("patchelf", "--set-soname", "libreal.so", copy)
    return copy


# WSL


@case("wsl", "wsl-libcuda-shadowed", "usr/lib/wsl/lib", "likely")
def wsl_libcuda_shadowed(pc):
    pc.stand_in("cuda", "libcuda.so.1")
    pc.fail("cuInit", 100)


@case("wsl", "wsl-no-gpu-plumbing", "there is no /dev/dxg")
def wsl_no_gpu_plumbing(pc):
    pc.remove("dev/dxg", "usr/lib/wsl")


@case("wsl", "wsl-hsa-bundled", "site-packages", "likely")
def wsl_hsa_bundled(pc):
    pc.library("libamdhip64.so.7", "", pc.library("site-packages/torch/lib/libhsa-runtime64.so"))


@case("wsl", "wsl-no-nvidia-opencl", "use the cuda backend", command="doctor")
def wsl_no_nvidia_opencl(pc):
    pc.remove("usr/lib/wsl/lib/libnvidia-opencl.so.1")


# Masks and selectors


@case("nvidia", "device-mask", "CUDA_VISIBLE_DEVICES='' hides it")
def cuda_visible_none(pc):
    pc.set(CUDA_VISIBLE_DEVICES="")
    pc.fail("cuInit", 100, "CUDA_VISIBLE_DEVICES")


@case("nvidia", "unknown", "cuInit returns 100", "unknown")
def mask_that_is_not_to_blame(pc):
    pc.set(CUDA_VISIBLE_DEVICES="0")
    pc.fail("cuInit", 100)


@case("nvidia", "slurm-no-gres", "--gres=gpu:1")
def slurm_no_gres(pc):
    pc.set(CUDA_VISIBLE_DEVICES="NoDevFiles", SLURM_JOB_ID=7)
    pc.fail("cuInit", 100, "CUDA_VISIBLE_DEVICES")


@case("nvidia", "mask-renumbering", "ONEAPI_DEVICE_SELECTOR=cuda:0")
def mask_renumbering(pc):
    pc.set(CUDA_VISIBLE_DEVICES="6", ONEAPI_DEVICE_SELECTOR="cuda:6")


@case("amd", "rocr-hip-double-mask", "unset ROCR_VISIBLE_DEVICES HIP_VISIBLE_DEVICES")
def rocr_hip_double_mask(pc):
    pc.set(ROCR_VISIBLE_DEVICES=1, HIP_VISIBLE_DEVICES=1)
    pc.fail("hipInit", 100, "HIP_VISIBLE_DEVICES")


@case("intel", "ze-affinity-mask", "unset ZE_AFFINITY_MASK")
def ze_affinity_mask(pc):
    pc.set(ZE_AFFINITY_MASK="0.1")
    no_intel_driver(pc, "ZE_AFFINITY_MASK")


@case("nvidia", "selector-no-match", "NVIDIA GPU 0000:01:00.0")
def selector_no_match(pc):
    pc.set(ONEAPI_DEVICE_SELECTOR="level_zero:gpu")


@case("amd", "selector-syntax", "export ONEAPI_DEVICE_SELECTOR='hip:*'")
def selector_syntax(pc):
    pc.set(ONEAPI_DEVICE_SELECTOR="hip")


# DPC++


def install_dpcpp(pc):
    pc.write("opt/dpcpp/bin/sycl-ls")
    for name in ("libur_loader.so.0", "libur_adapter_opencl.so.0"):
        pc.library(pc.root / "opt/dpcpp/lib" / name)
    pc.set(PATH=f"{pc.root}/opt/dpcpp/bin:/usr/bin")
    return pc.root / "opt/dpcpp/lib"


@case("nvidia", "backend-not-shipped", "without its cuda adapter", command="doctor")
def backend_not_shipped(pc):
    install_dpcpp(pc)


@case("plain", "dependency-missing", "libur_adapter_opencl.so.0 needs libumf.so.9", command="doctor")
def adapter_of_dpcpp_lacks_a_library(pc):
    pc.library(install_dpcpp(pc) / "libur_adapter_opencl.so.0", "", pc.library("x.so", "", "-Wl,-soname,libumf.so.9"))


@pytest.mark.parametrize(("healthy", "damage", "finding"), CASES)
def test_cause(pc, expect, healthy, damage, finding):
    getattr(pc, healthy)()
    expect(damage, *finding)
