// Copes with the shared libraries that use the runtime, which a program may unload at any time.
#pragma once

#include <candor/source_location.hpp>

#include <string>

namespace candor::runtime {

/// Returns the same location with a copy of the file name that lasts as long as the process. If there is no memory for
/// the copy, it returns an unknown location.
source_location intern(source_location where) noexcept;

/// A shared library or the executable, as it is mapped into memory.
class Library {
public:
  /// Finds the library that holds an address. For an address on the heap, the result holds nothing.
  explicit Library(const void* address);

  bool holds(const void* address) const { return address >= begin_ && address < end_; }

  /// Returns the name that the dynamic loader has for it: empty for the executable, and null if there is no library.
  const char* name() const { return name_; }

  /// Returns a path at which the library's file can be opened, or an empty string if there is no file.
  std::string path() const;

  /// Interns `where` if its file name lies in this library.
  void intern_if_inside(source_location& where) const {
    if (holds(where.file)) where = intern(where);
  }

  /// Keeps `dlclose` from unloading the library, whose code a host task will run. Waiting for the task in `dlclose` is
  /// no option: that holds the loader's lock, which the task or earlier work may need.
  void keep_loaded() const;

private:
  const void* begin_ = nullptr;
  const void* end_ = nullptr;
  const char* name_ = nullptr;
};

} // namespace candor::runtime
