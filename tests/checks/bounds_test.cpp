// Run under CANDOR_CHECK=1.
#include "checks/arena.hpp"

#include <cstring>

TEST_CASE("a write past the end does not happen, and the other work-items' do") {
  sycl::queue queue;
  std::vector<int> cells(1024, 0);
  {
    sycl::buffer whole(cells.data(), sycl::range(1024));
    queue.submit([&](sycl::handler& group) {
      const sycl::accessor a(whole, group, sycl::range(1000));
      group.parallel_for<class fill>(1024, [=](sycl::id<1> i) { a[i] = 1; });
    });
    const unsigned line = __LINE__ - 2;
    const candor::Diagnostic failure = outcome(queue);
    CHECK(failure.message == "write past the end of accessor `a`: index 1000, size 1000");
    CHECK(failure.kernel == "fill");
    CHECK(failure.errc == sycl::errc::kernel);
    CHECK(mentions(failure, ":" + std::to_string(line) + ", work-item {1000} of {1024}; 24 work-items did this"));
  }
  CHECK_EACH(cells, i, i < 1000);
  CHECK(on_device([](int x) { return x + 1; }, 1) == 2);
}

TEST_CASE("each subscript has its own bound") {
  sycl::queue queue;
  sycl::buffer<int, 3> cube({2, 3, 4});
  const auto touch = [&](size_t z, size_t y, size_t x, bool by_id) {
    queue.submit([&](sycl::handler& group) {
      const sycl::accessor a(cube, group);
      group.single_task([=] { by_id ? void(a[{z, y, x}] = 1) : void(a[z][y][x] += 2); });
    });
  };
  for (const bool by_id : {true, false}) {
    touch(1, 2, 3, by_id);
    CHECK_SILENT(queue);
    touch(0, 0, 4, by_id);
    CHECK(message_of(queue, "out-of-bounds").ends_with("past the end of accessor `a`: index 4, size 4 in dimension 2"));
    touch(0, -1, 0, by_id);
    CHECK(message_of(queue, "out-of-bounds")
              .ends_with("before the start of accessor `a`: index -1, size 3 in dimension 1"));
  }
}

TEST_CASE("an accessor's end may be taken, and its pointer is checked too") {
  sycl::queue queue;
  sycl::buffer<int> cells(8);
  const auto fill_to = [&](size_t count) {
    queue.submit([&](sycl::handler& group) {
      const sycl::accessor a(cells, group);
      group.single_task([=] {
        for (int* end = &a[count]; end != &a[0];) *--end = 1;
      });
    });
  };
  fill_to(8);
  CHECK_SILENT(queue);
  fill_to(9);
  CHECK(message_of(queue, "out-of-bounds") == "write past the end of accessor `a`: index 8, size 8");
}

TEST_CASE("a pointer keeps to its own allocation") {
  sycl::queue queue;
  Shared<float> first(queue, 100);
  Shared<float> second(queue, 100);
  const auto read = [&](const float* p, ptrdiff_t index) {
    queue.single_task([=, out = second.data()] { *out = p[index]; });
  };
  for (const auto& [start, index] : {std::pair(0, 99), std::pair(40, -40), std::pair(100, -1), std::pair(-1, 1)}) {
    read(reinterpret_cast<const float*>(reinterpret_cast<intptr_t>(first.data()) + start * intptr_t{4}), index);
    CHECK_SILENT(queue);
  }
  read(first.data() + 40, 60);
  CHECK(message_of(queue, "out-of-bounds") == "read past the end of `p`: index 60, size 60");
  read(first.data(), -1);
  CHECK(message_of(queue, "out-of-bounds") == "read before the start of `p`: index -1, size 100");
  read(first.data(), (reinterpret_cast<intptr_t>(second.data()) - reinterpret_cast<intptr_t>(first.data())) / 4);
  CHECK(message_of(queue, "out-of-bounds").find("of `p`") != std::string::npos);
}

TEST_CASE("members, copies and atomics") {
  struct Particle {
    double mass;
    float place[6];
  };
  struct Cloud {
    Particle* particles;
  };
  sycl::queue queue;
  Shared<Particle> all(queue, 10);
  const Cloud cloud{all.data()};
  queue.parallel_for(11, [=](sycl::id<1> i) { cloud.particles[i].place[2] = 1; });
  CHECK(message_of(queue, "out-of-bounds") == "write past the end of `cloud.particles`: index 10, size 10");
  queue.single_task([bytes = reinterpret_cast<char*>(all.data()), count = sizeof(Particle) * 10 + 1] {
    std::memset(bytes, 0, count);
  });
  CHECK(message_of(queue, "out-of-bounds") == "write past the end of `bytes`: index 320, size 320");
  CHECK(all[0].place[2] == 1);

  Shared<int> bins(queue, 4);
  queue.parallel_for(5, [bins = bins.data()](sycl::id<1> i) {
    sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(bins[i]).fetch_add(1);
  });
  CHECK(message_of(queue, "out-of-bounds") == "write past the end of `bins`: index 4, size 4");
}

TEST_CASE("pointers that a kernel chooses or loads") {
  sycl::queue queue;
  Shared<int> even(queue, 8);
  Shared<int> odd(queue, 4);
  Shared<int*> rows(queue, 1);
  const auto choose = [&](size_t count) {
    queue.parallel_for(count, [a = even.data(), b = odd.data()](sycl::id<1> i) { (i % 2 == 0 ? a : b)[i / 2] = 1; });
  };
  choose(9);
  CHECK_SILENT(queue);
  choose(10);
  CHECK(message_of(queue, "out-of-bounds") == "write past the end of `b`: index 4, size 4");

  const auto load = [&](int* row, size_t index) {
    rows[0] = row;
    queue.single_task([=, rows = rows.data()] { rows[0][index] = 2; });
  };
  int* row = sycl::malloc_device<int>(4, queue);
  load(row, 3);
  CHECK_SILENT(queue);
  load(row, 4);
  CHECK(message_of(queue, "out-of-bounds").starts_with("write past the end of a pointer's memory: index 4, size 4"));
  sycl::free(row, queue);
  load(row, 0);
  CHECK(message_of(queue, "bad-pointer") == "write through a pointer, which points to memory that has been freed");
  load(nullptr, 5);
  CHECK(message_of(queue, "bad-pointer") == "write through a pointer, which is null");
}

TEST_CASE("a bad pointer is harmless until something goes through it") {
  sycl::queue queue;
  const sycl::context other(queue.get_device());
  int on_host = 0;
  int* foreign = sycl::malloc_device<int>(1, queue.get_device(), other);
  int* freed = sycl::malloc_shared<int>(1, queue);
  sycl::free(freed, queue);
  const std::pair<int*, const char*> cases[] = {
      {nullptr, "is null"}, {&on_host, "host memory"}, {foreign, "another context"}, {freed, "freed"}};
  for (const auto& [pointer, words] : cases)
    for (const bool uses : {false, true}) {
      queue.single_task([uses, p = pointer] {
        if (uses) *p = 1;
      });
      if (uses)
        CHECK(message_of(queue, "bad-pointer").find(words) != std::string::npos);
      else
        CHECK_SILENT(queue);
    }
  CHECK(on_host == 0);
  CHECK_FALSE(queue.get_device().has(sycl::aspect::usm_system_allocations));
  FAILURE("bad-pointer", invalid, queue.memset(freed, 0, 4));
  FAILURE("bad-pointer", invalid, queue.memcpy(&on_host, foreign, 4));
  sycl::free(foreign, other);
}

TEST_CASE("local and private arrays") {
  sycl::queue queue;
  Shared<int> out(queue, 32);
  queue.submit([&](sycl::handler& group) {
    const sycl::local_accessor<int> tile(30, group);
    const sycl::local_accessor<int> next(30, group);
    group.parallel_for(sycl::nd_range<1>(32, 32), [=](sycl::nd_item<1> item) {
      next[item.get_local_id(0) % 30] = 0;
      tile.begin()[item.get_local_id(0)] = 1;
      sycl::group_barrier(item.get_group());
    });
  });
  CHECK(message_of(queue, "out-of-bounds") == "write past the end of local accessor `tile`: index 30, size 30");
  queue.parallel_for(5, [out = out.data()](sycl::id<1> i) {
    const int own[4] = {out[0], out[1], out[2], out[3]};
    out[8 + i] = own[i];
  });
  CHECK(message_of(queue, "out-of-bounds") == "read past the end of an array of the kernel's own: index 4, size 4");
}

TEST_CASE("a reduction works after one whose work-items have stopped") {
  sycl::queue queue(sycl::property::queue::in_order{});
  const Shared<int> ones(queue, 5000, 1);
  Shared<int> sum(queue, 1);
  const auto add = [&](size_t count) {
    sum[0] = 0;
    queue.parallel_for(count, sycl::reduction(sum.data(), sycl::plus<>()),
                       [in = ones.data()](sycl::id<1> i, auto& total) { total += in[i]; });
  };
  add(9000);
  CHECK(message_of(queue, "out-of-bounds").starts_with("read past the end of `in`"));
  add(5000);
  CHECK_SILENT(queue);
  CHECK(sum[0] == 5000);
}
