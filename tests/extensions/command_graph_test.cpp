// Command graphs: recording, explicit nodes, replay and updates.
#include "support/testing.hpp"

#include <filesystem>
#include <thread>

namespace {

namespace ext = sycl::ext::oneapi::experimental;
using After = ext::property::node::depends_on;
using Updatable = ext::property::graph::updatable;
using WithBuffers = ext::property::graph::assume_buffer_outlives_graph;

SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((ext::nd_range_kernel<1>))
void add_to_each(int* cells, int amount) {
  cells[sycl::ext::oneapi::this_work_item::get_nd_item<1>().get_global_id(0)] += amount;
}

struct Graphs {
  /// Returns a command group that appends a digit to a cell, so that the cell shows the order of the commands.
  auto append(size_t cell, int digit) {
    return [=, to = cells.data() + cell](sycl::handler& group) { group.single_task([=] { *to = *to * 10 + digit; }); };
  }

  sycl::queue queue{sycl::property::queue::in_order()};
  sycl::queue unordered{queue.get_context(), queue.get_device()};
  Shared<int> cells{queue, 64};
  ext::command_graph<> graph{queue, WithBuffers()};
};

TEST_CASE_FIXTURE(Graphs, "recording runs nothing, and each replay runs all commands in order") {
  int* const scratch = sycl::malloc_device<int>(4, queue);
  int host_runs = 0;
  CHECK(graph.empty());
  graph.begin_recording(queue);
  CHECK(queue.ext_oneapi_get_state() == ext::queue_state::recording);
  CHECK(queue.ext_oneapi_get_graph() == graph);
  queue.fill(scratch, 7, 4);
  queue.submit(append(0, 1));
  queue.submit([&](sycl::handler& group) { group.host_task([&, all = cells.data()] { all[0] += ++host_runs; }); });
  queue.memset(scratch, 0, sizeof(int));
  queue.copy(scratch, cells.data() + 1, 2);
  const sycl::event last = queue.submit(append(0, 0));
  const sycl::event queried = queue.ext_oneapi_get_last_event().value_or(sycl::event());
  CHECK(ext::node::get_node_from_event(queried) == ext::node::get_node_from_event(last));
  graph.end_recording();
  queue.wait();
  CHECK(cells[0] == 0);

  using enum ext::node_type;
  std::vector<ext::node_type> types;
  for (const ext::node& node : graph.get_nodes()) types.push_back(node.get_type());
  CHECK(types == std::vector{memfill, kernel, host_task, memset, memcpy, kernel});
  const auto replay = graph.finalize();
  queue.ext_oneapi_graph(replay);
  ext::execute_graph(unordered, replay);
  queue.submit([&](sycl::handler& group) { group.ext_oneapi_graph(replay); }).wait();
  CHECK(cells[0] == 203040);
  CHECK(cells[1] == 0);
  CHECK(cells[2] == 7);
  sycl::free(scratch, queue);
}

TEST_CASE_FIXTURE(Graphs, "nodes follow their edges, whatever order they were added in") {
  constexpr int branches = 11;
  const auto total = [all = cells.data()](sycl::handler& group) {
    group.single_task([=] { all[0] = std::accumulate(all + 1, all + 1 + branches, 0); });
  };
  const ext::node sum = graph.add(total);
  const ext::node start = graph.add([&](sycl::handler& group) { group.fill(cells.data(), 1, 64); });
  for (int i = 1; i <= branches; ++i)
    graph.make_edge(graph.add(append(i, 3), After(graph.add(append(i, 2), After(start)))), sum);
  graph.add(append(0, 5), After(graph.add(ext::property::node::depends_on_all_leaves())));
  CHECK(graph.get_root_nodes() == std::vector{start});
  CHECK(sum.get_predecessors().size() == branches);
  CHECK(start.get_successors().size() == branches);
  for (const sycl::queue& target : {queue, unordered}) {
    target.ext_oneapi_graph(graph.finalize()).wait();
    CHECK(cells[0] == branches * 1230 + 5);
  }
}

TEST_CASE_FIXTURE(Graphs, "copies alone keep their edges") {
  constexpr size_t branches = 20;
  int* const stages = sycl::malloc_device<int>(3 * branches, queue);
  const auto copy = [&](int* to, int* from, const sycl::property_list& edges) {
    return graph.add([=](sycl::handler& group) { group.copy(from, to, 1); }, edges);
  };
  std::vector<ext::node> firsts;
  firsts.reserve(branches);
  for (size_t i = 0; i < branches; ++i) firsts.push_back(copy(stages + i, cells.data() + i, {}));
  for (size_t i = 0; i < branches; ++i) {
    const size_t other = (7 * i + 3) % branches;
    copy(cells.data() + 32 + other, stages + branches + i,
         After(copy(stages + branches + i, stages + other, After(firsts[other]))));
  }
  const auto replay = graph.finalize();
  std::iota(cells.begin(), cells.begin() + branches, 100);
  queue.ext_oneapi_graph(replay).wait();
  CHECK_EACH(cells, i, i % 32 < branches ? 100 + i % 32 : 0);
  sycl::free(stages, queue);
}

TEST_CASE_FIXTURE(Graphs, "events and barriers become edges, and an event brings another queue into the recording") {
  graph.begin_recording(unordered);
  const sycl::event first = unordered.submit(append(0, 1));
  unordered.submit(append(1, 2));
  unordered.ext_oneapi_submit_barrier();
  const sycl::event third = unordered.single_task([all = cells.data()] { all[0] += 10 * all[1]; });
  queue.single_task(third, [all = cells.data()] { all[0] *= 2; });
  CHECK(queue.ext_oneapi_get_state() == ext::queue_state::recording);
  graph.end_recording();
  CHECK(queue.ext_oneapi_get_state() == ext::queue_state::executing);
  CHECK(graph.get_root_nodes().size() == 2);
  CHECK(ext::node::get_node_from_event(first).get_successors()[0].get_type() == ext::node_type::ext_oneapi_barrier);
  const sycl::event before = unordered.fill(cells.data(), 3, 2);
  unordered.ext_oneapi_graph(graph.finalize(), before).wait();
  CHECK(cells[0] == 702);
}

TEST_CASE_FIXTURE(Graphs, "buffers order the nodes, and a replay sees what has happened to them in between") {
  sycl::buffer<int> counter(1);
  sycl::buffer<int> twice(1);
  graph.begin_recording(unordered);
  unordered.submit([&](sycl::handler& group) { group.single_task([n = sycl::accessor(counter, group)] { ++n[0]; }); });
  unordered.submit([&](sycl::handler& group) {
    group.single_task([from = sycl::accessor(counter, group, sycl::read_only),
                       to = sycl::accessor(twice, group, sycl::write_only, sycl::no_init)] { to[0] = 2 * from[0]; });
  });
  FAILURE("bad-graph", invalid, sycl::host_accessor{twice});
  graph.end_recording(unordered);
  CHECK(graph.get_root_nodes().size() == 1);
  const auto replay = graph.finalize();
  for (const int start : {10, 20}) {
    sycl::host_accessor{counter}[0] = start;
    queue.ext_oneapi_graph(replay);
    CHECK(sycl::host_accessor{twice}[0] == 2 * start + 2);
  }
  twice = counter;
  const candor::Diagnostic failure = failure_of([&] { queue.ext_oneapi_graph(replay); });
  CHECK(mentions(failure, "a buffer that has been destroyed"));
  CHECK(failure.fact("node") == "1");
  CHECK(sycl::host_accessor{counter}[0] == 21);
}

TEST_CASE_FIXTURE(Graphs, "reductions in parallel branches are right at each replay") {
  for (const int cell : {0, 1})
    graph.add([&](sycl::handler& group) {
      group.parallel_for(sycl::range<1>(50000), sycl::reduction(cells.data() + cell, sycl::plus<>()),
                         [=](sycl::id<1>, auto& sum) { sum += cell + 1; });
    });
  const auto replay = graph.finalize();
  for (int i = 0; i < 3; ++i) queue.ext_oneapi_graph(replay);
  queue.wait();
  CHECK(cells[0] == 150000);
  CHECK(cells[1] == 300000);
}

TEST_CASE_FIXTURE(Graphs, "a graph can be a node of another, and outlives its description") {
  const auto inner = [&] {
    ext::command_graph own(queue.get_context(), queue.get_device());
    own.begin_recording(queue);
    queue.submit(append(0, 2));
    queue.submit(append(0, 3));
    return own.finalize();
  }();
  CHECK(queue.ext_oneapi_get_state() == ext::queue_state::executing);
  graph.begin_recording(queue);
  queue.submit(append(0, 1));
  queue.ext_oneapi_graph(inner);
  queue.ext_oneapi_graph(ext::command_graph(queue).finalize());
  queue.ext_oneapi_graph(inner);
  queue.submit(append(0, 4));
  graph.end_recording();
  CHECK(graph.get_nodes()[1].get_type() == ext::node_type::subgraph);
  queue.ext_oneapi_graph(graph.finalize()).wait();
  CHECK(cells[0] == 123234);
}

TEST_CASE_FIXTURE(Graphs, "an update changes a free function's arguments and range, but not an earlier submission") {
  const auto bundle = ext::get_kernel_bundle<add_to_each, sycl::bundle_state::executable>(queue.get_context());
  ext::dynamic_parameter<int*> to(cells.data());
  ext::dynamic_parameter amount(graph, 1);
  ext::node node = graph.add([&](sycl::handler& group) {
    group.set_args(to, amount);
    group.parallel_for(sycl::nd_range<1>(8, 4), bundle.ext_oneapi_get_kernel<add_to_each>());
  });
  graph.add(append(63, 1), After(node));
  auto replay = graph.finalize(Updatable());
  to.update(cells.data() + 4);
  amount.update(10);
  node.update_nd_range(sycl::nd_range<1>(16, 8));
  queue.ext_oneapi_graph(replay);
  replay.update(node);
  queue.ext_oneapi_graph(replay).wait();
  CHECK_EACH(cells, i, (i < 8 ? 1 : 0) + (i >= 4 && i < 20 ? 10 : 0) + (i == 63 ? 11 : 0));
}

TEST_CASE_FIXTURE(Graphs, "the arguments of a lambda are its captures") {
  sycl::buffer<int> first(1);
  sycl::buffer<int> second(1);
  sycl::host_accessor{first}[0] = 1;
  sycl::host_accessor{second}[0] = 2;
  const sycl::accessor from(first);
  ext::dynamic_parameter source(from);
  ext::dynamic_parameter<short> factor(3);
  ext::node node = graph.add([&](sycl::handler& group) {
    group.require(source);
    group.set_arg(1, source);
    group.set_arg(2, factor);
    group.parallel_for(2, [to = cells.data(), from, by = short{0}](sycl::id<1> i) { to[i] += from[0] * by; });
  });
  auto replay = graph.finalize(Updatable());
  queue.ext_oneapi_graph(replay);
  source.update(sycl::accessor(second));
  factor.update(50);
  node.update_range(sycl::range<1>(3));
  replay.update(std::vector{node});
  first = second;
  queue.ext_oneapi_graph(replay).wait();
  CHECK_EACH(cells, i, (i < 2 ? 3 : 0) + (i < 3 ? 100 : 0));
  FAILURE("bad-argument", kernel_argument, graph.add([&](sycl::handler& group) {
    group.set_arg(0, factor);
    group.single_task([to = cells.data()] { *to = 1; });
  }));
}

TEST_CASE_FIXTURE(Graphs, "an update takes another command group, or all nodes of an equal graph") {
  ext::dynamic_command_group choices(graph, {append(0, 1), append(0, 2)});
  const ext::node node = graph.add(choices);
  graph.add(append(0, 9), After(node));
  auto replay = graph.finalize(Updatable());
  queue.ext_oneapi_graph(replay);
  choices.set_active_index(1);
  CHECK(choices.get_active_index() == 1);
  replay.update(node);
  queue.ext_oneapi_graph(replay);

  ext::command_graph other(queue.get_device());
  other.begin_recording(queue);
  queue.submit(append(0, 3));
  FAILURE("bad-graph", invalid, replay.update(other));
  queue.submit(append(0, 4));
  other.end_recording();
  replay.update(other);
  queue.ext_oneapi_graph(replay).wait();
  CHECK(cells[0] == 192934);
  FAILURE("bad-graph", invalid, choices.set_active_index(2));
  FAILURE("bad-graph", invalid, replay.update(other.get_nodes()[0]));
  FAILURE("bad-graph", invalid, graph.finalize().update(node));
}

TEST_CASE_FIXTURE(Graphs, "one graph never runs beside itself") {
  graph.add([all = cells.data()](sycl::handler& group) { group.single_task([=] { all[1] = all[0]; }); });
  graph.add([all = cells.data()](sycl::handler& group) { group.single_task([=] { all[0] = all[1] + 1; }); },
            ext::property::node::depends_on_all_leaves());
  const auto replay = graph.finalize();
  const auto submit_to = [&](const sycl::queue& target) {
    for (int i = 0; i < 100; ++i) target.ext_oneapi_graph(replay);
    target.wait();
  };
  std::thread other(submit_to, unordered);
  submit_to(queue);
  other.join();
  CHECK(cells[0] == 200);
}

TEST_CASE_FIXTURE(Graphs, "the event of a replay has the times of all its nodes") {
  const sycl::queue timed(queue.get_context(), queue.get_device(), sycl::property::queue::enable_profiling());
  graph.add([](sycl::handler& group) {
    group.host_task([] { std::this_thread::sleep_for(std::chrono::milliseconds(20)); });
  });
  const sycl::event done = timed.ext_oneapi_graph(graph.finalize(ext::property::graph::enable_profiling()));
  using namespace sycl::info::event_profiling;
  CHECK(done.get_profiling_info<command_submit>() <= done.get_profiling_info<command_start>());
  CHECK(done.get_profiling_info<command_end>() - done.get_profiling_info<command_start>() >= 10'000'000);
}

TEST_CASE_FIXTURE(Graphs, "a failure in a replay names the node and the line that added it") {
  graph.begin_recording(queue);
  queue.submit(append(0, 1));
  const unsigned line = __LINE__ + 1;
  queue.single_task([all = cells.data()] { assert(all[0] < 5); });
  graph.end_recording();
  const auto replay = graph.finalize();
  queue.ext_oneapi_graph(replay).wait();
  const candor::Diagnostic failure = failure_of([&] { queue.ext_oneapi_graph(replay).wait(); });
  CHECK(failure.code == "kernel-trap");
  CHECK(failure.line == line);
  CHECK(failure.fact("node") == "1");
}

TEST_CASE_FIXTURE(Graphs, "a recording refuses what cannot be recorded, and a bad command at its own line") {
  const sycl::event outside = queue.submit(append(0, 1));
  FAILURE("bad-graph", invalid, queue.ext_oneapi_get_graph());
  FAILURE("bad-graph", invalid, ext::node::get_node_from_event(outside));
  graph.begin_recording(queue);
  const sycl::event recorded = queue.submit(append(0, 2));
  FAILURE("bad-graph", invalid, queue.wait());
  FAILURE("bad-graph", invalid, recorded.wait());
  FAILURE("bad-graph", invalid, queue.single_task(outside, [] {}));
  FAILURE("bad-graph", invalid, graph.add());
  FAILURE("bad-graph", invalid, ext::command_graph(queue).begin_recording(queue));
  FAILURE("bad-graph", invalid, ext::command_graph(queue).end_recording(queue));
  FAILURE("bad-graph", invalid,
          graph.begin_recording(sycl::queue(sycl::context(queue.get_device()), queue.get_device())));
  FAILURE("bad-graph", invalid,
          queue.submit([](sycl::handler& group) { group.set_arg(0, ext::dynamic_parameter(1)); }));
  CHECK(failure_of([&] { queue.parallel_for(sycl::nd_range<1>(10, 3), [](sycl::nd_item<1>) {}); }).errc ==
        sycl::errc::nd_range);
  graph.end_recording();
  FAILURE("bad-graph", invalid, queue.single_task(recorded, [] {}));
  CHECK(graph.get_nodes().size() == 1);
  queue.wait();
  CHECK(cells[0] == 1);
}

TEST_CASE_FIXTURE(Graphs, "a graph refuses cycles, foreign nodes, and buffers that it was not promised") {
  ext::node first = graph.add(append(0, 1));
  const ext::node second = graph.add(After(first));
  FAILURE("bad-graph", invalid, graph.make_edge(second, first));
  FAILURE("bad-graph", invalid, graph.make_edge(first, first));
  FAILURE("bad-graph", invalid, first.update_range(sycl::range<1>(2)));
  ext::command_graph unchecked(queue, ext::property::graph::no_cycle_check());
  FAILURE("bad-graph", invalid, unchecked.add(After(first)));
  sycl::buffer<int> buffer(1);
  FAILURE("bad-graph", invalid,
          unchecked.add([&](sycl::handler& group) { group.fill(sycl::accessor(buffer, group), 1); }));
  const ext::node one = unchecked.add();
  unchecked.make_edge(unchecked.add(After(one)), one);
  FAILURE("bad-graph", invalid, unchecked.finalize());
}

TEST_CASE_FIXTURE(Graphs, "print_graph writes the nodes and the edges") {
  graph.add(After(graph.add([&](sycl::handler& group) { group.memset(cells.data(), 0, 12); })));
  const std::string path = std::filesystem::temp_directory_path() / ("a graph " + std::to_string(getpid()) + ".dot");
  graph.print_graph(path, /*verbose=*/true);
  const std::string text = (std::ostringstream() << std::ifstream(path).rdbuf()).str();
  std::filesystem::remove(path);
  for (const char* part : {"digraph", "node 0: memset", "command_graph_test.cpp:", "12 bytes", "0 -> 1;"})
    CHECK_MESSAGE(text.find(part) != std::string::npos, part);
  FAILURE("bad-graph", invalid, graph.print_graph("graph.png"));
  FAILURE("bad-graph", invalid, graph.print_graph("/no/such/folder/graph.dot"));
}

TEST_CASE_FIXTURE(Graphs, "an in-order queue gives its last event, and waits for an external one") {
  CHECK(!queue.ext_oneapi_get_last_event());
  queue.ext_oneapi_set_external_event(unordered.submit([&](sycl::handler& group) {
    group.host_task([all = cells.data()] {
      std::this_thread::sleep_for(std::chrono::milliseconds(10));
      all[0] = 1;
    });
  }));
  queue.submit(append(0, 2));
  queue.ext_oneapi_get_last_event().value_or(sycl::event()).wait();
  CHECK(cells[0] == 12);
  FAILURE("invalid-argument", invalid, unordered.ext_oneapi_get_last_event());
}

} // namespace
