// The operations of a CPU stream. Each one runs on all threads of a team.
#pragma once

#include "adapter/table.h"
#include "format/launch_abi.hpp"

namespace candor::adapter::cpu {

class Team;

struct KernelRun {
  abi::CpuKernel* kernel;
  candor_stream stream;
  uint64_t count; ///< the number of work-groups
  uint64_t work_bytes;
  uint32_t grain;
  uint32_t local_bytes;
  uint32_t argument_bytes;
  bool even;

  void operator()(Team& team, const void* arguments) const;
};

struct Copy {
  std::byte* to;
  const std::byte* from;
  uint64_t row_bytes;
  uint64_t rows;
  uint64_t to_pitch;
  uint64_t from_pitch;

  void operator()(Team& team, const void* /*payload*/) const;
};

struct Fill {
  std::byte* to;
  uint64_t pattern_bytes;
  uint64_t count;

  void operator()(Team& team, const void* pattern) const;
};

} // namespace candor::adapter::cpu
