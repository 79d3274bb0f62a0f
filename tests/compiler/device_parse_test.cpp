// Code for two compiler passes, on each device. Matching and the compiler's errors are in test_device_parse.py.
#include "support/testing.hpp"

namespace {

#ifdef __SYCL_DEVICE_ONLY__
#define LANES(count) [[sycl::reqd_sub_group_size(count)]]
#else
#define LANES(count)
#endif

void count_one(int* counter) {
#ifdef __SYCL_DEVICE_ONLY__
  sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(*counter) += 1;
#else
  *counter += 1;
#endif
}

/// Mixes the values of a work-item's neighbours, with the built-ins of DPC++'s default target.
long from_neighbours([[maybe_unused]] long value) {
#ifdef __SPIR__
  constexpr auto scope = __spv::Scope::Subgroup;
  return __spirv_GroupNonUniformShuffle(scope, value, 2) + 100 * __spirv_GroupNonUniformShuffleXor(scope, value, 1) +
         10'000 * __spirv_GroupNonUniformShuffle(scope, __spirv_GroupNonUniformShuffleDown(scope, value, 2), 1) +
         1'000'000 * __spirv_GroupNonUniformShuffle(scope, __spirv_GroupNonUniformShuffleUp(scope, value, 3), 4);
#else
  throw std::logic_error("this is the host");
#endif
}

} // namespace

TEST_CASE("a helper is atomic in kernels and plain on the host") {
  sycl::queue queue;
  Shared<int> counters(queue, 2);
  queue.parallel_for(1 << 18, [bins = counters.data()](size_t i) { count_one(bins + i % 2); }).wait();
  count_one(&counters[1]);
  CHECK_EACH(counters, i, (1 << 17) + i);
}

TEST_CASE("SPIR-V's shuffles work where only some work-items of a sub-group call them") {
  skip_without_sub_groups_of(16);
  sycl::queue queue;
  Shared<long> results(queue, 64, -1);
  queue
      .parallel_for(sycl::nd_range<1>(64, 64),
                    [out = results.data()](sycl::nd_item<1> item) LANES(16) {
                      const size_t id = item.get_global_id(0);
                      long result = 0;
                      if (item.get_sub_group().get_local_linear_id() < 6) result = from_neighbours(id);
                      sycl::group_barrier(item.get_group());
                      out[id] = result;
                    })
      .wait();
  const auto expected = [](long id) {
    const long first = id / 16 * 16;
    return id % 16 < 6 ? first + 2 + 100 * (id ^ 1) + 10'000 * (first + 3) + 1'000'000 * (first + 1) : 0;
  };
  CHECK_EACH(results, i, expected(i));
}

TEST_CASE("two sub-groups that share a warp may take different branches") {
  skip_without_sub_groups_of(8);
  sycl::queue queue;
  Shared<int> results(queue, 128);
  queue
      .parallel_for(sycl::nd_range<1>(128, 128),
                    [out = results.data()](sycl::nd_item<1> item) LANES(8) {
                      const sycl::sub_group group = item.get_sub_group();
                      const int id = item.get_global_id(0);
                      int result = 0;
                      for (unsigned round = 0; round < group.get_group_linear_id() % 3; ++round) {
                        result += sycl::reduce_over_group(group, id, sycl::plus<>());
                        sycl::group_barrier(group);
                      }
                      if (id / 8 % 2 == 1) result += 10'000 * sycl::any_of_group(group, id % 24 == 9);
                      sycl::group_barrier(item.get_group());
                      out[id] = result;
                    })
      .wait();
  CHECK_EACH(results, i, i / 8 % 3 * (i / 8 * 64 + 28) + (i / 8 % 6 == 1 ? 10'000 : 0));
}
