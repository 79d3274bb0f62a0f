#include "gpu_libraries.hpp"

#include <nanobind/stl/string.h>

#include <algorithm>
#include <unordered_map>

/// A name that is made once.
#define NAME(text)                                                                                                     \
  [] {                                                                                                                 \
    static const nb::handle name = PyUnicode_InternFromString(#text);                                                  \
    return name;                                                                                                       \
  }()

namespace candor::python {
namespace {

/// Null if nobody has imported it.
nb::handle loaded(nb::handle name) {
  const nb::handle module = PyDict_GetItem(PyImport_GetModuleDict(), name.ptr());
  return module.is_none() ? nb::handle() : module;
}

nb::handle lasting(const nb::object& object) { return object.inc_ref(); }

/// The libraries have one object for each plain type.
std::string element_of(const nb::object& dtype) {
  constexpr size_t most_known = 256;
  static auto* const known = new std::unordered_map<PyObject*, std::string>;
  if (const auto found = known->find(dtype.ptr()); found != known->end()) return found->second;
  static const nb::handle ask = from_package("_arrays", "element_of");
  auto element = nb::cast<std::string>(ask(dtype));
  if (known->size() < most_known) known->emplace(lasting(dtype).ptr(), element);
  return element;
}

Needs::Stream current_stream(Library library, int device) {
  if (library == cupy) {
    static const nb::handle ask = lasting(loaded(NAME(cupy)).attr("cuda").attr("get_current_stream"));
    nb::object stream = ask(device);
    return {nb::cast<uintptr_t>(stream.attr(NAME(ptr))), std::move(stream)};
  }
  if (library == other_library) return {0, {}};
  static const nb::handle ask = lasting(loaded(NAME(torch)).attr("_C").attr("_cuda_getCurrentRawStream"));
  return {nb::cast<uintptr_t>(ask(device)), {}}; // PyTorch never destroys its streams
}

} // namespace

Array read_cupy(nb::handle array) {
  static const bool is_hip = nb::cast<bool>(nb::bool_(loaded(NAME(cupy)).attr("cuda").attr("runtime").attr("is_hip")));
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
  static const bool is_hip = !loaded(NAME(torch)).attr("version").attr("hip").is_none();
  static const nb::handle strided = lasting(loaded(NAME(torch)).attr("strided"));
  const auto says = [&](nb::handle method) { return nb::cast<bool>(tensor.attr(method)()); };
  const bool is_on_gpu = nb::cast<bool>(tensor.attr(NAME(is_cuda)));
  if (!is_on_gpu && !nb::cast<bool>(tensor.attr(NAME(is_cpu))))
    refuse(Report(Code::bad_argument, "it is on the device {}", nb::str(tensor.attr("device")).c_str()));
  if (!tensor.attr(NAME(layout)).is(strided) || says(NAME(is_conj)) || says(NAME(is_neg)))
    refuse(Report(Code::bad_argument, "it needs to_dense(), resolve_conj() or resolve_neg() first"));
  return {.address = nb::cast<uintptr_t>(tensor.attr(NAME(data_ptr))()),
          .bytes = nb::cast<size_t>(tensor.attr(NAME(nbytes))),
          .element = element_of(tensor.attr(NAME(dtype))),
          .order = says(NAME(is_contiguous)) ? Array::Order::c : Array::Order::scattered,
          .place = !is_on_gpu ? Array::host
                   : is_hip   ? Array::rocm
                              : Array::cuda,
          .device = is_on_gpu ? nb::cast<int>(tensor.attr(NAME(get_device))()) : 0,
          .owner = nb::borrow(tensor),
          .libraries = is_on_gpu ? unsigned{torch} : 0,
          .is_tensor = true};
}

bool is_recorded_by_autograd(nb::handle tensor) {
  static const nb::handle is_grad_enabled = lasting(loaded(NAME(torch)).attr("is_grad_enabled"));
  return !nb::cast<bool>(tensor.attr(NAME(is_leaf))) && nb::cast<bool>(is_grad_enabled());
}

void increment_version(nb::handle tensor) {
  static const nb::handle increment =
      lasting(loaded(NAME(torch)).attr("autograd").attr("graph").attr("increment_version"));
  // A tensor that was made in inference mode has no version.
  if (!nb::cast<bool>(tensor.attr(NAME(is_inference))())) increment(tensor);
}

unsigned loaded_libraries() {
  const nb::handle pytorch = loaded(NAME(torch));
  const bool has_torch = pytorch.is_valid() && nb::cast<bool>(pytorch.attr(NAME(cuda)).attr(NAME(is_initialized))());
  const unsigned all = (loaded(NAME(cupy)).is_valid() ? unsigned{cupy} : 0) | (has_torch ? unsigned{torch} : 0);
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
