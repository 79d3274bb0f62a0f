// From Python objects to a kernel's arguments.
#pragma once

#include "arrays.hpp"
#include "kernel.hpp"

namespace candor::python {

/// One that is ready for `set_arg`. LocalAccessor, WorkGroupMemory and RawKernelArg derive from it.
struct Argument {
  detail::argument_kind kind = detail::argument_kind::raw;
  std::string bytes{}; ///< of a value
  uintptr_t address = 0;
  std::string element{};         ///< of a local accessor
  std::vector<size_t> extents{}; ///< of local memory

  void set(sycl::handler& group, int index, source_location where) const;
};

/// Refuses what does not suit its parameter, and adds the arrays to `needs`.
std::vector<Argument> convert_arguments(const Kernel& kernel, const nb::tuple& objects, const Queue& queue,
                                        Needs& needs);

void bind_arguments(nb::module_& module);

} // namespace candor::python
