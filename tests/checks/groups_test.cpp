// Run under CANDOR_CHECK=1.
#include "checks/arena.hpp"

namespace {

/// Runs `body(item, tile, out)` in two groups of 64, with 64 cells of local memory.
template <class Body> void in_groups(sycl::queue& queue, Shared<int>& out, const Body& body) {
  queue.submit([&](sycl::handler& group) {
    const sycl::local_accessor<int> tile(64, group);
    group.parallel_for(sycl::nd_range<1>(128, 64),
                       [=, out = out.data()](sycl::nd_item<1> item) { body(item, tile, out[item.get_global_id(0)]); });
  });
}

using Item = sycl::nd_item<1>;
using Tile = const sycl::local_accessor<int>&;

} // namespace

TEST_CASE("a barrier that some do not reach") {
  skip_unless(!runs_spirv(), "a driver may run such a kernel as if all work-items reached the barrier");
  sycl::queue queue;
  Shared<int> out(queue, 128);
  for (const size_t count : {128, 64, 100, 96}) {
    in_groups(queue, out, [=](Item item, Tile, int&) {
      if (item.get_global_id(0) >= count) return;
      sycl::group_barrier(item.get_group());
    });
    if (count % 64 == 0)
      CHECK_SILENT(queue);
    else
      CHECK(message_of(queue, "divergent-barrier") ==
            "only " + std::to_string(count - 64) + " of the 64 work-items of a group reach a barrier");
  }
}

TEST_CASE("barriers in loops of different lengths, and in both arms of a branch") {
  skip_unless(!runs_spirv(), "a driver may run such a kernel as if all work-items reached the barrier");
  sycl::queue queue;
  Shared<int> out(queue, 128);
  for (const size_t shift : {6, 5}) {
    in_groups(queue, out, [=](Item item, Tile, int& result) {
      for (size_t step = 0; step < 5 + (item.get_global_id(0) >> shift); ++step)
        result += sycl::reduce_over_group(item.get_group(), 1, sycl::plus<>());
    });
    CHECK(outcome(queue).code == (shift == 6 ? "no failure" : "divergent-barrier"));
    in_groups(queue, out, [=](Item item, Tile, int& result) {
      if ((item.get_global_id(0) >> shift) % 2 == 0) {
        result = 1;
        sycl::group_barrier(item.get_group());
        result *= 3;
      } else {
        sycl::group_barrier(item.get_group());
        result /= 7;
      }
    });
    CHECK(outcome(queue).message == (shift == 6 ? "" : "the 64 work-items of a group wait at different barriers"));
  }
}

TEST_CASE("races on local memory") {
  sycl::queue queue;
  Shared<int> out(queue, 128);
  for (const int missing : {0, 1, 2}) {
    in_groups(queue, out, [=](Item item, Tile tile, int& result) {
      const size_t own = item.get_local_id(0);
      tile[own] = 1;
      if (missing != 1) sycl::group_barrier(item.get_group());
      result = tile[own ^ 1];
      if (missing != 2) sycl::group_barrier(item.get_group());
      tile[own] = 2;
    });
    if (missing == 0) CHECK_SILENT(queue);
    if (missing == 0) continue;
    // Which access of the two comes second depends on the order in which a device runs its work-items.
    const std::string message = message_of(queue, "local-race");
    CHECK(message.find("of local accessor `tile`, which another work-item") != std::string::npos);
    if (is_cpu()) CHECK(message.starts_with(missing == 1 ? "read of element 1 of" : "write of element 0 of"));
  }
}

TEST_CASE("atomics and sub-group barriers order local memory too") {
  sycl::queue queue;
  Shared<int> out(queue, 128);
  in_groups(queue, out, [](Item item, Tile tile, int& result) {
    const size_t own = item.get_local_id(0);
    tile[own] = 0;
    sycl::group_barrier(item.get_group());
    sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::work_group>(tile[own % 2]).fetch_add(1);
    sycl::group_barrier(item.get_group());
    result = tile[1];
  });
  CHECK_SILENT(queue);
  CHECK_EACH(out, i, 32);
  in_groups(queue, out, [](Item item, Tile tile, int& result) {
    tile[item.get_local_id(0)] = 3;
    sycl::group_barrier(item.get_sub_group());
    result = tile[item.get_local_id(0) ^ (item.get_sub_group().get_max_local_range()[0] - 1)];
  });
  CHECK_SILENT(queue);
}

TEST_CASE("each group starts with local memory that nobody has written") {
  skip_unless(is_cpu(), "only the CPU checks for unwritten local memory");
  sycl::queue queue;
  Shared<int> out(queue, 128);
  in_groups(queue, out, [](Item item, Tile tile, int& result) {
    if (item.get_global_id(0) < 100) tile[item.get_local_id(0)] = 1;
    sycl::group_barrier(item.get_group());
    result = tile[item.get_local_id(0)];
  });
  CHECK(message_of(queue, "unwritten-local") ==
        "read of element 36 of local accessor `tile`, which no work-item has written");
}
