#include "support/testing.hpp"

#include <atomic>
#include <thread>

TEST_CASE("a barrier orders what an out-of-order queue has before and after it") {
  sycl::queue queue;
  Shared<int> cells(queue, 3);
  int* cell = cells.data();
  std::atomic<bool> go = false;
  const sycl::event gate = queue.submit([&](sycl::handler& group) { group.host_task([&] { go.wait(false); }); });
  queue.single_task(gate, [=] { cell[0] = 1; });
  queue.fill(&cell[1], 10, 1);
  SUBCASE("for all") { queue.ext_oneapi_submit_barrier(); }
  SUBCASE("for some, after one for all") {
    queue.ext_oneapi_submit_barrier();
    queue.ext_oneapi_submit_barrier({gate});
  }
  const sycl::event last = queue.single_task([=] { cell[2] = cell[0] + cell[1]; });
  std::this_thread::sleep_for(std::chrono::milliseconds(20)); // room for it to run too early
  go = true;
  go.notify_all();
  last.wait();
  CHECK(cells[2] == 11);
}

TEST_CASE("a filter selector takes a backend, a type and a number") {
  using sycl::ext::oneapi::filter_selector;
  const sycl::device device;
  const std::string type = device.is_cpu() ? "CPU" : "GPU";
  CHECK(sycl::device(filter_selector("accelerator:7, " + type + " : 0")) == device);
  CHECK(filter_selector(type + ":99")(device) < 0);
  CHECK((filter_selector("cpu:cpu")(device) >= 0) == (device.get_backend() == sycl::backend::cpu));
  for (const char* wrong : {"", "abc", "-1", "gpu:gpu", "0:1", "cuda:"})
    FAILURE("invalid-argument", invalid, filter_selector{wrong});
}
