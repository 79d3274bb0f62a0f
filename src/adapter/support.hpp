// What adapters written in C++ share: they throw inside, and each entry of the table turns that into a status.
#pragma once

#include "adapter/table.h"

#include <chrono>
#include <cstdlib>
#include <cstring>
#include <new>
#include <string>

namespace candor::adapter {

struct Error {
  candor_error_kind kind = CANDOR_ERROR_OTHER;
  std::string detail;
  int64_t number = 0;
  const char* name = nullptr;
  const char* call = nullptr;
};

/// The status for the exception that is being handled.
inline candor_status current_status() noexcept {
  static constexpr candor_error no_memory{CANDOR_ERROR_OUT_OF_MEMORY, 0, nullptr, nullptr, "the host is out of memory"};
  // Not an object with a destructor: the runtime also calls adapters while a thread or the process ends.
  thread_local candor_error status;
  thread_local char* detail = nullptr;
  const auto keep = [](const Error& error) -> candor_status {
    std::free(detail);
    detail = strdup(error.detail.c_str());
    status = {error.kind, error.number, error.name, error.call, detail ? detail : ""};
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
#define CANDOR_DEFINE_ADAPTER(space)                                                                                   \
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
                                          entry<event_release>};                                                       \
    return &table;                                                                                                     \
  }

/// For backends whose buffer handles are addresses.
inline uintptr_t address_of(candor_place place) { return reinterpret_cast<uintptr_t>(place.memory) + place.offset; }

inline uint64_t monotonic_nanoseconds() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

} // namespace candor::adapter
