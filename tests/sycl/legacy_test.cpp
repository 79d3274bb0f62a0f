// What SYCL 2020 keeps from SYCL 1.2.1.
#include "support/testing.hpp"

#include <CL/sycl.hpp>

#include <mutex>

TEST_CASE("a hierarchical kernel shares its group's variables, and keeps private memory between loops") {
  cl::sycl::buffer<int> cells(12);
  sycl::queue().submit([&](sycl::handler& commands) {
    const sycl::accessor out(cells, commands);
    commands.parallel_for_work_group(sycl::range(3), sycl::range(4), [=](sycl::group<1> group) {
      int total = 0;
      sycl::private_memory<int> own(group);
      group.parallel_for_work_item([&](sycl::h_item<1> item) { own(item) = static_cast<int>(item.get_global_id(0)); });
      group.parallel_for_work_item(sycl::range(6), [&](sycl::h_item<1> item) {
        if (item.get_logical_local_id(0) == 5) total = own(item); // on the second physical work-item
      });
      group.parallel_for_work_item([&](sycl::h_item<1> item) { out[item.get_global_id()] = 100 * total + own(item); });
    });
  });
  const sycl::host_accessor got(cells);
  for (int i = 0; i < 12; ++i) CHECK(got[i] == 100 * (i / 4 * 4 + 1) + i);
}

TEST_CASE("an accessor in atomic mode gives atomics") {
  std::array<int, 2> counts{};
  {
    sycl::buffer<int, 2> cells(counts.data(), {1, 2});
    sycl::queue().submit([&](sycl::handler& group) {
      const auto out = cells.get_access<sycl::access::mode::atomic>(group);
      group.parallel_for(1000, [=](size_t i) {
        out[0][0].fetch_add(1);
        sycl::atomic_fetch_max(out[sycl::id(0, 1)], static_cast<int>(i));
      });
    });
  }
  CHECK(counts == std::array{1000, 999});
}

TEST_CASE("a group copies to local memory with a stride") {
  std::array<int, 10> values{0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
  {
    sycl::buffer cells(values);
    sycl::queue().submit([&](sycl::handler& group) {
      const sycl::accessor all(cells, group);
      const sycl::local_accessor<int> tile(5, group);
      group.parallel_for(sycl::nd_range<1>(2, 2), [=](sycl::nd_item<1> item) {
        item.wait_for(item.async_work_group_copy(tile.get_pointer(), all.get_pointer(), 5, 2));
        item.async_work_group_copy(all.get_pointer(), tile.get_pointer(), 5).wait();
      });
    });
  }
  CHECK(values == std::array{0, 2, 4, 6, 8, 5, 6, 7, 8, 9});
}

TEST_CASE("a buffer keeps its mutex and its context") {
  namespace property = sycl::property::buffer;
  std::mutex mutex;
  sycl::queue queue;
  const sycl::context other(queue.get_device());
  sycl::buffer<int> cells(1, {property::use_mutex(mutex), property::context_bound(other)});
  CHECK(cells.get_property<property::use_mutex>().get_mutex_ptr() == &mutex);
  const auto fill = [&](sycl::handler& group) { group.fill(sycl::accessor(cells, group), 7); };
  CHECK(cells.get_property<property::context_bound>().get_context() == other);
  sycl::queue(other, queue.get_device()).submit(fill);
  CHECK(cells.get_host_access()[0] == 7);
}

TEST_CASE("each default event is an object of its own") {
  const sycl::event one;
  CHECK((one == sycl::event(one) && one != sycl::event()));
  CHECK(sycl::exception_list().size() == 0);
}

TEST_CASE("SYCL 1.2.1's types, constant pointers and descriptors") {
  static_assert(std::is_same_v<sycl::cl_half4, sycl::half4>);
  using Constant = sycl::accessor<int, 1, sycl::access_mode::read, sycl::target::constant_buffer>;
  static_assert(std::is_same_v<decltype(Constant().get_pointer()), sycl::constant_ptr<int>>);
  const sycl::device device;
  const auto failure = failure_of([&] { CHECK(device.get_info<sycl::info::device::profile>() == "FULL_PROFILE"); });
  CHECK(failure.code == (device.get_backend() == sycl::backend::opencl ? "no failure" : "invalid-argument"));
}
