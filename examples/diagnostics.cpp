// A failure is data. This program makes a mistake, prints the explanation, and mends it from the facts.
#include <sycl/sycl.hpp>

#include <cstdio>
#include <string>

namespace {

size_t count_work_items(sycl::queue& queue, size_t group_size) {
  size_t count = 0;
  sycl::buffer<size_t> result(&count, 1);
  queue.submit([&](sycl::handler& group) {
    group.parallel_for(sycl::nd_range<1>(group_size, group_size), sycl::reduction(result, group, sycl::plus<>()),
                       [](sycl::nd_item<1>, auto& sum) { ++sum; });
  });
  return result.get_host_access()[0];
}

} // namespace

int main() try {
  sycl::queue queue;
  size_t group_size = 1 << 20;
  try {
    count_work_items(queue, group_size);
    return 1;
  } catch (const sycl::exception& error) {
    const candor::Diagnostic& diagnostic = error.diagnostic();
    std::printf("For people:\n%s\n\nFor programs:\n%s\n\n", error.what(), diagnostic.json().c_str());
    if (diagnostic.code != "group-too-large") throw;
    group_size = std::stoul(diagnostic.fact("allowed"));
  }

  const size_t ran = count_work_items(queue, group_size); // the queue is as good as before
  std::printf("A group of %zu ran %zu work-items\n", group_size, ran);
  return ran == group_size ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
