"""Threads and memory stay bounded when a program repeats something."""

CPU = {"ONEAPI_DEVICE_SELECTOR": "cpu:0"}

STATUS = r"""
#include <thread>
long status(const std::string& field) {
  std::ifstream file("/proc/self/status");
  std::string word;
  while (file >> word && word != field) {}
  long value = 0;
  file >> value;
  return value;
}
"""


def test_idle_queues_keep_no_threads_and_work_again(shop):
    body = """int* cells = sycl::malloc_shared<int>(1000, q);
std::vector<sycl::queue> queues(1000, q);
for (sycl::queue& each : queues) each = sycl::queue(sycl::property::queue::in_order());
const auto use_all = [&](int value) {
  for (int i = 0; i < 1000; ++i) queues[i].fill(cells + i, value, 1);
  for (sycl::queue& each : queues) while (!each.khr_empty()) std::this_thread::yield();
};
use_all(1);
const long limit = 20 + 2 * std::thread::hardware_concurrency();
for (int i = 0; i < 2000 && status("Threads:") > limit; ++i) std::this_thread::sleep_for(std::chrono::milliseconds(10));
const bool has_few = status("Threads:") <= limit;
use_all(2);
std::printf("%d %d", has_few, std::accumulate(cells, cells + 1000, 0));"""
    assert shop.run(shop.program(body, before=STATUS), **CPU) == "1 2000"


def test_a_loop_of_temporary_buffers_has_bounded_memory(shop):
    body = """for (int step = 0; step < 100; ++step) {
  sycl::buffer<float> buffer(1 << 22);
  q.submit([&](sycl::handler& h) {
    sycl::accessor a(buffer, h, sycl::no_init);
    h.parallel_for(1 << 22, [=](sycl::id<1> i) { a[i] = sycl::sin(i[0] * 1e-6f); });
  });
}
q.wait();
std::printf("%ld", status("VmHWM:") / 1024);"""
    assert int(shop.run(shop.program(body, before=STATUS), **CPU)) < 300
