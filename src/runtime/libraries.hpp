// Outlasting the shared libraries that use the runtime, which a program may unload at any time.
#pragma once

#include <candor/source_location.hpp>

#include <string>

namespace candor::runtime {

/// The same line, with a file's name that lasts as long as the process. Without memory for that, an unknown line.
source_location lasting(source_location where) noexcept;

/// A shared library or the program, as it is mapped.
class Library {
public:
  /// The one that holds an address; for one on the heap, one that holds nothing.
  explicit Library(const void* address);

  bool holds(const void* address) const { return address >= begin_ && address < end_; }

  /// Where its file can be opened; empty if it is none.
  std::string path() const;

  /// Makes `where` last, if it points into the library.
  void move_out(source_location& where) const {
    if (holds(where.file)) where = lasting(where);
  }

  /// For one whose code a host task will run. No `dlclose` could wait for that: it holds the loader's lock, which the
  /// task or the work before it may need.
  void keep_loaded() const;

private:
  const void* begin_ = nullptr;
  const void* end_ = nullptr;
  const char* name_ = nullptr; ///< empty for the program
};

} // namespace candor::runtime
