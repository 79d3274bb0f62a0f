// Converts Python objects to a kernel's arguments.
#pragma once

#include "arrays.hpp"
#include "kernel.hpp"

namespace candor::python {

/// An argument whose kind the user has stated. LocalAccessor, WorkGroupMemory and RawKernelArg derive from it.
struct ExplicitArgument {
  KernelParameter::Kind kind = KernelParameter::Kind::raw;
  std::string bytes{};           ///< the value of a RawKernelArg
  std::string element{};         ///< the element of a LocalAccessor
  std::vector<size_t> extents{}; ///< the shape of a LocalAccessor, or the bytes of a WorkGroupMemory
};

/// An array of any strides, for a kernel that is also given those. The pointer is the lowest address of its elements.
struct StridedArray {
  nb::object array;
  ptrdiff_t lowest; ///< the distance in bytes from the array's first element to that address
  size_t bytes;     ///< from that address to the end of the highest element
};

/// An argument that is ready for `set_arg`. It may point into its Python object, which the caller must keep alive.
struct Argument {
  const ExplicitArgument* explicit_argument = nullptr;
  const void* address = nullptr; ///< a pointer's value, or where a value of `size` bytes lies
  size_t size = 0;               ///< 0 for a pointer
  std::optional<size_t> array_bytes{};
  std::array<char, 16> number{}; ///< the value, if it has no address
  nb::object owner{};            ///< keeps the bytes at `address` alive, if they were made for this call

  void set(sycl::handler& group, int index, source_location where) const;
};

/// Converts each object, and adds the arrays among them to `needs`. Throws if an object does not suit its parameter.
std::vector<Argument> convert_arguments(Kernel& kernel, const nb::tuple& objects, const Queue& queue, Needs& needs);

void bind_arguments(nb::module_& module);

} // namespace candor::python
