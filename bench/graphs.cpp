// Replays of a graph of 100 small kernels. This is both a SYCL and a CUDA program; the second calls the bare driver.
#include "portable.hpp"

#ifdef __CUDACC__
#include <cuda.h>
#endif

namespace {

constexpr int kernels = 100;
constexpr int items = 4 * group_size;
constexpr int replays = 100;

struct Increment {
  ON_BOTH void operator()(int i) const { ++cells[i]; }

  int* cells;
};

#ifdef __CUDACC__

class Graph {
public:
  explicit Graph(Increment body) {
    cudaStreamCreateWithFlags(&stream_, cudaStreamNonBlocking);
    cudaStreamBeginCapture(stream_, cudaStreamCaptureModeGlobal);
    for (int i = 0; i < kernels; ++i) run_body<<<items / group_size, group_size, 0, stream_>>>(body);
    cudaGraph_t captured = nullptr;
    cudaStreamEndCapture(stream_, &captured);
    cuGraphInstantiateWithFlags(&graph_, captured, 0);
  }

  void replay() const { cuGraphLaunch(graph_, stream_); }
  void wait() const { cuStreamSynchronize(stream_); }

private:
  CUstream stream_ = nullptr;
  CUgraphExec graph_ = nullptr;
};

#else

namespace ext = sycl::ext::oneapi::experimental;

class Graph {
public:
  explicit Graph(Increment body) : graph_(record(body)) {}

  void replay() const { queue().ext_oneapi_graph(graph_); }
  static void wait() { queue().wait(); }

private:
  static ext::command_graph<ext::graph_state::executable> record(Increment body) {
    ext::command_graph recorded(queue());
    recorded.begin_recording(queue());
    for (int i = 0; i < kernels; ++i)
      queue().parallel_for(sycl::nd_range<1>(items, group_size),
                           [=](sycl::nd_item<1> item) { body(static_cast<int>(item.get_global_id(0))); });
    return recorded.finalize();
  }

  ext::command_graph<ext::graph_state::executable> graph_;
};

#endif

} // namespace

int main() try {
  const Array<int> cells(items);
  const Graph graph(Increment{cells.data()});
  measure("replay", replays, [&] {
    for (int i = 0; i < replays; ++i) graph.replay();
    graph.wait();
  });
  measure("replay-and-wait", replays, [&] {
    for (int i = 0; i < replays; ++i) {
      graph.replay();
      graph.wait();
    }
  });
  check_some("graphs", cells.values(), [](size_t) { return 2 * runs * replays * kernels; });
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
