#include "support/testing.hpp"

namespace {

template <class T, sycl::memory_order Order = sycl::memory_order::relaxed,
          sycl::memory_scope Scope = sycl::memory_scope::device>
using Atomic = sycl::atomic_ref<T, Order, Scope>;

} // namespace

TEST_CASE_TEMPLATE("atomic arithmetic", T, int, unsigned, long long, unsigned long, float, double) {
  sycl::queue queue;
  constexpr int count = 50000;
  Shared<T> cells(queue, 5, count);
  const auto update = [p = cells.data()](size_t i) {
    Atomic<T>{p[0]} += 2;
    Atomic<T, sycl::memory_order::seq_cst>{p[1]}.fetch_sub(1);
    Atomic<T, sycl::memory_order::acq_rel>{p[2]}.fetch_min(static_cast<T>(i) + 3);
    Atomic<T, sycl::memory_order::relaxed, sycl::memory_scope::system>{p[3]}.fetch_max(2 * static_cast<T>(i));
    const Atomic<T> cell(p[4]);
    for (T seen = cell.load(); i % 100 == 0 && !cell.compare_exchange_weak(seen, seen + 1);) {
    }
  };
  queue.parallel_for(count - 1, [=](size_t i) { update(i + 1); }).wait();
  update(0); // on the host
  CHECK_EACH(cells, i, std::array{3 * count, 0, 3, 2 * count - 2, count + count / 100}[i]);
}

TEST_CASE("atomic bit operations, exchange and pointers") {
  sycl::queue queue;
  Shared<unsigned> bits(queue, 4);
  bits[1] = ~0U;
  Shared<int> slots(queue, 32, -1);
  Shared<int*> next(queue, 1, slots.data());
  queue
      .parallel_for(32,
                    [p = bits.data(), cursor = next.data()](size_t i) {
                      Atomic<unsigned>{p[0]} |= 1U << i;
                      Atomic<unsigned>{p[1]} &= ~(1U << i / 2);
                      Atomic<unsigned>{p[2]} ^= Atomic<unsigned>{p[3]}.exchange(1U << i);
                      *Atomic<int*> { *cursor }
                      ++= 1;
                    })
      .wait();
  CHECK(bits[0] == ~0U);
  CHECK(bits[1] == 0xffff0000);
  CHECK((bits[2] ^ bits[3]) == ~0U);
  CHECK_EACH(slots, i, 1);
}

TEST_CASE("a histogram with atomics in local memory") {
  sycl::queue queue;
  Shared<int> bins(queue, 10);
  queue
      .submit([&](sycl::handler& group) {
        sycl::local_accessor<int> own(10, group);
        group.parallel_for(sycl::nd_range<1>(10000, 100), [=, out = bins.data()](sycl::nd_item<1> item) {
          const size_t me = item.get_local_id(0);
          if (me < 10) own[me] = 0;
          item.barrier();
          ++Atomic<int, sycl::memory_order::relaxed, sycl::memory_scope::work_group>{
              own[item.get_global_id(0) * 7 % 10]};
          sycl::atomic_fence(sycl::memory_order::acq_rel, sycl::memory_scope::work_group);
          item.barrier();
          if (me < 10) Atomic<int>{out[me]} += own[me];
        });
      })
      .wait();
  CHECK_EACH(bins, i, 1000);
}
