// Memory that is given up while commands may still use it.
#include "cases.hpp"

#include <algorithm>
#include <cstring>
#include <fstream>
#include <sys/resource.h>

namespace {

constexpr size_t mebibyte = 1 << 20;

/// A line of /proc/self/status, in bytes.
size_t status_of(const std::string& name) {
  std::ifstream status("/proc/self/status");
  std::string word;
  while (status >> word && word != name + ":") {
  }
  size_t kibibytes = 0;
  status >> kibibytes;
  return kibibytes << 10;
}

void write_slowly(sycl::queue& queue, char* memory, size_t bytes) {
  queue.single_task([=] {
    for (int round = 0; round < 4; ++round)
      for (size_t i = 0; i < bytes; i += 64) static_cast<volatile char*>(memory)[i] = 1;
  });
}

/// `use` submits a command that writes 1000 integers, and that cannot run before the gate opens.
template <class Use> void expect_no_reuse(const Use& use) {
  sycl::queue queue = in_order_queue();
  int* const freed = sycl::malloc_shared<int>(1000, queue);
  Gate gate(queue);
  use(queue, freed);
  sycl::free(freed, queue);
  std::vector<int*> later(20);
  for (int*& each : later) std::fill_n(each = sycl::malloc_shared<int>(1000, queue), 1000, 5);
  const std::vector<int> plain(1000, 5);
  gate.open();
  queue.wait();
  EXPECT(std::ranges::count(later, freed) == 0 && std::ranges::count(plain, 5) == 1000);
  for (const int* each : later) EXPECT(std::count(each, each + 1000, 5) == 1000);
}

void held_commands() {
  expect_no_reuse([](sycl::queue& queue, int* p) { queue.parallel_for(1000, [=](size_t i) { p[i] = -1; }); });
  expect_no_reuse([](sycl::queue& queue, int* p) { queue.fill(p, -1, 1000); });
  expect_no_reuse([](sycl::queue& queue, int* p) { on_host(queue, [=] { std::fill_n(p, 1000, -1); }); });
}

/// The kernel finds the memory through a table, and its queue is gone.
void running_kernel() {
  using Flag = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::system>;
  const sycl::queue owner;
  int* const go = sycl::malloc_host<int>(1, owner);
  int** const table = sycl::malloc_host<int*>(1, owner);
  *go = 0;
  *table = sycl::malloc_shared<int>(10 * mebibyte, owner); // so large that a free unmaps it
  const sycl::event done = sycl::queue().single_task([=] {
    while (Flag(*go).load() == 0) {
    }
    for (int i = 0; i < 1000; ++i) (*table)[i] = -1;
  });
  sycl::free(*table, owner);
  int* const later = sycl::malloc_shared<int>(10 * mebibyte, owner);
  EXPECT(later != *table);
  Flag(*go).store(1);
  done.wait();
}

void usm_in_a_loop() {
  sycl::queue queue = in_order_queue();
  const size_t before = status_of("VmHWM");
  for (int i = 0; i < 60; ++i) {
    char* const memory = sycl::malloc_shared<char>(40 * mebibyte, queue);
    std::memset(memory, 0, 40 * mebibyte);
    write_slowly(queue, memory, 40 * mebibyte);
    if (i >= 30) on_host(queue, [] { usleep(30000); });
    sycl::free(memory, queue);
  }
  queue.wait();
  EXPECT(status_of("VmHWM") - before < 600 * mebibyte);
}

void buffers_in_a_loop() {
  sycl::queue queue = in_order_queue();
  queue.submit([](sycl::handler& group) { group.host_task([] {}); }).wait();
  const size_t before = status_of("VmPeak");
  for (int i = 0; i < 60; ++i) {
    sycl::buffer<char> temporary(40 * mebibyte);
    queue.submit([&](sycl::handler& group) {
      group.host_task([cells = sycl::accessor(temporary, group, sycl::write_only_host_task)] { usleep(10000); });
    });
  }
  queue.wait();
  EXPECT(status_of("VmPeak") - before < 1000 * mebibyte);
}

/// Work that is older than an allocation cannot touch it.
void beside_an_old_task() {
  sycl::queue background;
  Gate gate(background);
  sycl::queue queue;
  const size_t before = status_of("VmSize");
  for (int i = 0; i < 50; ++i) sycl::free(sycl::malloc_shared(100 * mebibyte, queue), queue);
  EXPECT(status_of("VmSize") < before + 200 * mebibyte);
  gate.open();
}

void much_behind_a_gate() {
  sycl::queue queue = in_order_queue();
  Gate gate(queue);
  const size_t before = status_of("VmSize");
  for (int i = 0; i < 12; ++i) {
    char* const memory = sycl::malloc_shared<char>(100 * mebibyte, queue);
    queue.memset(memory, 1, 64);
    sycl::free(memory, queue);
  }
  EXPECT(status_of("VmSize") > before + 1000 * mebibyte);
  gate.open();
  await([&] { return status_of("VmSize") < before + 600 * mebibyte; }); // without any further call
}

void failing_allocation() {
  sycl::queue queue = in_order_queue();
  char* memory = sycl::malloc_shared<char>(200 * mebibyte, queue);
  const auto free_in_use = [&] {
    on_host(queue, [] { usleep(200000); });
    queue.memset(memory, 1, 64);
    sycl::free(memory, queue);
  };
  on_host(queue, [] {}).wait();
  queue.memset(memory, 1, 64).wait();
  const size_t limit = status_of("VmSize") + 150 * mebibyte;
  const rlimit both{limit, limit};
  EXPECT(setrlimit(RLIMIT_AS, &both) == 0);

  free_in_use();
  memory = sycl::malloc_shared<char>(200 * mebibyte, queue);
  EXPECT(memory != nullptr);
  free_in_use();
  sycl::buffer<char>(200 * mebibyte).get_host_access()[0] = 1;

  memory = sycl::malloc_shared<char>(200 * mebibyte, queue);
  Gate gate(queue);
  free_in_use();
  EXPECT(sycl::malloc_shared<char>(200 * mebibyte, queue) == nullptr);
  EXPECT(candor::last_allocation_failure()->fact("deferred") == std::to_string(200 * mebibyte));
  gate.open();
}

} // namespace

int main(int, char** argv) {
  run_case({{"held_commands", held_commands},
            {"running_kernel", running_kernel},
            {"usm_in_a_loop", usm_in_a_loop},
            {"buffers_in_a_loop", buffers_in_a_loop},
            {"beside_an_old_task", beside_an_old_task},
            {"much_behind_a_gate", much_behind_a_gate},
            {"failing_allocation", failing_allocation}},
           argv[1]);
}
