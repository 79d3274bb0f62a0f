"""A computer for the doctor to look at: a tree of files, a folder of libraries and an environment."""

import json
import os
import shutil

NVIDIA, AMD, INTEL = 0x10DE, 0x1002, 0x8086
KERNEL = "6.1.0-30-amd64"
USER = 4242  # not the owner of the files
TOPOLOGY = "sys/class/kfd/kfd/topology/nodes"
VERSION = "NVRM version: NVIDIA UNIX {} Module for x86_64  {}  Release Build\n"

# For LD_AUDIT: the vendors' libraries of the machine that runs the tests stay out of it.
HIDER = """
#include <string.h>
unsigned la_version(unsigned version) { return version; }
const char* la_objsearch(const char* name, void* cookie, unsigned flag) {
  const char* vendors[] = {"libcuda", "libnvidia", "libamdhip", "libze_", "libigc", "libLLVMOffload"};
  for (int i = 0; i < 6; ++i)
    if ((!strncmp(name, "/lib", 4) || !strncmp(name, "/usr", 4)) && strstr(name, vendors[i])) return "/no/such/file";
  return name;
}
"""

# An OpenCL driver with one platform and no device.
ICD = """
#include <string.h>
static int info(void* platform, unsigned which, size_t room, char* value, size_t* size) {
  const char* text = which == 0x901 ? "OpenCL 1.2 " : which == 0x904 ? "cl_khr_icd" : "Small";
  if (size) *size = strlen(text) + 1;
  if (value) strcpy(value, text);
  return 0;
}
static int devices(void* platform, long type, unsigned room, void* all, unsigned* count) { return -1; }
static void* table[200] = {0, info, devices};
static void* platform = table;
int clIcdGetPlatformIDsKHR(unsigned room, void** all, unsigned* count) {
  if (count) *count = 1;
  if (all) *all = &platform;
  return 0;
}
void* clGetExtensionFunctionAddress(const char* name) {
  return !strcmp(name, "clIcdGetPlatformIDsKHR") ? (void*)clIcdGetPlatformIDsKHR
         : !strcmp(name, "clGetPlatformInfo")    ? (void*)info : 0;
}
"""


class Computer:
    """At first a healthy Debian without a GPU."""

    def __init__(self, shop, hider, driver):
        self.shop = shop
        self.driver = driver
        self.root = shop.folder / "root"
        self.libraries = shop.folder / "lib"
        self.libraries.mkdir()
        self.vendors = self.root / "etc/OpenCL/vendors"
        self.settings = {"LD_LIBRARY_PATH": self.libraries, "LD_AUDIT": hider, "PATH": "/usr/bin:/bin"}
        self.gpus = []
        self.write("etc/os-release", 'PRETTY_NAME="Debian GNU/Linux 13 (trixie)"\nID=debian\n')
        self.write("proc/sys/kernel/osrelease", KERNEL + "\n")
        self.write("etc/passwd", f"ada:x:{USER}:{USER}::/home/ada:/bin/sh\n")
        self.group = os.getgid() or 109
        self.write("etc/group", f"render:x:{self.group}:ada\n")
        self.log_in(self.group)
        for folder in (self.root / "sys/bus/pci/devices", self.vendors):
            folder.mkdir(parents=True)

    def write(self, name, content=""):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    def remove(self, *names):
        for path in (self.root / name for name in names):
            shutil.rmtree(path) if path.is_dir() and not path.is_symlink() else path.unlink()

    def set(self, **settings):
        self.settings |= settings

    def log_in(self, *groups):
        ids = f"\t{USER}" * 4
        self.write("proc/self/status", f"Uid:{ids}\nGid:{ids}\nGroups:\t{' '.join(map(str, groups))}\n")

    def node(self, name):
        path = self.write(name)
        os.chown(path, -1, self.group)
        path.chmod(0o660)

    def library(self, name, source="", *flags):
        path = self.libraries / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
        self.shop.write("library.c", source, prelude="")
        self.shop.run("cc", "-shared", "-fPIC", "library.c", "-o", path, "-Wl,--no-as-needed", *flags)
        return path

    def versioned(self, name, version, path):
        """A library that has one version of its symbols."""
        self.shop.write("versions", f"{version} {{ global: *; }};", prelude="")
        return self.library(path, "void used(void) {}", "-Wl,--version-script=versions", f"-Wl,-soname,{name}")

    def stand_in(self, backend, name):
        (source,) = (self.shop.build / "tests/stand_ins" / backend).glob("lib*.so")
        shutil.copy(source, self.libraries / name)
        return self.libraries / name

    def release(self, soname, file):
        """Moves a library to the file of a release, and leaves a link."""
        target = self.libraries / file
        target.parent.mkdir(parents=True, exist_ok=True)
        (self.libraries / soname).resolve().rename(target)
        (self.libraries / soname).unlink(missing_ok=True)
        (self.libraries / soname).symlink_to(target)

    def fail(self, call, error, condition=""):
        self.set(STAND_IN_FAIL=f"{call}={error}", STAND_IN_IF=condition)

    def card(self, vendor, model, module, kind=0x030000):
        self.gpus.append(f"sys/bus/pci/devices/0000:{len(self.gpus) + 1:02x}:00.0")
        for name, number in {"class": kind, "vendor": vendor, "device": model}.items():
            self.write(f"{self.gpus[-1]}/{name}", f"{number:#06x}\n")
        self.write(f"{self.gpus[-1]}/modalias", f"pci:v{vendor:08X}d{model:08X}sv0sd0bc03sc00i00\n")
        (self.root / self.gpus[-1] / "driver").symlink_to(f"../../drivers/{module}")
        self.write(f"sys/module/{module}/refcnt")
        self.write(f"lib/modules/{KERNEL}/modules.dep", f"kernel/drivers/{module}.ko.xz: kernel/drm.ko.xz\n")
        if vendor in (AMD, INTEL):
            self.write(f"{self.gpus[-1]}/drm/renderD{127 + len(self.gpus)}/dev")
            self.node(f"dev/dri/renderD{127 + len(self.gpus)}")

    def model(self, number):
        self.write(f"{self.gpus[0]}/device", f"{number:#06x}\n")

    def bind(self, module):
        self.remove(f"{self.gpus[0]}/driver")
        if module:
            (self.root / self.gpus[0] / "driver").symlink_to(f"../../drivers/{module}")

    def compute_node(self, number, version):
        self.write(
            f"{TOPOLOGY}/{number}/properties", f"gfx_target_version {version}\ndrm_render_minor {127 + number}\n"
        )

    def plain(self):
        pass

    def nvidia(self):
        self.card(NVIDIA, 0x2330, "nvidia")
        self.write("proc/driver/nvidia/version", VERSION.format("Open Kernel", "580.82.07"))
        for node in ("nvidiactl", "nvidia0", "nvidia-uvm"):
            self.node(f"dev/{node}")
        self.stand_in("cuda", "libcuda.so.1")
        self.release("libcuda.so.1", "libcuda.so.580.82.07")

    def amd(self):
        self.card(AMD, 0x73A3, "amdgpu")
        self.node("dev/kfd")
        self.write(f"{TOPOLOGY}/0/properties", "gfx_target_version 0\ndrm_render_minor 0\n")
        self.compute_node(1, 100300)
        self.stand_in("hip", "libamdhip64.so.7")

    def intel(self):
        self.card(INTEL, 0x56A0, "i915")
        self.stand_in("level_zero", "libze_loader.so.1")
        self.library("libze_intel_gpu.so.1")
        self.release("libze_intel_gpu.so.1", "libze_intel_gpu.so.1.6.33578")
        self.use("level_zero-stand-in")

    def opencl(self):
        self.write("etc/OpenCL/vendors/small.icd", f"{self.library('libsmall.so', ICD)}\n")

    def use(self, drivers):
        """Intel's OpenCL runtime, on which some stand-ins run."""
        settings = self.driver(drivers)
        self.set(**{name: settings[name] for name in ("OCL_ICD_VENDORS", "STAND_IN_ENGINE", "STAND_IN_OPENCL")})

    def wsl(self):
        self.write("proc/sys/kernel/osrelease", "5.15.167.4-microsoft-standard-WSL2\n")
        self.write("dev/dxg")
        self.write("usr/lib/wsl/lib/libdxcore.so")
        own = self.root / "usr/lib/wsl/lib"
        self.stand_in("cuda", "libcuda.so.1").rename(own / "libcuda.so.1")
        self.library(own / "libnvidia-opencl.so.1")
        self.set(LD_LIBRARY_PATH=f"{self.libraries}:{own}")

    def attempt(self, *command):
        """In this environment alone."""
        return self.shop.attempt("env", "-i", *(f"{name}={value}" for name, value in self.settings.items()), *command)

    def candor(self, *arguments):
        return self.attempt(self.shop.build / "bin/candor", *arguments, "--sysroot", self.root)

    def report(self, command="doctor", *flags):
        result = self.candor(command, "--json", *flags)
        assert result.stdout, result.stderr
        report = json.loads(result.stdout)
        assert command == "ls" or result.returncode == (0 if report["healthy"] else 1)
        return report


def causes(report):
    return [finding["cause"] for finding in report["findings"]]
