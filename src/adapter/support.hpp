// What adapters written in C++ share: they throw inside, and each entry of the table turns that into a status.
#pragma once

#include "adapter/float_environment.hpp"
#include "adapter/table.h"

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <new>
#include <pthread.h>
#include <set>
#include <string>

namespace candor::adapter {

struct Error {
  candor_error_kind kind = CANDOR_ERROR_OTHER;
  std::string detail;
  int64_t number = 0;
  const char* name = nullptr;
  const char* call = nullptr;
};

/// For a number that a newer driver has added.
inline constexpr const char* unnamed_error = "an error that has no known name";

/// A failed build, with the driver's whole log.
inline Error build_error(Error error, const char* log) {
  if (error.kind == CANDOR_ERROR_OTHER) error.kind = CANDOR_ERROR_BUILD;
  error.detail += std::string("\n") + log;
  return error;
}

/// A copy of `text` that lasts until the thread's next call or its end; empty where there is no memory for one.
inline const char* keep_for_thread(const std::string& text) noexcept {
  // Not a thread_local string: the runtime also calls adapters while a thread or the process ends.
  static pthread_key_t key;
  static const bool has_key = pthread_key_create(&key, std::free) == 0;
  if (!has_key) return "";
  void* const earlier = pthread_getspecific(key);
  char* const copy = strdup(text.c_str());
  const bool is_kept = copy && pthread_setspecific(key, copy) == 0;
  std::free(is_kept ? earlier : copy);
  return is_kept ? copy : "";
}

/// The status for the exception that is being handled.
inline candor_status current_status() noexcept {
  static constexpr candor_error no_memory{CANDOR_ERROR_OUT_OF_MEMORY, 0, nullptr, nullptr, "the host is out of memory"};
  thread_local candor_error status;
  const auto keep = [](const Error& error) -> candor_status {
    status = {error.kind, error.number, error.name, error.call, keep_for_thread(error.detail)};
    return &status;
  };
  try {
    try {
      throw;
    } catch (const Error& error) {
      return keep(error);
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::exception& error) {
      return keep({.detail = error.what()});
    }
  } catch (...) {
    return &no_memory;
  }
}

template <auto Function> struct Entry;

template <class... Parameters, void (*Function)(Parameters...)> struct Entry<Function> {
  static candor_status call(Parameters... arguments) noexcept {
#ifndef CANDOR_ADAPTER_WITHOUT_DRIVER
    // A driver may compile and run kernels on this thread, and on threads that it starts from here.
    const DefaultFloatEnvironment environment;
#endif
    try {
      Function(arguments...);
      return nullptr;
    } catch (...) {
      return current_status();
    }
  }
};

/// The table's form of a function that throws.
template <auto Function> constexpr auto entry = &Entry<Function>::call;

/// The table of an adapter that has a function for each entry, under the entry's name.
#define CANDOR_DEFINE_ADAPTER(space, ...)                                                                              \
  const candor_adapter* candor_adapter_table() {                                                                       \
    using namespace space;                                                                                             \
    using candor::adapter::entry;                                                                                      \
    static constexpr candor_adapter table{CANDOR_ADAPTER_VERSION,                                                      \
                                          sizeof(candor_adapter),                                                      \
                                          entry<start>,                                                                \
                                          entry<platform_info>,                                                        \
                                          entry<device_info>,                                                          \
                                          entry<device_open>,                                                          \
                                          entry<free_memory>,                                                          \
                                          entry<usm_allocate>,                                                         \
                                          entry<usm_free>,                                                             \
                                          entry<buffer_allocate>,                                                      \
                                          entry<buffer_free>,                                                          \
                                          entry<kernel_load>,                                                          \
                                          entry<stream_create>,                                                        \
                                          entry<stream_wait>,                                                          \
                                          entry<stream_is_idle>,                                                       \
                                          entry<launch>,                                                               \
                                          entry<copy>,                                                                 \
                                          entry<fill>,                                                                 \
                                          entry<prefetch>,                                                             \
                                          entry<await_event>,                                                          \
                                          entry<event_record>,                                                         \
                                          entry<event_wait>,                                                           \
                                          entry<event_is_done>,                                                        \
                                          entry<event_times>,                                                          \
                                          entry<event_release>,                                                        \
                                          __VA_ARGS__};                                                                \
    return &table;                                                                                                     \
  }

inline constexpr uint32_t ieee_754 = CANDOR_FP_DENORM | CANDOR_FP_INF_NAN | CANDOR_FP_ROUND_TO_NEAREST |
                                     CANDOR_FP_ROUND_TO_ZERO | CANDOR_FP_ROUND_TO_INF | CANDOR_FP_FMA;
inline constexpr uint32_t all_atomic_traits =
    CANDOR_ATOMIC_ACQ_REL | CANDOR_ATOMIC_SEQ_CST | CANDOR_ATOMIC_DEVICE_SCOPE | CANDOR_ATOMIC_SYSTEM_SCOPE;

/// Of the CPU and of NVIDIA's and AMD's GPUs, for which lowering chooses the instructions itself.
inline constexpr candor_capabilities full_capabilities{ieee_754, ieee_754 | CANDOR_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT,
                                                       ieee_754, all_atomic_traits, all_atomic_traits};

/// A copy of `text` that lasts as long as the process.
inline const char* keep(std::string text) {
  static std::mutex mutex;
  static auto* const kept = new std::set<std::string>;
  const std::lock_guard lock(mutex);
  return kept->insert(std::move(text)).first->c_str();
}

inline const char* pci_address_of(uint32_t domain, uint32_t bus, uint32_t device) {
  char text[32];
  std::snprintf(text, sizeof text, "%04x:%02x:%02x", domain, bus, device);
  return keep(text);
}

template <class Handle> candor_native as_native(Handle handle) { return reinterpret_cast<candor_native>(handle); }

/// OpenCL and Level Zero keep a launch's parameters in the kernel, so one thread at a time may launch it.
inline std::mutex& mutex_of(candor_kernel kernel) {
  static std::mutex mutexes[61];
  return mutexes[as_native(kernel) % std::size(mutexes)];
}

/// Calls `set(index, parameter)` for each of a launch's, and says in an error which one the driver refused.
template <class Set> void set_parameters(const candor_launch& launch, const Set& set) {
  for (uint32_t index = 0; index < launch.parameter_count; ++index) {
    try {
      set(index, launch.parameters[index]);
    } catch (Error& error) {
      error.detail = "the driver refuses argument " + std::to_string(index) + " of the kernel";
      if (!launch.arguments && error.kind == CANDOR_ERROR_OTHER) error.kind = CANDOR_ERROR_INVALID;
      throw;
    }
  }
}

/// For backends whose buffer handles are addresses.
inline uintptr_t address_of(candor_place place) { return reinterpret_cast<uintptr_t>(place.memory) + place.offset; }

inline void memory_as_address(candor_place place, uint64_t, candor_native* native) { *native = address_of(place); }

inline void* pointer_to(candor_place place) { return reinterpret_cast<void*>(address_of(place)); }

inline candor_place operator+(candor_place place, uint64_t bytes) { return {place.memory, place.offset + bytes}; }

/// For a driver that copies one row at a time: calls `copy_row(to, from, bytes)`.
template <class CopyRow> void copy_by_rows(const candor_copy& copy, const CopyRow& copy_row) {
  for (uint64_t row = 0; row < copy.rows; ++row)
    copy_row(copy.to + row * copy.to_pitch, copy.from + row * copy.from_pitch, copy.row_bytes);
}

inline uint64_t monotonic_nanoseconds() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

} // namespace candor::adapter
