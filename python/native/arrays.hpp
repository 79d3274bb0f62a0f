// The memory of any Python object that has some: ours, a buffer, or another library's array.
#pragma once

#include "memory.hpp"

#include <optional>

namespace candor::python {

/// Each orders its GPU work by a current stream. Of any other, only the default stream is known.
enum Library : unsigned { cupy = 1, torch = 2, other_library = 4 };

struct Array {
  /// DLPack's numbers.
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
  const Memory* ours = nullptr;
  nb::object owner{};     ///< keeps the memory where it is
  unsigned libraries = 0; ///< that may have work on it; a set of `Library`
  bool is_tensor = false; ///< `owner` is a tensor of PyTorch

  /// "on cuda:0"
  std::string whereabouts() const;

  /// Whether kernels of that queue can use it.
  bool is_reached_by(const Queue& queue) const;

  /// Records that a command of that queue uses it.
  void add_to(Needs& needs, const Queue& queue, bool may_write);
};

inline constexpr const char* fix_for_fortran_order = "pass a copy in C order, such as numpy.ascontiguousarray(a); or "
                                                     "pass a.T, the same memory, if column-major is meant";

std::optional<Array> read_array(nb::handle object);

/// "float32" for "f4".
std::string element_name(std::string_view element);

} // namespace candor::python
