#pragma once

#include "sequence.hpp"

namespace candor::python {

/// A USM allocation, or a view into one.
class Memory {
public:
  /// Allocates. The destructor frees the memory.
  Memory(const Queue& queue, sycl::usm::alloc kind, size_t bytes, size_t alignment);
  /// Makes a view. The Python class keeps the allocation's owner alive.
  Memory(const Queue& queue, uintptr_t address, size_t bytes);
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory();

  /// Whether a GPU library has been given some of its allocation, and may have work on it.
  bool is_exported() const;

  uintptr_t address = 0;
  size_t bytes;
  sycl::usm::alloc kind;
  sycl::context context;
  sycl::device device;

private:
  bool is_owner_;
};

void bind_memory(nb::module_& module);

} // namespace candor::python
