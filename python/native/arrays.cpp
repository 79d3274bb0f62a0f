#include "arrays.hpp"

#include "gpu_libraries.hpp"
#include "hip_runtimes.hpp"

#include <candor/backends.hpp>
#include <nanobind/stl/string.h>

#include <unordered_map>

namespace candor::python {
namespace {

using sycl::usm::alloc;

/// The values are those of `_arrays.Family`.
enum class Family { buffer, numpy, cupy, torch, protocol };

Family family_of(nb::handle object) {
  constexpr size_t max_cached = 256;
  static auto* const cached = new std::unordered_map<PyObject*, Family>;
  const nb::handle type = object.type();
  if (const auto found = cached->find(type.ptr()); found != cached->end()) return found->second;
  const auto family = static_cast<Family>(nb::cast<int>(callbacks().family_of(type)));
  if (cached->size() < max_cached) cached->emplace(type.inc_ref().ptr(), family);
  return family;
}

/// Translates a buffer's format, in the letters of the `struct` module, to an element such as "f4".
std::string element_of(const Py_buffer& view) {
  std::string_view letters = view.format ? view.format : "B";
  if (letters.starts_with('>') && view.itemsize > 1) return "big-endian numbers";
  letters.remove_prefix(std::min(letters.find_first_not_of("@=<>!0123456789"), letters.size()));
  constexpr std::pair<std::string_view, char> kinds[] = {{"efdg", 'f'}, {"bhilqn", 'i'}, {"BHILQN", 'u'}, {"?", 'b'},
                                                         {"Z", 'c'},    {"cs", 'S'},     {"P&z", 'P'},    {"O", 'O'}};
  char kind = 'V';
  for (const auto& [members, letter] : kinds)
    if (contains(members, letters.substr(0, 1))) kind = letter;
  return kind + std::to_string(view.itemsize);
}

std::optional<Array> read_buffer(nb::handle object, bool is_numpy) {
  Py_buffer view;
  if (PyObject_GetBuffer(object.ptr(), &view, PyBUF_RECORDS_RO) != 0) {
    PyErr_Clear();
    return std::nullopt;
  }
  Array array{.address = reinterpret_cast<uintptr_t>(view.buf),
              .bytes = static_cast<size_t>(view.len),
              .element = element_of(view),
              .writable = view.readonly == 0,
              .order = PyBuffer_IsContiguous(&view, 'C')   ? Array::Order::c
                       : PyBuffer_IsContiguous(&view, 'F') ? Array::Order::fortran
                                                           : Array::Order::scattered,
              .is_scalar = !is_numpy && view.ndim == 0};
  PyBuffer_Release(&view);
  if (is_numpy || array.is_scalar) {
    array.owner = nb::borrow(object);
    return array;
  }
  if (array.element == "u1") array.element.clear();
  array.owner = nb::steal(PyMemoryView_FromObject(object.ptr())); // without a view, a bytearray could be resized
  if (!array.owner.is_valid()) throw nb::python_error();
  return array;
}

Array of_memory(const Memory& memory, nb::handle owner) {
  return {.address = memory.address,
          .bytes = memory.bytes,
          .place = Array::usm,
          .own_memory = &memory,
          .owner = nb::borrow(owner)};
}

/// Converts an `_array_protocols.Reading`, whose fields are read by position.
Array of_reading(const nb::tuple& fields) {
  Array array{
      .address = nb::cast<uintptr_t>(fields[0]),
      .bytes = nb::cast<size_t>(fields[1]),
      .element = nb::cast<std::string>(fields[2]),
      .writable = nb::cast<bool>(fields[3]),
      .order = static_cast<Array::Order>(nb::cast<int>(fields[4])),
      .place = nb::cast<int>(fields[5]),
      .device = nb::cast<int>(fields[6]),
      .owner = fields[7],
  };
  array.libraries = array.place == Array::cuda || array.place == Array::cuda_managed || array.place == Array::rocm
                        ? unsigned{other_library}
                        : 0;
  if (nb::isinstance<Memory>(array.owner)) array.own_memory = nb::inst_ptr<Memory>(array.owner);
  return array;
}

} // namespace

std::optional<Array> read_array(nb::handle object) {
  static const nb::handle memory_type = nb::type<Memory>();
  if (PyObject_TypeCheck(object.ptr(), reinterpret_cast<PyTypeObject*>(memory_type.ptr())))
    return of_memory(nb::cast<const Memory&>(object), object);
  const Family family = family_of(object);
  if (family == Family::cupy) return read_cupy(object);
  if (family == Family::torch) return read_torch(object);
  if (family != Family::protocol)
    if (std::optional<Array> array = read_buffer(object, family == Family::numpy)) return array;
  const nb::object reading = callbacks().read_by_protocol(object);
  return reading.is_none() ? std::nullopt : std::optional(of_reading(nb::borrow<nb::tuple>(reading)));
}

std::string Array::describe_location() const {
  if (own_memory) return "on " + device_id(own_memory->device);
  if (place == host || place == cuda_host || place == rocm_host) return "in host memory";
  if (place == cuda || place == cuda_managed) return format("on cuda:{}", device);
  return place == rocm ? format("on hip:{}", device) : format("on DLPack's device ({}, {})", place, device);
}

bool Array::is_accessible_from(const Queue& queue) const {
  const sycl::device& target = queue.device;
  const auto works_in_host_memory = [&] {
    return queue.backend == sycl::backend::cpu || (target.is_cpu() && target.has(sycl::aspect::usm_system_allocations));
  };
  if (own_memory)
    return own_memory->device == target ||
           (own_memory->kind != alloc::device &&
            (works_in_host_memory() || own_memory->device.get_platform() == target.get_platform()));
  switch (place) {
  case cuda: return queue.backend == sycl::backend::cuda && queue.ordinal == device;
  case rocm: return queue.backend == sycl::backend::hip && queue.ordinal == device;
  case cuda_managed: return queue.backend == sycl::backend::cuda;
  case cuda_host: return queue.backend == sycl::backend::cuda || works_in_host_memory();
  case rocm_host: return queue.backend == sycl::backend::hip || works_in_host_memory();
  case host:
  case usm:
    return (place == host && works_in_host_memory()) ||
           sycl::get_pointer_type(reinterpret_cast<void*>(address), queue.value.get_context()) != alloc::unknown;
  default: return false;
  }
}

void Array::add_to(Needs& needs, const Queue& queue, bool may_write) {
  if (queue.ordinal >= 0) {
    const unsigned users = own_memory && own_memory->is_exported() ? loaded_libraries() : libraries;
    if (queue.backend == sycl::backend::hip && (users != 0 || place == rocm_host)) require_one_hip_runtime();
    add_streams(users, queue.ordinal, needs);
  }
  if (is_tensor && may_write) needs.written_tensors.push_back(owner);
  needs.must_finish |= is_tensor && place == host;
  needs.memories.push_back({std::move(owner), address, bytes});
}

std::string element_name(std::string_view element) {
  if (element.size() < 2 || !std::isdigit(element[1])) return std::string(element);
  const int bytes = std::stoi(std::string(element.substr(1)));
  switch (element[0]) {
  case 'b': return "bool";
  case 'i': return format("int{}", 8 * bytes);
  case 'u': return format("uint{}", 8 * bytes);
  case 'f': return format("float{}", 8 * bytes);
  case 'E': return "bfloat16";
  case 'c': return format("complex{}", 8 * bytes);
  case 'S': return "char";
  case 'P': return "address";
  case 'O': return "Python objects";
  default: return format("{}-byte records", bytes);
  }
}

} // namespace candor::python
