// A stand-in for Level Zero's loader with one GPU. It runs everything, SPIR-V included, on the first OpenCL device,
// through Candor's adapter. $STAND_IN_MINOR is its API version after "1.", by default 9; $STAND_IN_NO_FP64 takes
// `double` away.
#pragma once

#include "adapter/level_zero/api.hpp"
#include "adapter/table.h"
#include "stand_ins/common.hpp"

#include <chrono>
#include <functional>
#include <vector>

struct _ze_kernel_handle_t {
  candor_kernel native;
  candor_kernel_info info;
  std::vector<candor_parameter> parameters;
  std::vector<std::string> values;
  uint32_t local[3];
  bool reaches_all_usm;
};

namespace stand_in {

using namespace candor::adapter::level_zero;

struct Engine {
  const candor_adapter& table;
  candor_session session;
};

const Engine& engine();

inline void check(candor_status status) {
  require(!status, status ? status->call ? status->call : status->detail : "");
}

inline int minor_version() { return number_from("STAND_IN_MINOR", 9); }

// The device's clock, which wraps every few minutes.
inline constexpr uint64_t nanoseconds_per_tick = 83;
inline constexpr uint32_t tick_bits = 32;
inline uint64_t ticks_at(uint64_t nanoseconds) {
  return nanoseconds / nanoseconds_per_tick % (uint64_t{1} << tick_bits);
}

/// The caller has to have set the structure's type.
template <class Structure> void check_type(const Structure* given) {
  require(given->structure == Structure().structure && !given->next, "a structure says which it is");
}

template <class Structure> void answer(Structure* to, const Structure& value) {
  check_type(to);
  *to = value;
}

} // namespace stand_in
