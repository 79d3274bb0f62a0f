"""Faults that only one program has: `candor doctor --for`, and the exception of a selector that finds nothing."""

import json

import pytest
from computer import ICD, causes

WANTS_A_GPU = "sycl::device gpu(sycl::gpu_selector_v);"

# A program has no --sysroot. This shows it the computer's /sys and /dev.
REDIRECT = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>
static const char* moved(const char* path) {
  static __thread char text[4096];
  if (strncmp(path, "/sys/bus/pci", 12) && strncmp(path, "/dev/nvidia", 11)) return path;
  snprintf(text, sizeof text, "%s%s", ROOT, path);
  return text;
}
#define REAL(name) ((long (*)())dlsym(RTLD_NEXT, name))
#define MOVE(name) long name(const char* path, long a, long b) { return REAL(#name)(moved(path), a, b); }
MOVE(stat) MOVE(lstat) MOVE(open) MOVE(readlink) MOVE(opendir)
long openat(int folder, const char* path, long a, long b) { return REAL("openat")(folder, moved(path), a, b); }
"""


def exception_of(pc, program):
    pc.set(LD_PRELOAD=pc.library("libredirect.so", REDIRECT, f'-DROOT="{pc.root}"').name, OCL_ICD_VENDORS=pc.vendors)
    return pc.attempt(program).stdout


def test_the_exception_has_each_device_and_each_cause(pc):
    pc.nvidia()
    program = pc.shop.program(WANTS_A_GPU)
    assert exception_of(pc, program) == ""
    pc.set(CUDA_VISIBLE_DEVICES="-1")
    pc.fail("cuInit", 100, "CUDA_VISIBLE_DEVICES")
    as_json, text = exception_of(pc, program).split("\n", 1)
    assert "device-mask" in as_json
    assert json.loads(as_json)["code"] == "no-device"
    for words in ("cpu:0", "NVIDIA GPU 0000:01:00.0 (10de:2330): CUDA_VISIBLE_DEVICES=-1 hides it", "unset CUDA_VIS"):
        assert words in text


def test_fork_after_the_driver_has_started(pc):
    pc.nvidia()
    before = """#include <dlfcn.h>
    #include <sys/wait.h>
    #include <unistd.h>
    const bool forked = [] {
      if (getenv("EARLY")) ((int (*)(int))dlsym(dlopen("libcuda.so.1", RTLD_NOW), "cuInit"))(0);
      if (fork() != 0) wait(nullptr), _exit(0);
      return true;
    }();"""
    program = pc.shop.program(WANTS_A_GPU, before=before)
    assert exception_of(pc, program) == ""
    pc.set(EARLY=1)
    assert "the driver was started before this process was forked" in exception_of(pc, program)


def c_program(pc, source, *flags):
    pc.shop.write("app.c", source + "int main(void) { return 0; }", prelude="")
    pc.shop.run("cc", "app.c", "-o", "app", "-Wl,--no-as-needed", *flags)
    return pc.shop.folder / "app"


def test_address_sanitizer(pc):
    pc.nvidia()
    pc.fail("cuInit", 2, "!ASAN_OPTIONS")
    program = c_program(pc, "void __asan_init(void) {}", "-rdynamic")
    assert causes(pc.report("doctor", "--for", program)) == ["asan-shadow-gap"]
    pc.set(ASAN_OPTIONS="protect_shadow_gap=0")
    assert "asan-shadow-gap" not in causes(pc.report("doctor", "--for", program))


@pytest.mark.parametrize("through_script", [False, True])
def test_an_old_library_that_the_program_brings(pc, through_script):
    pc.opencl()
    new = pc.versioned("libshared.so.6", "GLIBCXX_3.4.32", "libshared.so.6")
    pc.library("libsmall.so", ICD + "void used(void); void call(void) { used(); }", new)
    old = pc.versioned("libshared.so.6", "GLIBCXX_3.4.29", "env/libshared.so.6")
    program = c_program(pc, "", old, f"-Wl,--disable-new-dtags,-rpath,{old.parent}")
    if through_script:
        pc.set(PATH=f"{program.parent}:/usr/bin")
        program = pc.write("script.py", "#!/usr/bin/env app\r\n")
    assert causes(pc.report()) == []
    assert causes(pc.report("doctor", "--for", program)) == ["old-libstdcxx"]


def test_a_program_that_is_not_there(pc):
    result = pc.candor("doctor", "--for", "nothing")
    assert (result.returncode, result.stderr) == (2, "there is no program `nothing`\n")
