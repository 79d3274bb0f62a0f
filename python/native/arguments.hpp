// From Python objects to a kernel's arguments.
#pragma once

#include "arrays.hpp"
#include "kernel.hpp"

namespace candor::python {

/// What LocalAccessor, WorkGroupMemory and RawKernelArg derive from.
struct Prepared {
  detail::argument_kind kind = detail::argument_kind::raw;
  std::string bytes{};           ///< of a value
  std::string element{};         ///< of a local accessor
  std::vector<size_t> extents{}; ///< of local memory
};

/// One that is ready for `set_arg`. It may point into its Python object.
struct Argument {
  const Prepared* prepared = nullptr;
  const void* address = nullptr; ///< a pointer's value, or where a value of `size` bytes lies
  size_t size = 0;               ///< 0 for a pointer
  std::optional<size_t> array_bytes{};
  std::array<char, 16> number{}; ///< the value, if it has no address

  void set(sycl::handler& group, int index, source_location where) const;
};

/// Refuses what does not suit its parameter, and adds the arrays to `needs`.
std::vector<Argument> convert_arguments(Kernel& kernel, const nb::tuple& objects, const Queue& queue, Needs& needs);

void bind_arguments(nb::module_& module);

} // namespace candor::python
