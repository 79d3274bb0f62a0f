// The process that the runtime lives in: its files, its clock and `fork`.
#pragma once

#include <atomic>
#include <cstdint>
#include <string>

namespace candor::runtime {

/// Returns the folder that holds the adapters and candor-lower.
const std::string& private_folder();

/// Returns the time of the monotonic clock, which profiling and the trace use.
uint64_t now_in_nanoseconds();

/// Set in the child of a `fork` whose parent has used a device (see shutdown.hpp). Such a child has none of the
/// parent's threads, and must not call a driver.
inline std::atomic<bool> process_is_forked = false;

/// Set in such a child if it may still use the built-in CPU (see `prepare_fork` in <candor/bindings.hpp>).
inline std::atomic<bool> cpu_has_survived_fork = false;

inline bool is_forked() { return process_is_forked.load(std::memory_order_relaxed); }

} // namespace candor::runtime
