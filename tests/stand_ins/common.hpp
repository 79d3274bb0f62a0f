// What the stand-in drivers share. Each reads these variables:
//
//   STAND_IN_MODEL=name         the real device and driver to behave as; each stand-in lists its own
//   STAND_IN_FAIL=call=number   the first call of that function returns that error
//   STAND_IN_IF=NAME, or !NAME  but only while that variable is set, or is not
//   STAND_IN_ABORT=call         that function aborts the process, as some drivers do at a kernel's bad access
//   STAND_IN_CALLS=file         gets the name of each function at its first call
//   STAND_IN_DEVICES=number     of GPUs, where the stand-in can have several
//   STAND_IN_KERNEL_THREADS=n   the largest block of any CUDA kernel
//   STAND_IN_BOUNDED_REGISTERS=n, STAND_IN_UNBOUNDED_REGISTERS=n   what CUDA's linker uses with and without `.reqntid`
//   STAND_IN_SPILLED_BYTES=n    what that linker spills under `.maxnreg`
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <map>
#include <mutex>
#include <optional>
#include <string>

namespace stand_in {

struct Calls {
  std::recursive_mutex mutex;
  std::map<std::string, int> failures; ///< the next call of that function returns this
  std::map<std::string, int> calls;
};

/// Each stand-in defines this for itself.
Calls& calls();

inline std::string text_from(const char* variable, const char* otherwise = "") {
  const char* text = std::getenv(variable);
  return text ? text : otherwise;
}

inline int number_from(const char* variable, int otherwise) {
  return text_from(variable).empty() ? otherwise : std::stoi(text_from(variable));
}

inline bool is_to_fail() {
  const std::string name = text_from("STAND_IN_IF");
  return name.empty() || (name[0] == '!' ? !std::getenv(&name[1]) : std::getenv(name.c_str()) != nullptr);
}

/// Counts a call, and returns the error that it is to give, or 0.
inline int injected(const std::string& name) {
  Calls& all = calls();
  const std::lock_guard lock(all.mutex);
  if (all.calls[name]++ == 0) {
    if (const std::string file = text_from("STAND_IN_CALLS"); !file.empty())
      std::ofstream(file, std::ios::app) << name << '\n';
    if (text_from("STAND_IN_ABORT") == name) std::abort();
    if (const std::string order = text_from("STAND_IN_FAIL"); order.starts_with(name + "=") && is_to_fail())
      return std::stoi(order.substr(name.size() + 1));
  }
  const auto failure = all.failures.extract(name);
  return failure ? failure.mapped() : 0;
}

/// A rule of the vendor's API that the caller has to keep.
inline void require(bool kept, const char* rule) {
  if (kept) return;
  std::fprintf(stderr, "the stand-in driver was misused: %s\n", rule);
  std::abort();
}

/// The entry of `models` that $STAND_IN_MODEL names, or else the first.
template <class Model, size_t Count> const Model& chosen_from(const Model (&models)[Count]) {
  const Model* found = std::ranges::find(models, text_from("STAND_IN_MODEL", models[0].name), &Model::name);
  require(found != std::end(models), "STAND_IN_MODEL names one of its devices");
  return *found;
}

/// Counts a call in which the real driver would make its caller wait for a kernel.
inline void note_blocking() { ++calls().calls["blocked"]; }

template <class Handle> Handle new_handle() {
  static uintptr_t last = 0;
  return reinterpret_cast<Handle>(last += 8);
}

/// In the order of `candor_usm_kind`.
enum class Kind { host, device, shared };

struct Allocation {
  char* start;
  size_t bytes;
  Kind kind;
  int device = 0;
};

using Allocations = std::map<const void*, Allocation>;

/// Empty for ordinary host memory.
inline std::optional<Allocation> find(const Allocations& all, const void* address) {
  const auto after = all.upper_bound(address);
  if (after == all.begin()) return std::nullopt;
  const Allocation& found = std::prev(after)->second;
  return address < found.start + found.bytes ? std::optional(found) : std::nullopt;
}

/// The memory of a GPU that runs no kernels: 4 GiB of the host's.
class Memory {
public:
  static constexpr size_t capacity = size_t{1} << 32;

  /// Null if that is too much.
  void* allocate(size_t bytes, Kind kind, int device = 0, size_t alignment = 256) {
    void* address =
        bytes > capacity ? nullptr : std::aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment);
    if (address) live[address] = {static_cast<char*>(address), bytes, kind, device};
    return address;
  }

  void free(void* address) {
    require(live.erase(address) == 1, "only a live allocation is freed");
    std::free(address);
  }

  std::optional<Allocation> find(const void* address) const { return stand_in::find(live, address); }

  Allocations live;
};

template <class Word> void set_words(void* to, Word value, size_t count) {
  require(reinterpret_cast<uintptr_t>(to) % sizeof(Word) == 0, "words are aligned");
  std::fill_n(static_cast<Word*>(to), count, value);
}

inline void copy_rows(void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height) {
  for (size_t y = 0; y < height; ++y)
    std::copy_n(static_cast<const char*>(from) + y * from_pitch, width, static_cast<char*>(to) + y * to_pitch);
}

/// Longer than any buffer that a careless adapter would give for it.
inline std::string build_log() { return "the start of the log" + std::string(5000, '.') + "the end of the log"; }

} // namespace stand_in

/// Defines a function of the driver, which runs `body` under one lock and returns 0 unless that returns.
#define STAND_IN(name, parameters, ...)                                                                                \
  extern "C" int name parameters {                                                                                     \
    const std::lock_guard lock(stand_in::calls().mutex);                                                               \
    if (const int error = stand_in::injected(#name)) return error;                                                     \
    __VA_ARGS__;                                                                                                       \
    return 0;                                                                                                          \
  }                                                                                                                    \
  static_assert(true)
