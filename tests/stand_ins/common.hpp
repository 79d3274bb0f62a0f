// What the stand-in drivers share. Each reads these variables:
//
//   STAND_IN_FAIL=call=number   the first call of that function returns that error
//   STAND_IN_IF=NAME, or !NAME  but only while that variable is set, or is not
//   STAND_IN_CALLS=file         gets the name of each function at its first call
//   STAND_IN_DEVICES=number     of GPUs, where the stand-in can have several
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <map>
#include <mutex>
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

template <class Handle> Handle new_handle() {
  static uintptr_t last = 0;
  return reinterpret_cast<Handle>(last += 8);
}

/// The memory of a GPU that runs no kernels: 4 GiB of the host's.
class Memory {
public:
  static constexpr size_t capacity = size_t{1} << 32;

  /// Null if that is too much.
  void* allocate(size_t bytes) {
    void* address = bytes > capacity ? nullptr : std::aligned_alloc(256, (bytes + 255) / 256 * 256);
    if (address) sizes_[address] = bytes;
    return address;
  }

  void free(void* address) {
    require(sizes_.erase(address) == 1, "only a live allocation is freed");
    std::free(address);
  }

  size_t size_of(void* start) const { return sizes_.at(start); }

private:
  std::map<void*, size_t> sizes_;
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
