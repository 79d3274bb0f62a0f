// A stand-in for Level Zero's loader with one GPU. It runs everything, SPIR-V included, on the first OpenCL device,
// through Candor's adapter. The models follow Intel's compute-runtime. $STAND_IN_NO_FP64 takes `double` away, and
// $STAND_IN_NO_SHARED shared USM. Each kernel puts the device's clock forward by $STAND_IN_KERNEL_SECONDS.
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

struct Model {
  const char* name;
  uint32_t api_minor; ///< after "1."
  uint32_t build;     ///< of the driver
  uint64_t ticks_per_second;
  bool has_host_atomics;
  bool stages_copies;

  bool has_in_order_lists() const { return build >= 32149; }
};

/// A Data Center Max with release 25.18 of the driver, an Arc B with 25.40, and an Arc A with 22.43.
inline const Model& model() {
  static constexpr Model models[] = {{"data-center-max", 6, 33578, 12'500'000, false, false},
                                     {"arc-b", 13, 35563, 19'200'000, true, true},
                                     {"arc-a", 3, 24558, 19'200'000, false, false}};
  static const Model& chosen = chosen_from(models);
  return chosen;
}

Allocations& allocations();

// The device's clock, which wraps every few minutes.
inline constexpr uint32_t tick_bits = 32;
inline uint64_t seconds_ahead = 0;
inline uint64_t ticks_at(uint64_t nanoseconds, uint64_t seconds_more) {
  const uint64_t ticks = nanoseconds / 10'000 * (model().ticks_per_second / 100'000);
  return (ticks + seconds_more * model().ticks_per_second) % (uint64_t{1} << tick_bits);
}

// host_atomics.cpp, for $STAND_IN_WATCH_ATOMICS on a model without atomics on host memory.

bool watches_atomics();
/// Host USM, which is never freed.
void* allocate_watched(size_t bytes);
/// From now on, the process aborts if the first write to a page of that memory is atomic.
void watch_for_atomics();

/// The caller has to have set the structure's type.
template <class Structure> void check_type(const Structure* given) {
  require(given->structure == Structure().structure && !given->next, "a structure says which it is");
}

template <class Structure> void answer(Structure* to, const Structure& value) {
  check_type(to);
  *to = value;
}

} // namespace stand_in
