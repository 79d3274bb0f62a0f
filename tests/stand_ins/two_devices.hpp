// Makes the CPU adapter of this process a stand-in for two devices that have memory of their own and several streams,
// like GPUs, and that still run kernels. Each of its entries can be made to fail.
#pragma once

#include <atomic>

namespace stand_in {

/// Before the first use of SYCL.
void become_two_devices();

/// Fails one event of a series: a call of the adapter, or an allocation.
class Fuse {
public:
  void arm(long spared) { left_ = spared + 1; }
  bool blows() { return left_ > 0 && left_.fetch_sub(1) == 1; }

  /// Returns whether it has blown.
  bool disarm() { return left_.exchange(0) <= 0; }

private:
  std::atomic<long> left_ = 0;
};

inline Fuse adapter_fuse;
inline std::atomic<const char*> only_entry = nullptr; ///< if set, calls of other entries pass the fuse by
inline std::atomic<const char*> failed_entry = "";

/// Allocations and events that the adapter has handed out and not got back.
inline std::atomic<long> live_objects = 0;

} // namespace stand_in
