#include "support/testing.hpp"

#include <numeric>

using sycl::usm::alloc;

TEST_CASE("each kind of USM can be copied to, used in a kernel and copied from") {
  sycl::queue queue;
  std::vector<int> data(300000);
  for (const alloc kind : {alloc::host, alloc::device, alloc::shared}) {
    std::iota(data.begin(), data.end(), 0);
    int* p = sycl::malloc<int>(data.size(), queue, kind);
    CHECK(sycl::get_pointer_type(p + 5, queue.get_context()) == kind);
    CHECK(sycl::get_pointer_device(p, queue.get_context()) == queue.get_device());
    sycl::event step = queue.copy(data.data(), p, data.size());
    step = queue.prefetch(p, 4096, step);
    step = queue.parallel_for(data.size(), step, [=](size_t i) { p[i] *= 2; });
    queue.memcpy(data.data(), p, data.size() * sizeof(int), step).wait();
    CHECK_EACH(data, i, 2 * i);
    sycl::free(p, queue);
    CHECK(sycl::get_pointer_type(p, queue.get_context()) == alloc::unknown);
  }
}

TEST_CASE_TEMPLATE("fill repeats a pattern of any size, and no further", Pattern, std::array<char, 1>,
                   std::array<char, 2>, std::array<char, 3>, std::array<char, 8>, std::array<char, 20>) {
  sycl::queue queue{sycl::property::queue::in_order()};
  constexpr size_t count = 200003;
  constexpr size_t size = sizeof(Pattern);
  Pattern pattern{};
  std::iota(pattern.begin(), pattern.end(), 1);
  for (const alloc kind : {alloc::host, alloc::device}) {
    std::vector<char> bytes((count + 2) * size);
    char* p = sycl::malloc<char>(bytes.size(), queue, kind);
    queue.memset(p, 99, bytes.size());
    queue.fill(p + size, pattern, count);
    queue.copy(p, bytes.data(), bytes.size()).wait();
    CHECK_EACH(bytes, i, i < size || i >= (count + 1) * size ? 99 : 1 + i % size);
    sycl::free(p, queue);
  }
}

TEST_CASE("allocations have the alignment that was asked for") {
  sycl::queue queue;
  for (const size_t alignment : {1, 64, 4096, 1 << 21}) {
    void* p = sycl::aligned_alloc_device(alignment, 10, queue);
    CHECK((p && reinterpret_cast<uintptr_t>(p) % alignment == 0));
    sycl::free(p, queue);
  }
  CHECK(sycl::aligned_alloc_shared<int>(3, 10, queue) == nullptr);
  CHECK(candor::last_allocation_failure()->message == "the alignment 3 is not a power of two");
}

TEST_CASE("a failed allocation returns null and keeps its reason, which a use of the null pointer tells") {
  sycl::queue queue;
  void* p = sycl::malloc_device(size_t{1} << 50, queue);
  CHECK(p == nullptr);
  const auto failure = FAILURE("null-pointer", invalid, queue.memset(p, 0, 4096));
  CHECK(failure.causes.at(0).code == "out-of-memory");
  CHECK(failure.causes.at(0).fact("given") == "1125899906842624");
  const bool driver_tells = !runs_spirv() && queue.get_backend() != sycl::backend::offload;
  CHECK(failure.causes.at(0).fact("free").empty() != driver_tells);
  CHECK(sycl::malloc_host<double>(SIZE_MAX / 2, queue) == nullptr);
  CHECK(sycl::malloc_shared(0, queue) == nullptr);
  queue.memcpy(nullptr, nullptr, 0).wait();

  sycl::usm_allocator<char, alloc::shared> allocator(queue);
  FAILURE("out-of-memory", memory_allocation, allocator.allocate(size_t{1} << 50));
}

TEST_CASE("a copy must stay inside its allocation") {
  sycl::queue queue;
  Shared<int> small(queue, 1024);
  const std::vector<int> large(2048);
  const auto failure = FAILURE("outside-allocation", invalid, queue.copy(large.data(), small.data() + 1, 1024));
  CHECK(failure.message == "a copy runs past the end of its destination: 4096 > 4092 bytes");
  queue.copy(large.data(), small.data() + 1, 1023).wait();
}

TEST_CASE("free refuses what is not a live allocation, and says what it is") {
  sycl::queue queue;
  int* p = sycl::malloc_device<int>(16, queue);
  CHECK(
      mentions(FAILURE("bad-free", invalid, sycl::free(p + 2, queue)), "8 bytes into the 64 bytes from malloc_device"));
  sycl::free(p, queue);
  CHECK(mentions(FAILURE("bad-free", invalid, sycl::free(p, queue)), "already freed at"));
  int local = 0;
  CHECK(mentions(FAILURE("bad-free", invalid, sycl::free(&local, queue)), "not a live USM allocation"));
  sycl::free(nullptr, queue);
}
