// Kernels on the CPU device that fault, or whose work-items wait for each other.
#include "cases.hpp"

#include <thread>

namespace {

using Item = sycl::nd_item<1>;
using Atomic = sycl::atomic_ref<int, sycl::memory_order::acq_rel, sycl::memory_scope::device>;

/// Runs `body(item, cells)` in groups of 64, and returns the cells, which start as zeros.
template <class Body> std::vector<int> run_groups(size_t count, const Body& body) {
  sycl::queue queue;
  std::vector<int, sycl::usm_allocator<int, sycl::usm::alloc::shared>> cells(1024, 0, queue);
  queue.parallel_for(sycl::nd_range<1>(count, 64), [=, p = cells.data()](Item item) { body(item, p); }).wait();
  return {cells.begin(), cells.end()};
}

/// `locked(cells)` must add 1 to `cells[1]` under a lock. It runs alone, after a barrier, and between reductions.
template <class Locked> void expect_lock_works(const Locked& locked) {
  EXPECT(run_groups(256, [=](Item, int* p) { locked(p); })[1] == 256);
  EXPECT(run_groups(256, [=](Item item, int* p) {
           sycl::group_barrier(item.get_group());
           locked(p);
         })[1] == 256);
  const std::vector<int> cells = run_groups(256, [=](Item item, int* p) {
    const int before = sycl::reduce_over_group(item.get_group(), 1, sycl::plus<>());
    for (size_t round = 0; round < item.get_local_id(0) % 4; ++round) locked(p);
    p[512 + item.get_global_id(0)] = sycl::reduce_over_group(item.get_group(), before, sycl::plus<>());
  });
  EXPECT(cells[1] == 384 && cells[512] == 64 * 64 && cells[767] == 64 * 64);
}

void lock_with_flag() {
  expect_lock_works([](int* p) {
    for (bool done = false; !done;)
      if (Atomic(p[0]).exchange(1) == 0) {
        ++p[1];
        Atomic(p[0]).store(0);
        done = true;
      }
  });
}

void plain_lock() {
  expect_lock_works([](int* p) {
    for (int expected = 0; !Atomic(p[0]).compare_exchange_weak(expected, 1);) expected = 0;
    ++p[1];
    Atomic(p[0]).store(0);
  });
}

void lock_that_reads_first() {
  expect_lock_works([](int* p) {
    while (Atomic(p[0]).exchange(1) != 0)
      while (Atomic(p[0]).load() != 0) {
      }
    ++p[1];
    Atomic(p[0]).store(0);
  });
}

void two_locks() {
  expect_lock_works([](int* p) {
    while (Atomic(p[0]).exchange(1) != 0) {
    }
    while (Atomic(p[2]).exchange(1) != 0) {
    }
    ++p[1];
    Atomic(p[2]).store(0);
    Atomic(p[0]).store(0);
  });
}

/// Prints the report of a barrier between all groups, which cannot all run at once.
void grid_barrier() try {
  run_groups(size_t{64} * 4096, [](Item item, int* p) {
    if (item.get_local_id(0) == 0) {
      Atomic(p[0]).fetch_add(1);
      while (Atomic(p[0]).load() < 4096) {
      }
    }
    sycl::group_barrier(item.get_group());
  });
} catch (const sycl::exception& error) {
  std::puts(error.what());
}

void wait_for_host() {
  sycl::queue queue;
  std::vector<int, sycl::usm_allocator<int, sycl::usm::alloc::shared>> cells(2, 0, queue);
  sycl::event done = queue.parallel_for(2, [p = cells.data()](sycl::id<1>) {
    const sycl::atomic_ref<int, sycl::memory_order::acq_rel, sycl::memory_scope::system> flag(p[0]);
    while (flag.load() == 0) {
    }
    flag.fetch_add(1);
  });
  std::this_thread::sleep_for(std::chrono::seconds(11));
  Atomic(cells[0]).store(1);
  done.wait();
  EXPECT(cells[0] == 3);
}

/// Each fault is one exception, and the device then works as before.
void faults() {
  sycl::queue queue = in_order_queue();
  constexpr size_t count = 1 << 20;
  std::vector<int, sycl::usm_allocator<int, sycl::usm::alloc::shared>> cells(count, 1, queue);
  int* const p = cells.data();
  const auto sum_of = [&](const int* in, int divisor) {
    cells[0] = 0;
    return code_of([&] {
      queue
          .parallel_for(count - 1, sycl::reduction(p, sycl::plus<>()),
                        [=](sycl::id<1> i, auto& sum) { sum += (i < count / 2 ? p : in)[i + 1] / divisor; })
          .wait();
    });
  };
  for (int round = 0; round < 3; ++round) {
    EXPECT(sum_of(nullptr, 1) == "device-fault");
    EXPECT(sum_of(reinterpret_cast<const int*>(uintptr_t{1} << 60), 1) == "device-fault");
    EXPECT(sum_of(p, 0) == "device-fault");
    EXPECT(sum_of(p, 1).empty() && cells[0] == count - 1);
  }
  // The others that wait for its lock must not hang.
  EXPECT(code_of([] {
           run_groups(4096, [lost = static_cast<int*>(nullptr)](Item, int* cell) {
             while (Atomic(cell[0]).exchange(1) != 0) {
             }
             *lost = 1;
             Atomic(cell[0]).store(0);
           });
         }) == "device-fault");
}

} // namespace

int main(int, char** arguments) {
  run_case({{"lock-with-flag", lock_with_flag},
            {"plain-lock", plain_lock},
            {"lock-that-reads-first", lock_that_reads_first},
            {"two-locks", two_locks},
            {"grid-barrier", grid_barrier},
            {"wait-for-host", wait_for_host},
            {"faults", faults}},
           arguments[1]);
}
