#pragma once

#include "objects.hpp"

#include <candor/parameters.hpp>

#include <array>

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

  KernelSignature signature;
  IndexSpace latest_space; ///< a launch in the same one needs no lowering
};

} // namespace candor::python
