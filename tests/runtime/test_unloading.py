"""A library that holds kernels is unloaded."""

import pytest

PLUGIN = """#include <unistd.h>
extern "C" int* allocate(sycl::queue& q) { return sycl::malloc_shared<int>(1, q); }
extern "C" void launch(sycl::queue& q, int* p) { q.single_task([=] { *p = VALUE; }); }
extern "C" void trap(sycl::queue& q) { q.single_task([] { __builtin_trap(); }); }
extern "C" void task(sycl::queue& q) {
  q.submit([](sycl::handler& h) { h.host_task([] { usleep(100000); std::puts("late"); }); }); }"""

HOST = """#include <atomic>
#include <dlfcn.h>
template <class Result = void, class... Args>
Result call(const char* path, const char* name, sycl::queue& q, Args... a) {
  const std::unique_ptr<void, int (*)(void*)> library(dlopen(path, RTLD_NOW), dlclose);
  return reinterpret_cast<Result (*)(sycl::queue&, Args...)>(dlsym(library.get(), name))(q, a...);
}
bool is_loaded(const char* path) { return dlopen(path, RTLD_LAZY | RTLD_NOLOAD); }"""


@pytest.fixture(scope="module")
def host(shared_shop):
    for value in "12":
        source = shared_shop.write("plugin.cpp", PLUGIN)
        shared_shop.compile(source, "-shared", "-fPIC", f"-DVALUE={value}", "-o", f"{value}.so")

    def run(body, **settings):
        return shared_shop.run(shared_shop.program(body, before=HOST), **settings)

    return run


def test_kernels_in_flight_finish_and_another_library_takes_the_place(host):
    body = """int* p = sycl::malloc_shared<int>(1, q);
    for (const char* path : {"./1.so", "./2.so", "./1.so"}) {
      call(path, "launch", q, p); q.wait(); std::printf("%d%d ", *p, is_loaded(path)); }"""
    assert host(body) == "10 20 10 "


@pytest.mark.parametrize(
    "body",
    [
        'call("./1.so", "trap", q); q.wait();',
        """q = sycl::queue(sycl::property::queue::in_order()); static std::atomic<bool> go;
        q.submit([](sycl::handler& h) { h.host_task([] { while (!go); }); });
        call("./1.so", "trap", q); go = true; q.wait();""",
    ],
)
def test_a_later_failure_still_names_the_line(host, body):
    assert "trap, submitted at plugin.cpp:6" in host(body)


def test_memory_still_knows_its_line(host):
    assert "malloc_shared at plugin.cpp:4" in host('sycl::free(call<char*>("./1.so", "allocate", q) + 1, q);')


def test_a_library_that_has_submitted_a_host_task_stays(host):
    assert host('call("./1.so", "task", q); q.wait(); std::printf("%d", is_loaded("./1.so"));') == "late\n1"
