#include "support/testing.hpp"

#include <candor/backends.hpp>

namespace {

struct Nothing {
  template <class... Args> void operator()(Args&&...) const {}
};

template <class Descriptor> size_t limit_of() { return sycl::device().get_info<Descriptor>(); }

bool is_nvidia() { return limit_of<sycl::info::device::vendor_id>() == 0x10de; }

} // namespace

TEST_CASE("a report names the backend, the device, the kernel and the exact line") {
  sycl::queue queue;
  Shared<int> sum(queue, 1);
  const sycl::nd_range<1> wrong(10, 3);
  // clang-format off
  constexpr unsigned first = __LINE__ + 2;
  const candor::Diagnostic failures[] = {
      failure_of([&] { queue.parallel_for(wrong, Nothing()); }),
      failure_of([&] { queue.parallel_for<class Sum>(wrong, sycl::event(), sycl::reduction(sum.data(), sycl::plus<>()), Nothing()); }),
      failure_of([&] { queue.submit([&](sycl::handler& group) { group.parallel_for(wrong, Nothing()); }); })};
  // clang-format on
  for (unsigned i = 0; i < 3; ++i) {
    CHECK(failures[i].line == first + i);
    CHECK(failures[i].kernel == (i == 1 ? "Sum" : "Nothing"));
    CHECK(failures[i].device.starts_with(candor::device_id(queue.get_device())));
    CHECK(failures[i].device.starts_with(failures[i].backend + ":"));
  }
}

TEST_CASE("a work-group may be as large as the device says, and no larger") {
  sycl::queue queue;
  const size_t most = limit_of<sycl::info::device::max_work_group_size>();
  queue.parallel_for(sycl::nd_range<1>(most, most), Nothing()).wait();
  const auto failure = FAILURE("group-too-large", nd_range,
                               queue.parallel_for(sycl::nd_range<2>({most / 2, 4}, {most / 2, 4}), Nothing()));
  CHECK(failure.fact("given") == std::to_string(2 * most));
  CHECK(failure.fact("allowed") == std::to_string(most));
}

TEST_CASE("a work-group that is too large in one dimension is refused with that dimension") {
  sycl::queue queue;
  const size_t deepest = queue.get_device().get_info<sycl::info::device::max_work_item_sizes<3>>()[0];
  skip_unless(deepest < limit_of<sycl::info::device::max_work_group_size>(),
              "the device has no limit for a single dimension of a work-group");
  const sycl::range<3> deep(2 * deepest, 1, 1);
  CHECK(FAILURE("group-too-large", nd_range, queue.parallel_for(sycl::nd_range<3>(deep, deep), Nothing()))
            .fact("dimension") == "0");
}

TEST_CASE("the local range must divide the global one") {
  sycl::queue queue;
  const auto failure =
      FAILURE("bad-group-size", nd_range, queue.parallel_for(sycl::nd_range<2>({8, 1000}, {2, 64}), Nothing()));
  CHECK(failure.message == "the global range 1000 is not a multiple of the local range 64 in dimension 1");
  CHECK(mentions(failure, "round it up to 1024"));
  CHECK(mentions(FAILURE("bad-group-size", nd_range, queue.parallel_for(sycl::nd_range<1>(16, 256), Nothing())),
                 "pass 4096"));
  FAILURE("bad-group-size", nd_range, queue.parallel_for(sycl::nd_range<1>(16, 0), Nothing()));
  queue.parallel_for(sycl::nd_range<1>(0, 0), Nothing()).wait();
}

TEST_CASE("65536 groups in dimension 1 are too many for NVIDIA's GPUs alone, and the queue works afterwards") {
  sycl::queue queue;
  Shared<int> count(queue, 1);
  const auto launch = [&](size_t groups) {
    queue
        .parallel_for(sycl::nd_range<3>({1, groups, 1}, {1, 1, 1}), sycl::reduction(count.data(), sycl::plus<>()),
                      [](auto, auto& n) { ++n; })
        .wait();
  };
  const bool cuda = is_nvidia();
  CHECK(failure_of([&] { launch(65536); }).message ==
        (cuda ? "Number of work-groups exceed limit for dimension 1 : 65536 > 65535" : ""));
  launch(65535);
  CHECK(count[0] == (cuda ? 65535 : 131071));
}

TEST_CASE("local memory is summed over the accessors, and needs work-groups") {
  sycl::queue queue;
  const size_t most = limit_of<sycl::info::device::local_mem_size>();
  const auto failure = FAILURE("local-memory-exceeded", memory_allocation, queue.submit([&](sycl::handler& group) {
    const sycl::local_accessor<char> first(most / 2, group);
    const sycl::local_accessor<char> second(most / 2 + 1, group);
    group.parallel_for(sycl::nd_range<1>(1, 1), Nothing());
  }));
  CHECK(failure.fact("given") == std::to_string(most + 1));
  CHECK(failure.fact("allowed") == std::to_string(most));

  const auto alone = FAILURE("bad-capture", kernel_argument, queue.submit([&](sycl::handler& group) {
    const sycl::local_accessor<int> tile(4, group);
    group.single_task([=] { tile[0] = 1; });
  }));
  CHECK(alone.fact("capture") == "tile");
}

TEST_CASE("a range whose size overflows is refused") {
  sycl::queue queue;
  FAILURE("range-too-large", nd_range, queue.parallel_for(sycl::range(SIZE_MAX, 2), Nothing()));
  FAILURE("range-too-large", nd_range, queue.parallel_for(-1, Nothing()));
}

TEST_CASE("a kernel with many live values runs in the largest group, or says which size its registers allow") {
  sycl::queue queue;
  const size_t most = limit_of<sycl::info::device::max_work_group_size>();
  Shared<double> data(queue, most, 1);
  const auto launch = [&](size_t size) {
    queue
        .parallel_for(sycl::nd_range<1>(size, size),
                      [p = data.data()](sycl::nd_item<1> item) {
                        double live[48];
                        double& cell = p[item.get_global_id(0)];
                        for (int i = 0; i < 48; ++i) live[i] = cell + i;
                        for (int round = 0; round < static_cast<int>(cell); ++round)
#pragma unroll
                          for (int i = 0; i < 48; ++i) live[i] = live[i] * 0.5 + live[(i + 7) % 48] * 0.25;
                        double sum = 0;
                        for (const double value : live) sum += value;
                        cell = sum > 0 ? 1 : 0;
                      })
        .wait();
  };
  launch(most); // lowering knows the size, and keeps to the registers that fit
  for (size_t size = 1; size <= 8; ++size) launch(size);
  const candor::Diagnostic failure = failure_of([&] { launch(most - 1); }); // the variant for any size does not
  const bool cuda = queue.get_backend() == sycl::backend::cuda;
  CHECK(failure.code == (cuda ? "group-too-large" : "no failure"));
  if (cuda) launch(std::stoul(failure.fact("allowed")));
  CHECK_EACH(data, i, 1);
}
