#include "gpu_libraries.hpp"

#include <nanobind/stl/string.h>

#include <algorithm>
#include <unordered_map>

namespace candor::python {
namespace {

/// The module of that name, or null if the program has not imported it.
nb::handle imported(nb::handle name) {
  const nb::handle module = PyDict_GetItem(PyImport_GetModuleDict(), name.ptr());
  return module.is_none() ? nb::handle() : module;
}

/// Returns a reference that is never released, for a static variable that outlives the interpreter.
nb::handle leak_reference(const nb::object& object) { return object.inc_ref(); }

/// The element, such as "f4", of a dtype. It is cached by address, since a library has one object for each plain type.
std::string element_of(const nb::object& dtype) {
  constexpr size_t max_cached = 256;
  static auto* const cached = new std::unordered_map<PyObject*, std::string>;
  if (const auto found = cached->find(dtype.ptr()); found != cached->end()) return found->second;
  auto element = nb::cast<std::string>(callbacks().element_of(dtype));
  if (cached->size() < max_cached) cached->emplace(leak_reference(dtype).ptr(), element);
  return element;
}

Needs::Stream current_stream(Library library, int device) {
  if (library == cupy) {
    static const nb::handle ask = leak_reference(imported(NAME(cupy)).attr("cuda").attr("get_current_stream"));
    nb::object stream = ask(device);
    return {nb::cast<uintptr_t>(stream.attr(NAME(ptr))), std::move(stream)};
  }
  if (library == other_library) return {0, {}};
  static const nb::handle ask = leak_reference(imported(NAME(torch)).attr("_C").attr("_cuda_getCurrentRawStream"));
  return {nb::cast<uintptr_t>(ask(device)), {}}; // PyTorch never destroys its streams
}

} // namespace

Array read_cupy(nb::handle array) {
  static const bool is_hip =
      nb::cast<bool>(nb::bool_(imported(NAME(cupy)).attr("cuda").attr("runtime").attr("is_hip")));
  const nb::object data = array.attr(NAME(data));
  return {.address = nb::cast<uintptr_t>(data.attr(NAME(ptr))),
          .bytes = nb::cast<size_t>(array.attr(NAME(nbytes))),
          .element = element_of(array.attr(NAME(dtype))),
          .order = nb::cast<bool>(array.attr(NAME(_c_contiguous)))   ? Array::Order::c
                   : nb::cast<bool>(array.attr(NAME(_f_contiguous))) ? Array::Order::fortran
                                                                     : Array::Order::scattered,
          .place = is_hip ? Array::rocm : Array::cuda,
          .device = nb::cast<int>(data.attr(NAME(device_id))),
          .owner = nb::borrow(array),
          .libraries = cupy};
}

Array read_torch(nb::handle tensor) {
  static const bool is_hip = !imported(NAME(torch)).attr("version").attr("hip").is_none();
  static const nb::handle strided = leak_reference(imported(NAME(torch)).attr("strided"));
  const auto call_predicate = [&](nb::handle method) { return nb::cast<bool>(tensor.attr(method)()); };
  const bool is_on_gpu = nb::cast<bool>(tensor.attr(NAME(is_cuda)));
  if (!is_on_gpu && !nb::cast<bool>(tensor.attr(NAME(is_cpu))))
    refuse(Report(Code::bad_argument, "it is on the device {}", nb::str(tensor.attr("device")).c_str())
               .fix("move it with .cpu() or .cuda()"));
  if (!tensor.attr(NAME(layout)).is(strided) || call_predicate(NAME(is_conj)) || call_predicate(NAME(is_neg)))
    refuse(Report(Code::bad_argument, "it needs to_dense(), resolve_conj() or resolve_neg() first")
               .fix("pass the result of that call"));
  return {.address = nb::cast<uintptr_t>(tensor.attr(NAME(data_ptr))()),
          .bytes = nb::cast<size_t>(tensor.attr(NAME(nbytes))),
          .element = element_of(tensor.attr(NAME(dtype))),
          .order = call_predicate(NAME(is_contiguous)) ? Array::Order::c : Array::Order::scattered,
          .place = !is_on_gpu ? Array::host
                   : is_hip   ? Array::rocm
                              : Array::cuda,
          .device = is_on_gpu ? nb::cast<int>(tensor.attr(NAME(get_device))()) : 0,
          .owner = nb::borrow(tensor),
          .libraries = is_on_gpu ? unsigned{torch} : 0,
          .is_tensor = true};
}

bool is_recorded_by_autograd(nb::handle tensor) {
  static const nb::handle is_grad_enabled = leak_reference(imported(NAME(torch)).attr("is_grad_enabled"));
  return !nb::cast<bool>(tensor.attr(NAME(is_leaf))) && nb::cast<bool>(is_grad_enabled());
}

void increment_version(nb::handle tensor) {
  static const nb::handle increment =
      leak_reference(imported(NAME(torch)).attr("autograd").attr("graph").attr("increment_version"));
  // A tensor that was made in inference mode has no version.
  if (!nb::cast<bool>(tensor.attr(NAME(is_inference))())) increment(tensor);
}

unsigned loaded_libraries() {
  const nb::handle pytorch = imported(NAME(torch));
  const bool has_torch = pytorch.is_valid() && nb::cast<bool>(pytorch.attr(NAME(cuda)).attr(NAME(is_initialized))());
  const unsigned all = (imported(NAME(cupy)).is_valid() ? unsigned{cupy} : 0) | (has_torch ? unsigned{torch} : 0);
  return all != 0 ? all : other_library;
}

void add_streams(unsigned libraries, int device, Needs& needs) {
  for (const Library library : {cupy, torch, other_library}) {
    if ((libraries & ~needs.libraries & library) == 0) continue;
    needs.libraries |= library;
    Needs::Stream stream = current_stream(library, device);
    if (std::ranges::count(needs.streams, stream.handle, &Needs::Stream::handle) == 0)
      needs.streams.push_back(std::move(stream));
  }
}

} // namespace candor::python
