#include "support/testing.hpp"

#include <candor/backends.hpp>

#include <list>
#include <random>

namespace {

void add(sycl::queue& queue, sycl::buffer<int>& buffer, int amount) {
  queue.submit([&](sycl::handler& group) {
    sycl::accessor cells(buffer, group);
    group.parallel_for(buffer.get_range(), [=](sycl::id<1> i) { cells[i] += amount; });
  });
}

template <class T> struct CountingAllocator : std::allocator<T> {
  template <class U> struct rebind {
    using other = CountingAllocator<U>;
  };
  T* allocate(size_t count) {
    *total += count;
    return std::allocator<T>::allocate(count);
  }
  size_t* total;
};

} // namespace

TEST_CASE("a buffer writes back to the memory that it was made from, unless told otherwise") {
  sycl::queue queue;
  std::vector<int> data(100, 1);
  std::vector<int> elsewhere(100);
  const auto run = [&](auto buffer, auto prepare) {
    prepare(buffer);
    add(queue, buffer, 1);
  };
  run(sycl::buffer(data), [](auto&) {});
  CHECK_EACH(data, i, 2);
  run(sycl::buffer(data), [](auto& buffer) { buffer.set_write_back(false); });
  run(sycl::buffer(static_cast<const int*>(data.data()), sycl::range(100)), [](auto&) {});
  run(sycl::buffer(data.begin(), data.end()), [](auto&) {});
  run(sycl::buffer(data), [&](auto& buffer) { buffer.set_final_data(elsewhere.begin()); });
  CHECK_EACH(data, i, 2);
  CHECK_EACH(elsewhere, i, 3);

  const std::list<int> linked{4, 5};
  const std::shared_ptr<int[]> shared(new int[2]{});
  run(sycl::buffer(linked.begin(), linked.end()), [&](auto& buffer) { buffer.set_final_data(std::weak_ptr(shared)); });
  run(sycl::buffer<int>(shared, 2), [](auto&) {});
  CHECK(shared[1] == 7);
}

TEST_CASE("a buffer takes its host memory from the user's allocator") {
  size_t allocated = 0;
  sycl::buffer<int, 1, CountingAllocator<int>> buffer(50, {{}, &allocated});
  buffer.get_host_access()[49] = 1;
  CHECK(allocated == 50);
}

TEST_CASE("a host accessor holds back the commands that conflict with it, and submit does not block") {
  sycl::queue queue;
  sycl::buffer<int> buffer(4);
  {
    const sycl::host_accessor cells(buffer);
    add(queue, buffer, 1);
    add(queue, buffer, 1);
    for (int& cell : cells) cell = 10;
  }
  const auto first = buffer.get_host_access(sycl::read_only);
  const auto second = buffer.get_host_access(sycl::read_only); // readers do not conflict
  CHECK(first[0] + second[3] == 24);
}

TEST_CASE("sub-buffers that do not overlap are independent, and their parent sees both") {
  sycl::queue queue;
  std::vector<int> data(256);
  {
    sycl::buffer whole(data);
    sycl::buffer<int> low(whole, 0, 128);
    sycl::buffer<int> high(whole, 128, 128);
    {
      const sycl::host_accessor held(low);
      add(queue, high, 5);
      queue.wait();
      held[0] = 100;
    }
    add(queue, whole, 1);
    CHECK(high.get_host_access()[0] == 6);

    sycl::buffer<int> odd(whole, 1, 4);
    FAILURE("bad-sub-buffer", invalid, queue.fill(sycl::accessor(odd), 1));
    FAILURE("bad-sub-buffer", invalid, sycl::buffer<int>(low, 0, 4));
    FAILURE("outside-buffer", invalid, sycl::buffer<int>(whole, 200, 100));
  }
  CHECK_EACH(data, i, i == 0 ? 101 : i < 128 ? 1 : 6);
  sycl::buffer<int, 2> grid({8, 8});
  FAILURE("bad-sub-buffer", invalid, sycl::buffer<int, 2>(grid, {0, 0}, {2, 4}));
}

TEST_CASE("a reinterpreted buffer shares its bytes") {
  sycl::queue queue;
  sycl::buffer<float, 2> reals({2, 2});
  queue.fill(sycl::accessor(reals), 1.0F);
  sycl::buffer<int> bits = reals.reinterpret<int, 1>();
  add(queue, bits, 1 << 23);
  CHECK(reals.get_host_access()[1][1] == 2.0F);
  FAILURE("invalid-argument", invalid, reals.reinterpret<double>(sycl::range(3)));
}

TEST_CASE("a buffer may die before its commands have run, or inside one") {
  sycl::queue queue;
  Shared<int> result(queue, 1);
  sycl::buffer<int> gate(1);
  {
    const sycl::host_accessor closed(gate);
    sycl::buffer<int> temporary(1);
    queue.submit([&](sycl::handler& group) {
      const sycl::accessor wait(gate, group);
      sycl::accessor cell(temporary, group, sycl::write_only_host_task);
      group.host_task([=, own = temporary] { cell[0] = static_cast<int>(own.size()) + 6; });
    });
    queue.submit([&](sycl::handler& group) {
      sycl::accessor cell(temporary, group, sycl::read_only);
      group.single_task([=, out = result.data()] { *out = cell[0]; });
    });
  }
  queue.wait();
  CHECK(result[0] == 7);
}

TEST_CASE("update_host makes the user's memory current") {
  sycl::queue queue;
  std::vector<int> data(8);
  sycl::buffer buffer(data, sycl::property::buffer::use_host_ptr());
  add(queue, buffer, 3);
  queue.update_host(sycl::accessor(buffer, sycl::read_only)).wait();
  CHECK_EACH(data, i, 3);
}

TEST_CASE("a buffer that cannot be allocated says how large it is") {
  sycl::queue queue;
  sycl::buffer<char> huge(size_t{1} << 50);
  const auto failure = FAILURE("out-of-memory", memory_allocation,
                               queue.submit([&](sycl::handler& group) { sycl::accessor{huge, group}; }));
  CHECK(mentions(failure, "1 PiB"));
  FAILURE("out-of-memory", memory_allocation, sycl::buffer<int, 2>({SIZE_MAX, 2}));
}

TEST_CASE("random commands over sub-buffers, queues and all devices give what they give in order") {
  std::vector<sycl::queue> queues;
  for (const sycl::device& device : sycl::device::get_devices()) {
    if (!candor::why_no_kernels(device).empty()) continue;
    queues.emplace_back(device);
    queues.emplace_back(device, sycl::property::queue::in_order());
  }
  REQUIRE(!queues.empty());
  constexpr size_t part = 64;
  std::vector<unsigned> expected(6 * part, 1);
  std::vector<unsigned> data = expected;
  {
    sycl::buffer whole(data);
    std::mt19937 random(7); // NOLINT(bugprone-random-generator-seed): the same commands in every run
    for (unsigned step = 0; step < 600; ++step) {
      const size_t count = (1 + random() % 2) * part;
      const size_t from = random() % (7 - count / part) * part;
      const size_t to = random() % (7 - count / part) * part;
      if (from < to + count && to < from + count) continue;
      sycl::buffer<unsigned> source(whole, from, count);
      sycl::buffer<unsigned> target(whole, to, count);
      const auto mix = [step](const auto& out, const auto& in, size_t i) { out[i] = out[i] * 3 + in[i] + step; };
      const auto mix_all = [=](const auto& out, const auto& in) {
        for (size_t i = 0; i < count; ++i) mix(out, in, i);
      };
      mix_all(&expected[to], &expected[from]);

      sycl::queue& queue = queues[random() % queues.size()];
      const unsigned kind = random() % 8;
      if (kind == 0)
        mix_all(target.get_host_access(), source.get_host_access(sycl::read_only));
      else
        queue.submit([&](sycl::handler& group) {
          if (kind == 1)
            return group.host_task([=, out = target.get_access(group, sycl::read_write_host_task),
                                    in = source.get_access(group, sycl::read_only_host_task)] { mix_all(out, in); });
          group.parallel_for(count, [=, out = target.get_access(group),
                                     in = source.get_access(group, sycl::read_only)](size_t i) { mix(out, in, i); });
        });
    }
  }
  CHECK(data == expected);
}
