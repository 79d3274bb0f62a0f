"""The start and the end of a program, and what it is told by its environment."""

import json
import os
from pathlib import Path

import pytest


def test_work_in_flight_finishes_at_exit(shop):
    body = """auto e = q.single_task([] {});
    q.submit([&](sycl::handler& h) { h.depends_on(e); h.host_task([] { usleep(100000); std::puts("late"); }); });"""
    assert shop.run(shop.program(body, before="#include <unistd.h>")) == "late\n"


def test_an_exception_of_a_host_task_that_nobody_collected_is_printed(shop):
    command = 'q.submit([](sycl::handler& h) { h.host_task([] { throw std::runtime_error("mine"); }); }).wait();'
    result = shop.attempt(shop.program(command))
    assert result.returncode == 0
    assert "nobody collected this asynchronous error (call wait_and_throw): mine" in result.stderr


def test_a_child_of_fork_is_told_why_it_cannot_launch(shop):
    body = "q.single_task([] {}).wait(); if (fork() == 0) q.single_task([] {}); else wait(nullptr);"
    output = shop.run(shop.program(body, before="#include <sys/wait.h>\n#include <unistd.h>"))
    assert json.loads(output.splitlines()[0])["code"] == "forked"


def test_a_selector_that_hides_everything_is_named(shop, driver):
    output = shop.run(shop.program(""), **driver("cuda-stand-in") | {"ONEAPI_DEVICE_SELECTOR": "cuda:3"})
    assert "cuda:0 (Stand-in GPU) is hidden by ONEAPI_DEVICE_SELECTOR=cuda:3" in output
    assert "cpu backend: it is hidden by ONEAPI_DEVICE_SELECTOR=cuda:3" in output


@pytest.mark.skipif(Path("/dev/nvidiactl").exists(), reason="this machine has an NVIDIA GPU")
def test_without_a_sign_of_its_hardware_a_driver_is_loaded_only_on_demand(shop, driver):
    show = 'std::printf("%d ", dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD) != nullptr);'
    program = shop.program(f"{show} sycl::queue{{sycl::gpu_selector_v}}; {show}", before="#include <dlfcn.h>")
    assert shop.run(program, **driver("cuda-stand-in") | {"ONEAPI_DEVICE_SELECTOR": ""}) == "0 1 "


def test_the_log_level_is_read_in_any_case_and_a_wrong_one_is_named(shop):
    program = shop.program("")
    assert "candor: info: Native CPU: found 1 platforms" in shop.attempt(program, CANDOR_LOG=" Info\r\n").stderr
    assert "CANDOR_LOG=loud is not one of" in shop.attempt(program, CANDOR_LOG="loud").stderr


RESIDENT = """#include <fstream>
#include <unistd.h>
size_t resident() {
  size_t all = 0, pages = 0;
  std::ifstream("/proc/self/statm") >> all >> pages;
  return pages * 4096;
}
// A stream's worker gives memory back after it has woken the thread that waits.
size_t growth_since(size_t before) {
  for (int tries = 0; tries < 2000 && resident() >= before + (4 << 20); ++tries) usleep(10000);
  return std::max(resident(), before) - before;
}"""


def test_memory_stays_small_and_flat(shop):
    body = """int* p = sycl::malloc_shared<int>(1, q); *p = 0;
    const auto submit = [&](int count) { for (int i = 0; i < count; ++i) q.single_task([=] { ++*p; }); q.wait(); };
    submit(1000);
    const size_t first = resident();
    submit(10'000'000);
    std::printf("%zu %zu", first, growth_since(first));"""
    program = shop.program(body, "-O2", before=RESIDENT)
    first, growth = map(int, shop.run(program, ONEAPI_DEVICE_SELECTOR="cpu:*").split())
    assert first < 25 << 20
    assert growth < 4 << 20


def test_a_backlog_keeps_no_storage_that_it_has_outgrown(shop):
    """It would show in the second backlog: once `malloc` has had large blocks back, it keeps the next ones."""
    body = """sycl::queue ordered(sycl::property::queue::in_order{});
    using Flag = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::system>;
    int* go = sycl::malloc_shared<int>(1, ordered);
    const auto resident_behind = [&](int count) {
      *go = 0;
      for (int i = 0; i < count; ++i) ordered.single_task([=] { while (Flag(*go).load() == 0) {} });
      const size_t bytes = resident();
      Flag(*go).store(1);
      ordered.wait();
      return bytes;
    };
    const size_t idle = resident_behind(1);
    for (int round = 0; round < 2; ++round) {
      const size_t backlog = resident_behind(100'000) - idle;
      std::printf("%zu %zu ", backlog, growth_since(idle));
    }"""
    program = shop.program(body, "-O2", before=RESIDENT)
    first, left_by_first, second, left_by_second = map(int, shop.run(program, ONEAPI_DEVICE_SELECTOR="cpu:*").split())
    assert first > 8 << 20
    assert second < 1.5 * first
    assert max(left_by_first, left_by_second) < 4 << 20


@pytest.mark.parametrize("allowed", [0, 1])
def test_running_out_of_threads_says_so(shop, driver, allowed):
    if len(os.sched_getaffinity(0)) <= allowed:
        pytest.skip("one core needs no second thread")
    refusing = f"""#include <dlfcn.h>
    extern "C" int pthread_create(pthread_t* a, const pthread_attr_t* b, void* (*c)(void*), void* d) {{
      static int count;
      return count++ < {allowed} ? ((decltype(&pthread_create))dlsym(RTLD_NEXT, __func__))(a, b, c, d) : EAGAIN;
    }}"""
    body = """int* p = sycl::malloc_shared<int>(1 << 22, q);
    q.parallel_for(1 << 22, [=](sycl::id<1> i) { p[i] = 1; }).wait();"""
    report = shop.run(shop.program(body, before=refusing), **driver("cpu"))
    assert "cannot start a thread" in report
    assert "ulimit -u" in report
