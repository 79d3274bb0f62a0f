// Stream capture and graphs, as CUDA and HIP both have them.
#pragma once

#include "stand_ins/common.hpp"

#include <functional>
#include <set>
#include <vector>

namespace stand_in {

struct CapturedGraph {
  struct Node {
    std::function<void()> work;
    std::set<size_t> predecessors;
  };

  /// Runs the latest ready node first, so that a missing edge changes the result.
  void launch() const {
    std::set<size_t> done;
    while (done.size() < nodes.size()) {
      size_t next = nodes.size() - 1;
      while (done.contains(next) || !std::ranges::includes(done, nodes[next].predecessors)) --next;
      nodes[next].work();
      done.insert(next);
    }
  }

  std::vector<Node> nodes;
};

class Capture {
public:
  void begin(const void* stream) {
    require(earlier_.empty(), "one capture ends before the next begins");
    origin_ = stream;
    earlier_[stream];
  }

  /// Does the work, unless the stream is being captured.
  void enqueue(const void* stream, const std::function<void()>& work) {
    if (!earlier_.contains(stream)) return work();
    graph_.nodes.push_back({work, earlier_[stream]});
    earlier_[stream].insert(graph_.nodes.size() - 1);
  }

  void record(const void* event, const void* stream) {
    if (earlier_.contains(stream))
      events_[event] = earlier_[stream];
    else
      events_.erase(event);
  }

  void await(const void* stream, const void* event) {
    require(events_.contains(event) || !earlier_.contains(stream), "a captured stream waits only for captured events");
    if (events_.contains(event)) earlier_[stream].insert(events_[event].begin(), events_[event].end());
  }

  CapturedGraph* end(const void* stream) {
    require(stream == origin_, "a capture ends in the stream that began it");
    require(earlier_[stream].size() == graph_.nodes.size(), "all captured streams are joined");
    earlier_.clear();
    events_.clear();
    return new CapturedGraph(std::move(graph_));
  }

private:
  const void* origin_ = nullptr;
  CapturedGraph graph_;
  std::map<const void*, std::set<size_t>> earlier_; ///< A stream's next command follows these nodes.
  std::map<const void*, std::set<size_t>> events_;
};

inline CapturedGraph* captured(void* handle) { return static_cast<CapturedGraph*>(handle); }

} // namespace stand_in

/// Defines the functions for graphs, whose names start with `prefix`. `capture()` returns the stand-in's `Capture`.
#define STAND_IN_GRAPHS(prefix, begin_capture)                                                                         \
  STAND_IN(begin_capture, (Stream stream, int mode), require(mode == capture_relaxed, "other threads may go on");      \
           capture().begin(stream));                                                                                   \
  STAND_IN(prefix##StreamEndCapture, (Stream stream, Graph * graph),                                                   \
           *graph = reinterpret_cast<Graph>(capture().end(stream)));                                                   \
  STAND_IN(prefix##GraphInstantiateWithFlags, (ExecutableGraph * executable, Graph graph, unsigned long long),         \
           *executable = reinterpret_cast<ExecutableGraph>(new CapturedGraph(*captured(graph))));                      \
  STAND_IN(prefix##GraphLaunch, (ExecutableGraph graph, Stream), captured(graph)->launch());                           \
  STAND_IN(prefix##GraphDestroy, (Graph graph), delete captured(graph));                                               \
  STAND_IN(prefix##GraphExecDestroy, (ExecutableGraph graph), delete captured(graph))
