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

  uintptr_t address = 0;
  size_t bytes = 0;
  std::string element{}; ///< as in `KernelParameter`; `P8` for an address; empty for plain bytes
  bool writable = true;
  bool contiguous = true;
  bool is_scalar = false; ///< a value of ctypes or NumPy
  int place = host;
  int device = 0;
  const Memory* ours = nullptr;
  nb::object owner{};     ///< keeps the memory where it is
  unsigned libraries = 0; ///< that may have work on it; a set of `Library`

  /// "on cuda:0"
  std::string whereabouts() const;

  /// Whether kernels of that queue can use it.
  bool is_reached_by(const Queue& queue) const;

  /// Records that a command of that queue uses it.
  void add_to(Needs& needs, const Queue& queue);
};

std::optional<Array> read_array(nb::handle object);

/// "float32" for "f4".
std::string element_name(std::string_view element);

void bind_arrays(nb::module_& module);

} // namespace candor::python
