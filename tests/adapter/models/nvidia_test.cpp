// What NVIDIA's driver does differently under WSL.
#include "adapter/models/models.hpp"

TEST_SUITE("cuda.wsl") {
  TEST_CASE_FIXTURE(InOrder, "checked mode leaves managed memory alone while a kernel runs") {
    std::vector<sycl::exception_list> failures;
    sycl::queue any_order([&](const sycl::exception_list& errors) { failures.push_back(errors); });
    REQUIRE_FALSE(any_order.get_device().has(sycl::aspect::usm_atomic_shared_allocations));
    // Marks of another size are in another block, which is cleared when it is first needed.
    for (const size_t count : {100, 10000}) {
      int* cells = allocate<int>(sycl::usm::alloc::device, count);
      any_order.parallel_for(count, [=](size_t i) { cells[i] = 1; });
    }
    any_order.wait_and_throw();
    CHECK(failures.empty());
  }
}
