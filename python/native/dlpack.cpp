#include "dlpack.hpp"

#include <nanobind/ndarray.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace candor::python {
namespace {

/// The letters of elements, by DLPack's type code.
constexpr std::string_view kinds_by_code = "iufVEcb";

/// The start of DLPack's `DLManagedTensorVersioned`. nanobind neither tells its flags nor lets them be set.
struct VersionedHeader {
  static constexpr uint64_t read_only = 1;
  static constexpr uint64_t is_copied = 2;

  uint32_t major_version;
  uint32_t minor_version;
  void* manager;
  void (*deleter)(VersionedHeader*);
  uint64_t flags;
};

/// Returns null for a capsule of the protocol before version 1, which has no flags.
VersionedHeader* header_of(nb::handle capsule) {
  constexpr const char* name = "dltensor_versioned";
  return PyCapsule_IsValid(capsule.ptr(), name)
             ? static_cast<VersionedHeader*>(PyCapsule_GetPointer(capsule.ptr(), name))
             : nullptr;
}

nb::tuple read_capsule(nb::handle capsule) {
  const VersionedHeader* header = header_of(capsule);
  if (header && header->major_version != 1)
    refuse(Report(Code::bad_argument, "it has DLPack {}, and version 1 was asked for", header->major_version)
               .fix("convert it to a NumPy, PyTorch or CuPy array first"));
  // A copy counts as read-only, since what a kernel wrote to it would be lost.
  const bool writable = !header || (header->flags & (VersionedHeader::read_only | VersionedHeader::is_copied)) == 0;
  nb::ndarray<nb::ro> tensor;
  if (!nb::try_cast(capsule, tensor))
    refuse(Report(Code::bad_argument, "its __dlpack__ gives {}, and no unused DLPack capsule", class_of(capsule))
               .fix("let __dlpack__ return a new capsule for each call"));

  const nb::dlpack::dtype type = tensor.dtype();
  const std::vector shape(tensor.shape_ptr(), tensor.shape_ptr() + tensor.ndim());
  const std::vector strides(tensor.stride_ptr(), tensor.stride_ptr() + tensor.ndim());
  const char kind = type.code < kinds_by_code.size() && type.lanes == 1 ? kinds_by_code[type.code] : 'V';
  return nb::make_tuple(reinterpret_cast<uintptr_t>(tensor.data()), tensor.nbytes(),
                        kind + std::to_string(tensor.itemsize()), writable, shape, strides,
                        nb::capsule(new nb::ndarray<nb::ro>(tensor),
                                    [](void* kept) noexcept { delete static_cast<nb::ndarray<nb::ro>*>(kept); }));
}

/// Returns an object whose `__dlpack__` exports this memory. `strides` count elements.
nb::ndarray<nb::array_api> tensor_at(uintptr_t address, const std::string& element, const std::vector<size_t>& shape,
                                     const std::vector<int64_t>& strides, nb::handle owner, int device_type,
                                     int device_id) {
  const nb::dlpack::dtype type{static_cast<uint8_t>(kinds_by_code.find(element[0])),
                               static_cast<uint8_t>(8 * std::stoi(element.substr(1))), 1};
  return {reinterpret_cast<void*>(address),
          shape.size(),
          shape.data(),
          owner,
          strides.data(),
          type,
          device_type,
          device_id};
}

void mark_as_copy(nb::handle capsule) {
  if (VersionedHeader* header = header_of(capsule)) header->flags |= VersionedHeader::is_copied;
}

} // namespace

void bind_dlpack(nb::module_& module) {
  module.def("read_capsule", read_capsule, nb::arg().none());
  module.def("tensor_at", tensor_at);
  module.def("mark_as_copy", mark_as_copy);
}

} // namespace candor::python
