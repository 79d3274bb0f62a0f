#include "support/testing.hpp"

#include <atomic>
#include <numeric>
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

TEST_CASE("a queue is empty once its commands and host tasks have finished") {
  sycl::queue queue;
  CHECK(queue.khr_empty());
  std::atomic<bool> may_end = false;
  queue.submit([&](sycl::handler& group) { group.host_task([&] { may_end.wait(false); }); });
  queue.single_task([] {});
  queue.khr_flush();
  CHECK(!queue.khr_empty());
  may_end = true;
  may_end.notify_one();
  while (!queue.khr_empty()) std::this_thread::yield();
}

TEST_CASE("each call of group_local_memory has an object of its own, beside accessors and group functions") {
  namespace oneapi = sycl::ext::oneapi;
  sycl::queue queue;
  Shared<int> sums(queue, 128);
  queue.submit([&, out = sums.data()](sycl::handler& group) {
    const sycl::local_accessor<int> given(32, group);
    group.parallel_for(sycl::nd_range<1>(128, 32), [=](sycl::nd_item<1> item) {
      const size_t own = item.get_local_id(0);
      auto& first = *oneapi::group_local_memory_for_overwrite<int[32]>(item.get_group());
      auto& second = *oneapi::group_local_memory_for_overwrite<int[32]>(item.get_group());
      const auto pair = oneapi::group_local_memory<sycl::int2>(item.get_group(), 0, 7);
      first[own] = static_cast<int>(item.get_global_id(0));
      second[own] = 1000;
      given[own] = 10000;
      sycl::group_barrier(item.get_group());
      const int ones = sycl::reduce_over_group(item.get_group(), 1, sycl::plus<>());
      out[item.get_global_id(0)] = first[31 - own] + second[own] + given[own] + pair->y() + ones;
    });
  });
  queue.wait();
  CHECK_EACH(sums, i, (i ^ 31) + 11039);
}

TEST_CASE("a dynamic cast is null for an address of another space, also where only the run tells") {
  sycl::queue queue;
  Shared<int> spaces(queue, 8);
  std::iota(spaces.begin(), spaces.end(), 0);
  queue.submit([&, cells = spaces.data()](sycl::handler& group) {
    const sycl::local_accessor<int> local(5, group);
    group.parallel_for(sycl::nd_range<1>(1, 1), [=](sycl::nd_item<1> item) {
      const auto space_of = [](int* address) {
        using sycl::khr::dynamic_addrspace_cast;
        return (dynamic_addrspace_cast<sycl::addrspace_global>(address) ? 1 : 0) +
               (dynamic_addrspace_cast<sycl::addrspace_local>(address) ? 10 : 0) +
               (dynamic_addrspace_cast<sycl::addrspace_private>(address) ? 100 : 0);
      };
      int own = 0;
      int* const shared = sycl::ext::oneapi::group_local_memory<int>(item.get_group());
      int* const all[] = {cells, &local[4], &own, shared};
      for (int i = 0; i < 4; ++i) cells[i] = space_of(all[cells[i]]);
      cells[4] = space_of(cells), cells[5] = space_of(&local[4]), cells[6] = space_of(&own),
      cells[7] = space_of(shared);
    });
  });
  queue.wait();
  CHECK_EACH(spaces, i, std::array{1, 10, 100, 10}[i % 4]);
}

TEST_CASE("bfloat16 rounds to the even neighbour, and keeps a NaN") {
  using sycl::ext::oneapi::bfloat16;
  const auto add = [](bfloat16 a, bfloat16 b) { return float(a + b); };
  CHECK(on_device(add, bfloat16(256), bfloat16(1)) == 256);
  CHECK(on_device(add, bfloat16(258), bfloat16(1)) == 260);
  CHECK(on_device([](bfloat16 x) { return float(sycl::ext::oneapi::experimental::sqrt(-(x *= -2))); }, bfloat16(1)) ==
        1.4140625F);
  CHECK(sycl::ext::oneapi::experimental::isnan(sycl::bit_cast<float>(0x7f800001)));
  static_assert(std::is_convertible_v<bfloat16, sycl::half>);
  static_assert(std::is_same_v<decltype(bfloat16() * 2.0F), float>);
}

TEST_CASE("free memory and the UUID are told where the device has their aspects") {
  namespace intel = sycl::ext::intel::info::device;
  const sycl::device device;
  if (device.has(sycl::aspect::ext_intel_free_memory))
    CHECK(device.get_info<intel::free_memory>() - 1 < device.get_info<sycl::info::device::global_mem_size>());
  else
    CHECK(failure_of([&] { device.get_info<intel::free_memory>(); }).code == "not-supported");
  if (device.has(sycl::aspect::ext_intel_device_info_uuid))
    CHECK((device.get_info<intel::uuid>() != intel::uuid::return_type{}));
  else
    CHECK(failure_of([&] { device.get_info<intel::uuid>(); }).code == "not-supported");
  CHECK(!device.ext_oneapi_can_access_peer(device));
  FAILURE("invalid-argument", invalid, device.ext_oneapi_enable_peer_access(device));
}

TEST_CASE("groups and their members compare by which they are") {
  sycl::queue queue;
  using Member = sycl::khr::member_item<sycl::khr::work_group<1>>;
  struct Seen {
    sycl::group<1> classic;
    sycl::khr::work_group<1> group;
    Member member;
  };
  auto* seen = sycl::malloc_shared<Seen>(4, queue);
  queue.parallel_for(sycl::nd_range<1>(4, 2), [=](sycl::nd_item<1> item) {
    const sycl::khr::work_group<1> group = sycl::khr::this_group<1>();
    new (seen + item.get_global_id(0)) Seen{item.get_group(), group, sycl::khr::get_member_item(group)};
  });
  queue.wait();
  CHECK((seen[0].classic == seen[1].classic && seen[0].classic != seen[2].classic));
  CHECK((seen[0].group == seen[1].group && seen[0].group != seen[2].group));
  CHECK((seen[0].member != seen[1].member && seen[0].member != seen[2].member && seen[3].member == seen[3].member));
  sycl::free(seen, queue);
}
