// Describes the memory of a Python object: Candor's USM, a buffer, or another library's array.
#pragma once

#include "memory.hpp"

#include <optional>

namespace candor::python {

/// The libraries that run GPU work. CuPy and PyTorch tell their current stream; any other is taken to use the default.
enum Library : unsigned { cupy = 1, torch = 2, other_library = 4 };

struct Array {
  /// Where the memory is. The values are DLPack's device types.
  enum Place : int { host = 1, cuda = 2, cuda_host = 3, rocm = 10, rocm_host = 11, cuda_managed = 13, usm = 14 };

  /// How the elements lie in memory. The values are those of `_arrays.Order`.
  enum class Order { c, fortran, scattered };

  uintptr_t address = 0;
  size_t bytes = 0;
  std::string element{}; ///< as in `KernelParameter`; `P8` for an address; empty for plain bytes
  bool writable = true;
  Order order = Order::c;
  bool is_scalar = false; ///< a value of ctypes or NumPy
  int place = host;
  int device = 0;
  const Memory* own_memory = nullptr; ///< set if this is Candor's own USM
  nb::object owner{};                 ///< keeps the memory alive and in place
  unsigned libraries = 0;             ///< the set of `Library` that may have work on it
  bool is_tensor = false;             ///< `owner` is a tensor of PyTorch

  /// Says where the memory is for a message, as in "on cuda:0".
  std::string describe_location() const;

  /// Whether the queue's kernels can use this memory.
  bool is_accessible_from(const Queue& queue) const;

  /// Records in `needs` that a command uses this memory, and moves `owner` there.
  void add_to(Needs& needs, const Queue& queue, bool may_write);
};

inline constexpr const char* fix_for_fortran_order = "pass a copy in C order, such as numpy.ascontiguousarray(a); or "
                                                     "pass a.T, the same memory, if column-major is meant";

/// Returns nothing for an object that has no memory to offer.
std::optional<Array> read_array(nb::handle object);

/// Names an element for a message, as in "float32" for "f4".
std::string element_name(std::string_view element);

} // namespace candor::python
