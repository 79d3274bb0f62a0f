#pragma once

#include "objects.hpp"

#include <candor/parameters.hpp>

#include <array>
#include <deque>

namespace candor::python {

struct IndexSpace {
  size_t dimensions = 0;
  bool has_groups = false;
  std::array<size_t, 3> global{};
  std::array<size_t, 3> local{};

  bool operator==(const IndexSpace&) const = default;
};

struct Kernel : Object<sycl::kernel> {
  explicit Kernel(const sycl::kernel& kernel) : Object(kernel), signature(signature_of(kernel)) {}

  /// A CuPy array never changes its memory or its type, so a parameter's latest one is cached with its checks done.
  struct KnownArray {
    nb::object weak_reference;
    int ordinal = -1;
    uintptr_t address = 0;
    size_t bytes = 0;
  };

  KernelSignature signature;
  std::deque<KnownArray> known_arrays; ///< one for each parameter
  IndexSpace latest_space;             ///< that of the latest launch; another launch in it needs no lowering
};

} // namespace candor::python
