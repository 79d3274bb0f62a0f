// Run under CANDOR_CHECK=1.
#include "checks/arena.hpp"

namespace {

constexpr size_t count = 5000;

/// Each kernel is lowered before a test's commands, since the runtime may meanwhile see earlier ones finish.
struct Cells {
  Cells() {
    write(queue, 0, 0, 1).wait();
    read(queue).wait();
    add(queue).wait();
  }

  sycl::event write(sycl::queue& on, size_t first, size_t items, size_t step, const sycl::event& after = {}) {
    return on.parallel_for(std::max<size_t>(items, 1), after,
                           [=, p = cells.data()](sycl::id<1> i) { p[first + i * step] = 1; });
  }
  sycl::event read(sycl::queue& on, const sycl::event& after = {}) {
    return on.parallel_for(count, after, [p = cells.data()](sycl::id<1> i) {
      if (p[i] < 0) p[i] = 0;
    });
  }
  sycl::event add(sycl::queue& on) {
    return on.parallel_for(count, [p = cells.data()](sycl::id<1>) {
      sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(*p).fetch_add(1);
    });
  }

  sycl::queue queue;
  Shared<int> cells{queue, count};
};

} // namespace

TEST_CASE_FIXTURE(Cells, "unordered commands that share no written byte") {
  write(queue, 0, count / 2, 2);
  write(queue, 1, count / 2, 2);
  CHECK_SILENT(queue);
  write(queue, 0, 1025, 1);
  queue.fill(cells.data() + 1025, 0, 100);
  CHECK_SILENT(queue);
  read(queue);
  read(queue);
  CHECK_SILENT(queue);
  add(queue);
  add(queue);
  CHECK_SILENT(queue);
}

TEST_CASE_FIXTURE(Cells, "unordered commands that do") {
  write(queue, 0, 1025, 1);
  write(queue, 1024, 10, 1);
  const candor::Diagnostic race = outcome(queue);
  CHECK(race.code == "usm-race");
  CHECK(race.fact("offset") == "4096");
  CHECK(race.fact("bytes") == "4");
  CHECK(mentions(race, "writes through `p`"));

  queue.fill(cells.data(), 0, count);
  read(queue);
  CHECK(message_of(queue, "usm-race").ends_with("reads memory that a fill writes, and nothing orders them"));
  add(queue);
  write(queue, 0, 1, 1);
  CHECK(outcome(queue).code == "usm-race");
  CHECK_SILENT(queue);
}

TEST_CASE_FIXTURE(Cells, "in-order queues do not order each other") {
  sycl::queue first(sycl::property::queue::in_order{});
  sycl::queue second(sycl::property::queue::in_order{});
  write(first, 0, count, 1);
  read(second);
  first.wait();
  CHECK(outcome(second).code == "usm-race");

  write(first, 0, count, 1);
  read(second, first.single_task([] {}));
  CHECK_SILENT(second);
  CHECK_SILENT(first);
}

TEST_CASE_FIXTURE(Cells, "the nodes of a graph are checked, and only their edges order them") {
  sycl::queue ordered(sycl::property::queue::in_order{});
  sycl::ext::oneapi::experimental::command_graph graph(queue);
  graph.begin_recording(queue);
  write(queue, 0, count, 1);
  read(queue);
  graph.end_recording();
  ordered.ext_oneapi_graph(graph.finalize());
  const candor::Diagnostic race = outcome(ordered);
  CHECK(race.code == "usm-race");
  CHECK((mentions(race, "node 0 of a graph") && mentions(race, "node 1 of a graph")));

  graph.make_edge(graph.get_nodes()[0], graph.get_nodes()[1]);
  graph.add();
  const auto replay = graph.finalize();
  for (int i = 0; i < 2; ++i) ordered.ext_oneapi_graph(replay);
  read(ordered);
  CHECK_SILENT(ordered);

  graph.begin_recording(queue);
  const Shared<int> other(queue, 1, 1);
  queue.single_task([p = cells.data(), step = other.data()] { p[count - 1 + *step] = 1; });
  graph.end_recording();
  queue.ext_oneapi_graph(graph.finalize());
  CHECK(outcome(queue).fact("node") == "3");
  CHECK_SILENT(queue);
}

TEST_CASE_FIXTURE(Cells, "each way to order two commands") {
  read(queue, write(queue, 0, count, 1));
  CHECK_SILENT(queue);

  write(queue, 0, count, 1).wait();
  read(queue);
  CHECK_SILENT(queue);

  write(queue, 0, count, 1);
  queue.ext_oneapi_submit_barrier();
  read(queue);
  CHECK_SILENT(queue);

  sycl::event chain = write(queue, 0, count, 1);
  for (int link = 0; link < 200; ++link) {
    chain = queue.submit([&](sycl::handler& group) {
      group.depends_on(chain);
      link % 50 == 49 ? group.host_task([] {}) : group.single_task([] {});
    });
    if (link % 30 == 0) chain = read(queue, chain);
  }
  write(queue, 0, count, 1, chain);
  CHECK_SILENT(queue);

  sycl::buffer<int> token(1);
  for (int turn = 0; turn < 2; ++turn)
    queue.submit([&](sycl::handler& group) {
      const sycl::accessor held(token, group);
      group.single_task([=, p = cells.data()] { held[0] = *p = turn; });
    });
  CHECK_SILENT(queue);
}

TEST_CASE("memory is not freed under a command") {
  sycl::queue first;
  sycl::queue second;
  int* cell = sycl::malloc_device<int>(1, first);
  const sycl::event done = first.single_task<class user>([=] { *cell = 1; });
  CHECK(mentions(FAILURE("free-in-use", invalid, sycl::free(cell, first)), "the kernel user"));
  second.single_task(done, [] {}).wait();
  sycl::free(cell, first);
  FAILURE("bad-free", invalid, sycl::free(cell, first));
}
