#pragma once

#include "sequence.hpp"

namespace candor::python {

/// Some bytes of USM. The Python class keeps the owner of those that are only a view.
class Memory {
public:
  Memory(const Queue& queue, sycl::usm::alloc kind, size_t bytes, size_t alignment);
  Memory(const Queue& queue, uintptr_t address, size_t bytes);
  Memory(const Memory&) = delete;
  Memory& operator=(const Memory&) = delete;
  ~Memory();

  /// Whether a GPU library has been given some of its allocation, and may have work on it.
  bool is_lent() const;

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
