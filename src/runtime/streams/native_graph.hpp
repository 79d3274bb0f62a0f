// Several operations that a driver has turned into one object, which a stream launches at the cost of one command.
#pragma once

#include "runtime/streams/node.hpp"

namespace candor::runtime {

class NativeGraph {
public:
  struct Part {
    NodeRef node;                     ///< Its operation is complete. It is never submitted.
    std::vector<size_t> predecessors; ///< These are positions of earlier parts.
  };

  /// Returns whether the node's command can be a part. It cannot if a host thread has anything to do for it.
  static bool can_hold(const Node& node);

  /// Captures the parts, which belong to `device`. Throws if the driver refuses.
  NativeGraph(Device& device, std::vector<Part> parts);
  NativeGraph(const NativeGraph&) = delete;
  NativeGraph& operator=(const NativeGraph&) = delete;

  /// No launch of the graph may be unfinished.
  ~NativeGraph() { release(); }

  candor_graph handle() const { return handle_; }
  const std::vector<Part>& parts() const { return parts_; }

private:
  void allocate_scratch(candor_stream stream);
  void enqueue_parts(std::span<const candor_stream> streams) const;
  void enqueue(size_t part, candor_stream stream) const;
  void release() noexcept;

  Device& device_;
  const std::vector<Part> parts_;
  std::vector<void*> scratch_; ///< Each part with reductions has memory of its own, since parts may run together.
  candor_graph handle_ = nullptr;
};

} // namespace candor::runtime
