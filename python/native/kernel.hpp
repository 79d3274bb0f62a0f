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

  /// A CuPy array never changes its memory or its type, so the one that a parameter had last needs no second look.
  struct KnownArray {
    nb::object weak_reference;
    int ordinal = -1;
    uintptr_t address = 0;
    size_t bytes = 0;
  };

  KernelSignature signature;
  std::deque<KnownArray> known_arrays; ///< by parameter
  IndexSpace latest_space;             ///< a launch in the same one needs no lowering
};

} // namespace candor::python
