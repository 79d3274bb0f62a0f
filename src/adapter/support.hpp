// Helpers for adapters that are written in C++. Their functions throw, and each entry of the table turns the exception
// into a status.
#pragma once

#include "adapter/float_environment.hpp"
#include "adapter/table.h"

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <fstream>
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

/// This names an error number that a newer driver has added.
inline constexpr const char* unnamed_error = "an error that has no known name";

/// Turns an error into a build failure, and appends the driver's whole log.
inline Error build_error(Error error, const char* log) {
  if (error.kind == CANDOR_ERROR_OTHER) error.kind = CANDOR_ERROR_BUILD;
  error.detail += std::string("\n") + log;
  return error;
}

/// Returns a copy of `text` that lives until this thread calls the function again, or ends. Without memory, it returns
/// an empty string.
inline const char* copy_for_thread(const std::string& text) noexcept {
  // A thread_local string would not do, since the runtime also calls adapters while a thread or the process ends.
  static pthread_key_t key;
  static const bool has_key = pthread_key_create(&key, std::free) == 0;
  if (!has_key) return "";
  void* const earlier = pthread_getspecific(key);
  char* const copy = strdup(text.c_str());
  const bool is_kept = copy && pthread_setspecific(key, copy) == 0;
  std::free(is_kept ? earlier : copy);
  return is_kept ? copy : "";
}

/// Converts the exception that is being handled to a status.
inline candor_status current_status() noexcept {
  static constexpr candor_error no_memory{CANDOR_ERROR_OUT_OF_MEMORY, 0, nullptr, nullptr, "the host is out of memory"};
  thread_local candor_error status;
  const auto as_status = [](const Error& error) -> candor_status {
    status = {error.kind, error.number, error.name, error.call, copy_for_thread(error.detail)};
    return &status;
  };
  try {
    try {
      throw;
    } catch (const Error& error) {
      return as_status(error);
    } catch (const std::bad_alloc&) {
      throw;
    } catch (const std::exception& error) {
      return as_status({.detail = error.what()});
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

/// Wraps a function that throws as an entry of the table.
template <auto Function> constexpr auto entry = &Entry<Function>::call;

/// Defines the table of an adapter, from functions that have the names of its entries.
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

/// The capabilities of the CPU and of NVIDIA's and AMD's GPUs, where lowering chooses the instructions itself.
inline constexpr candor_capabilities full_capabilities{ieee_754, ieee_754 | CANDOR_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT,
                                                       ieee_754, all_atomic_traits, all_atomic_traits};

/// Returns a copy of `text` that is never freed. Equal strings share one copy.
inline const char* intern(std::string text) {
  static std::mutex mutex;
  static auto* const kept = new std::set<std::string>;
  const std::lock_guard lock(mutex);
  return kept->insert(std::move(text)).first->c_str();
}

inline const char* pci_address_of(uint32_t domain, uint32_t bus, uint32_t device) {
  char text[32];
  std::snprintf(text, sizeof text, "%04x:%02x:%02x", domain, bus, device);
  return intern(text);
}

/// Returns the device id that Linux has read from the PCI bus, or 0 if this process cannot see the bus.
inline uint32_t pci_device_id_of(const std::string& address) {
  uint32_t id = 0;
  std::ifstream("/sys/bus/pci/devices/" + address + ".0/device") >> std::hex >> id;
  return id;
}

template <class Handle> candor_native as_native(Handle handle) { return reinterpret_cast<candor_native>(handle); }

/// OpenCL and Level Zero keep a launch's parameters in the kernel, so one thread at a time may launch it.
inline std::mutex& mutex_of(candor_kernel kernel) {
  static std::mutex mutexes[61];
  return mutexes[as_native(kernel) % std::size(mutexes)];
}

/// Calls `set(index, parameter)` for each parameter of a launch. If that throws, the error names the parameter.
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

/// Returns the address of a place, on a backend whose buffer handles are addresses.
inline uintptr_t address_of(candor_place place) { return reinterpret_cast<uintptr_t>(place.memory) + place.offset; }

inline void memory_as_address(candor_place place, uint64_t, candor_native* native) { *native = address_of(place); }

inline void* pointer_to(candor_place place) { return reinterpret_cast<void*>(address_of(place)); }

inline candor_place operator+(candor_place place, uint64_t bytes) { return {place.memory, place.offset + bytes}; }

/// Calls `copy_row(to, from, bytes)` for each row, for a driver that has no two-dimensional copy.
template <class CopyRow> void copy_by_rows(const candor_copy& copy, const CopyRow& copy_row) {
  for (uint64_t row = 0; row < copy.rows; ++row)
    copy_row(copy.to + row * copy.to_pitch, copy.from + row * copy.from_pitch, copy.row_bytes);
}

inline uint64_t monotonic_nanoseconds() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

} // namespace candor::adapter
