// What a command group says, kept so that it can be submitted any number of times. A command graph consists of these.
#pragma once

#include "runtime/operations/launch_builder.hpp"
#include "runtime/scheduling/buffer.hpp"

namespace candor::runtime {

/// A pointer that a copy, a fill or a hint was given.
struct PointerUse {
  uintptr_t address;
  uint64_t bytes;
  PointerRole role;
};

/// An argument of a kernel that comes from a `dynamic_parameter`.
struct DynamicArgument {
  int index; ///< This is -1 for an accessor that is only required.
  std::shared_ptr<const DynamicParameter> parameter;
  uint64_t accessor; ///< If the parameter has added a requirement, this is the id of its accessor.
};

/// Only a command group that has to do with a graph has this.
struct GraphUse {
  std::vector<PointerUse> pointers;
  std::vector<DynamicArgument> dynamic_arguments;
  std::shared_ptr<ExecutableGraph> subgraph; ///< The command group's action is to run this graph.
};

/// This holds the state of a command group at its end, before a launch is checked and given its code. So each replay
/// gets the checks and the variant that an ordinary submission would get.
struct RecordedCommand {
  // These are the members of the operation.
  Operation::Kind kind;
  const char* name = nullptr;
  source_location where;
  const Kernel* kernel = nullptr;
  bool may_block = false;
  std::vector<Requirement> requirements;
  ArgumentBlock arguments;
  std::vector<candor_copy> regions;

  LaunchBuilder launch;
  Node::Resources resources;
  std::vector<std::weak_ptr<Buffer>> buffers;
  GraphUse use;
};

} // namespace candor::runtime
