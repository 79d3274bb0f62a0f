#include "arguments.hpp"

#include "gpu_libraries.hpp"

#include <candor/backends.hpp>
#include <candor/checks.hpp>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <sycl/ext/oneapi/bfloat16.hpp>

#include <bit>
#include <cmath>

namespace candor::python {
namespace {

using Kind = KernelParameter::Kind;
namespace ext = sycl::ext::oneapi::experimental;

const StridedArray* as_strided(nb::handle object) {
  static const nb::handle type = nb::type<StridedArray>();
  return object.type().is(type) ? nb::inst_ptr<StridedArray>(object) : nullptr;
}

/// Writes a number as the element `f2`, `f4`, `f8` or `E2`. Returns false if it is too large for that.
bool pack_real(double value, char letter, size_t size, char* to) {
  const auto pack = [&](auto narrow) {
    std::memcpy(to, &narrow, sizeof narrow);
    return !std::isinf(static_cast<double>(narrow)) || std::isinf(value);
  };
  if (size == sizeof(double)) return pack(value);
  auto single = static_cast<float>(value);
  if (size == sizeof(float)) return pack(single);
  // An inexact float gets an odd last bit, so that the second rounding is that of the exact value.
  if (std::isfinite(single) && single != value && std::bit_cast<uint32_t>(single) % 2 == 0)
    single = std::nextafter(single, value > single ? INFINITY : -INFINITY);
  return letter == 'E' ? pack(sycl::ext::oneapi::bfloat16(single)) : pack(sycl::half(single));
}

/// Converts one Python object to the argument for one parameter.
class Conversion {
public:
  Conversion(nb::handle object, size_t index, const KernelParameter* parameter, const Queue& queue,
             Kernel::KnownArray& known)
      : strided_(as_strided(object)), object_(strided_ ? nb::handle(strided_->array) : object), index_(index),
        parameter_(parameter), queue_(queue), known_(known) {}

  Argument run(Needs& needs) const {
    if (parameter_ && parameter_->kind != Kind::pointer)
      if (const std::optional<Argument> number = as_number()) return *number;
    if (parameter_ && parameter_->kind == Kind::object && !parameter_->layout.empty())
      if (std::optional<Argument> record = as_record()) return std::move(*record);
    if (known_.weak_reference.is_valid() && !strided_ && known_.ordinal == queue_.ordinal &&
        known_.weak_reference().is(object_) && !object_.is_none()) {
      Array{.address = known_.address, .bytes = known_.bytes, .owner = nb::borrow(object_), .libraries = cupy}.add_to(
          needs, queue_, may_write());
      return {.address = reinterpret_cast<const void*>(known_.address), .array_bytes = known_.bytes};
    }
    if (object_.is_none() && (!parameter_ || parameter_->kind == Kind::pointer)) return {};
    if (!PyLong_Check(object_.ptr()) && !PyFloat_CheckExact(object_.ptr()))
      if (std::optional<Array> array = as_array())
        return array->is_scalar ? as_scalar(*array) : as_pointer(*array, needs);
    if (nb::isinstance<ExplicitArgument>(object_)) return as_explicit(nb::cast<const ExplicitArgument&>(object_));
    if (!parameter_ && PyNumber_Check(object_.ptr()))
      reject("is a Python number, and this kernel does not tell its parameters' types",
             "pass a value of ctypes or NumPy, such as ctypes.c_int(n) or numpy.float32(x)");
    reject_kind(class_of(object_));
  }

private:
  bool may_write() const { return !parameter_ || !parameter_->points_to_const; }

  [[noreturn]] void reject(const std::string& problem, const std::string& fix) const {
    const bool has_space = parameter_ && !parameter_->type.ends_with('*') && !parameter_->name.empty();
    const std::string declaration =
        parameter_ ? format(", `{}{}{}`,", parameter_->type, has_space ? " " : "", parameter_->name) : "";
    Report report(Code::bad_argument, "argument {}{} {}", index_, declaration, problem);
    report.fact("index", index_).fix("{}", fix);
    refuse(parameter_ ? report.fact("parameter", parameter_->name) : report);
  }

  [[noreturn]] void reject_kind(const std::string& given) const { reject("is given " + given, fix_for_kind()); }

  std::string fix_for_kind() const {
    switch (parameter_ ? parameter_->kind : Kind::raw) {
    case Kind::pointer: return "pass USM, an array, None, or an address as ctypes.c_void_p";
    case Kind::integer: return "pass an integer";
    case Kind::floating: return "pass a real number";
    case Kind::local_accessor: return "pass a LocalAccessor";
    case Kind::work_group_memory: return "pass a WorkGroupMemory";
    case Kind::accessor: return "declare the parameter as a pointer: Python has no SYCL buffers";
    case Kind::object:
      return format("pass its {} bytes as a ctypes.Structure or a RawKernelArg, or its members as a tuple",
                    parameter_->size);
    default: return "pass USM, an array, a value of ctypes or NumPy, or local memory";
    }
  }

  [[noreturn]] void reject_size() const {
    PyErr_Clear();
    constexpr size_t shown_bits = 256; // Python refuses to print much longer integers
    const bool is_huge = PyLong_Check(object_.ptr()) && nb::cast<size_t>(object_.attr("bit_length")()) > shown_bits;
    reject(format("is given {}, which does not fit in {}", is_huge ? "a huge integer" : nb::str(object_).c_str(),
                  element_name(parameter_->element)),
           "pass a value in that range, or give the parameter a wider type");
  }

  std::optional<Array> as_array() const {
    try {
      return read_array(object_);
    } catch (const nb::python_error& error) {
      if (!error.matches(PyExc_Exception)) throw;
      reject_memory(nb::str(nb::getattr(error.value(), "message", error.value())).c_str());
    } catch (const sycl::exception& error) {
      reject_memory(error.diagnostic().message);
    }
  }

  [[noreturn]] void reject_memory(const std::string& reason) const {
    reject(format("is {} whose memory cannot be used: {}", class_of(object_), reason),
           "pass a plain, dense array of numbers");
  }

  /// Returns nothing unless the object and the parameter are both numbers, and the object converts to the parameter.
  std::optional<Argument> as_number() const {
    const char letter = parameter_->kind == Kind::local_accessor ? 'V' : parameter_->element[0];
    if (parameter_->kind == Kind::integer) return as_integer(letter);
    if ((letter != 'f' && letter != 'E' && letter != 'c') || !PyNumber_Check(object_.ptr())) return std::nullopt;
    // NumPy's complex numbers would drop their imaginary parts.
    const bool is_plain = PyFloat_Check(object_.ptr()) || PyLong_Check(object_.ptr());
    if (letter != 'c' && !is_plain && nb::hasattr(object_, "__complex__")) return std::nullopt;
    const nb::object number = letter == 'c' ? nb::steal(PyObject_CallFunctionObjArgs(
                                                  reinterpret_cast<PyObject*>(&PyComplex_Type), object_.ptr(), nullptr))
                                            : nb::borrow(object_);
    const double real = !number.is_valid() ? -1
                        : letter == 'c'    ? PyComplex_RealAsDouble(number.ptr())
                                           : PyFloat_AsDouble(number.ptr());
    if (real == -1 && PyErr_Occurred()) {
      if (PyErr_ExceptionMatches(PyExc_OverflowError)) reject_size();
      PyErr_Clear();
      return std::nullopt;
    }
    const size_t size = parameter_->size / (letter == 'c' ? 2 : 1);
    if (size > sizeof(double)) return std::nullopt;
    Argument value{.size = parameter_->size};
    if (!pack_real(real, letter, size, value.number.data()) ||
        (letter == 'c' && !pack_real(PyComplex_ImagAsDouble(number.ptr()), letter, size, &value.number[size])))
      reject_size();
    return value;
  }

  /// Returns nothing unless the object is a tuple, a list or a value of NumPy that has the members of the class.
  std::optional<Argument> as_record() const {
    nb::object packed = callbacks().pack_record(object_, parameter_->type, parameter_->size, parameter_->layout);
    if (packed.is_none()) return std::nullopt;
    if (nb::isinstance<nb::str>(packed))
      reject(format("is given {} {}", class_of(object_), nb::cast<std::string>(packed)),
             "pass a number for each member of the class, which as type@offset are: " +
                 parameter_->layout.substr(0, 80));
    return Argument{
        .address = nb::borrow<nb::bytes>(packed).data(), .size = parameter_->size, .owner = std::move(packed)};
  }

  std::optional<Argument> as_integer(char letter) const {
    if (!PyIndex_Check(object_.ptr()) || parameter_->size > sizeof(__int128)) return std::nullopt;
    const nb::object number = nb::steal(PyNumber_Index(object_.ptr()));
    if (!number.is_valid()) {
      PyErr_Clear();
      return std::nullopt;
    }
    const bool is_signed = letter == 'i' || letter == 'S';
    const __int128 value =
        is_signed ? __int128{PyLong_AsLongLong(number.ptr())} : __int128{PyLong_AsUnsignedLongLong(number.ptr())};
    const size_t bits = letter == 'b' ? 1 : std::min<size_t>(8 * parameter_->size, 65) - (is_signed ? 1 : 0);
    if (PyErr_Occurred() || value >= __int128{1} << bits || value < -(__int128{1} << bits)) reject_size();
    return Argument{.size = parameter_->size, .number = std::bit_cast<std::array<char, 16>>(value)};
  }

  /// A scalar of ctypes or NumPy has a type of its own, so it is checked against the parameter and not converted.
  Argument as_scalar(const Array& value) const {
    const auto* first = reinterpret_cast<const void*>(value.address);
    const char letter = value.element[0];
    const Kind kind = letter == 'P'                    ? Kind::pointer
                      : letter == 'f'                  ? Kind::floating
                      : contains("iubS", {&letter, 1}) ? Kind::integer
                                                       : Kind::object;
    if (letter == 'O' || (parameter_ && (parameter_->kind != kind || parameter_->size != value.bytes)))
      reject_kind(format("{} of {}", class_of(object_), describe_bytes(value.bytes)));
    if (kind == Kind::pointer) return {.address = *static_cast<const void* const*>(first)};
    if (value.bytes == 0) reject_kind(class_of(object_) + " of no bytes");
    return {.address = first, .size = value.bytes};
  }

  Argument as_pointer(Array& array, Needs& needs) const {
    if (parameter_ && parameter_->kind != Kind::pointer) reject_kind(class_of(object_));
    if (!array.is_accessible_from(queue_))
      reject(format("is {} {}, which {} cannot reach", class_of(object_), array.describe_location(),
                    device_id(queue_.device)),
             "copy it to the queue's device, or submit to a queue of its own device");
    if (strided_) {
      array.address += strided_->lowest;
      array.bytes = strided_->bytes;
      array.order = Array::Order::c;
    }
    if (array.order == Array::Order::fortran)
      reject(format("is {} that is transposed or in Fortran order", class_of(object_)), fix_for_fortran_order);
    if (array.order == Array::Order::scattered)
      reject(format("is {} whose elements do not follow one another in memory", class_of(object_)),
             "pass a contiguous copy, or the whole array with its strides as further arguments");
    if (array.element.starts_with('O')) reject("is an array of Python objects", "give the array a numeric dtype");
    if (parameter_) check_elements(array);
    if (array.is_tensor && may_write() && is_recorded_by_autograd(object_))
      reject("is a tensor with a grad_fn, whose gradient would ignore what the kernel writes", fix_for_autograd);
    if (array.libraries == cupy && !strided_)
      known_ = {nb::weakref(object_), queue_.ordinal, array.address, array.bytes};
    array.add_to(needs, queue_, may_write());
    return {.address = reinterpret_cast<const void*>(array.address), .array_bytes = array.bytes};
  }

  void check_elements(const Array& array) const {
    if (!array.writable && !parameter_->points_to_const)
      reject(format("is {} that is read-only", class_of(object_)),
             "declare the parameter as a pointer to const, or pass a copy");
    const std::string& wanted = parameter_->element;
    if (wanted.empty()) return;
    const size_t size = std::strtoul(&wanted[1], nullptr, 10);
    if (wanted[0] == 'V') return check_records(array, size);
    const bool suits =
        array.element.empty() || array.element == wanted ||
        (wanted[0] == 'S' && (array.element == "i1" || array.element == "u1" || array.element[0] == 'S'));
    if (!suits)
      reject_elements(array, "",
                      format("convert the array to {}, or change the parameter's type", element_name(wanted)));
    if (const size_t alignment = wanted[0] == 'c' ? size / 2 : size; array.address % alignment != 0)
      reject(format("is at {:#x}, which is not a multiple of {}", array.address, alignment), "pass an aligned copy");
  }

  /// Checks an array against a parameter that points to a class of `size` bytes.
  void check_records(const Array& array, size_t size) const {
    if (array.element.empty() || size == 0) return;
    const std::string& layout = parameter_->layout;
    const nb::object mismatch = callbacks().find_mismatch(object_, array.element, array.bytes, size, layout);
    if (mismatch.is_none()) return;
    constexpr size_t most_shown = 80;
    const std::string_view members = std::string_view(layout).substr(0, layout.find(' ', most_shown));
    reject_elements(array, nb::cast<std::string>(mismatch),
                    format("give the array the members of the class, which as type@offset are: {}{}", members,
                           members.size() < layout.size() ? " ..." : ""));
  }

  [[noreturn]] void reject_elements(const Array& array, const std::string& detail, const std::string& fix) const {
    reject(format("needs elements of {}, and is given {} of {}{}", element_name(parameter_->element), class_of(object_),
                  element_name(array.element), detail),
           fix);
  }

  /// Only a local accessor's element is checked here. The runtime checks the argument's kind and size.
  Argument as_explicit(const ExplicitArgument& given) const {
    if (parameter_ && parameter_->kind == Kind::local_accessor && given.kind == Kind::local_accessor &&
        parameter_->element != given.element)
      reject(format("needs elements of {}, and is given a LocalAccessor of {}", element_name(parameter_->element),
                    element_name(given.element)),
             "give the LocalAccessor that dtype, or take a work_group_memory");
    return {.explicit_argument = &given};
  }

  const StridedArray* strided_;
  nb::handle object_;
  size_t index_;
  const KernelParameter* parameter_; ///< null if the kernel does not describe this parameter
  const Queue& queue_;
  Kernel::KnownArray& known_;
};

/// Returns null if the kernel does not describe that parameter, as is so for most of those from OpenCL C or SPIR-V.
const KernelParameter* parameter_at(const KernelSignature& signature, size_t index) {
  if (signature.parameters) return &(*signature.parameters)[index];
  if (index >= signature.pointers.size()) return nullptr;
  const std::optional<KernelParameter>& pointer = signature.pointers[index];
  return pointer ? &*pointer : nullptr;
}

template <class T>
void set_local(sycl::handler& group, int index, const std::vector<size_t>& size, source_location where) {
  if (size.size() == 1) group.set_arg(index, sycl::local_accessor<T, 1>(size[0], group), where);
  if (size.size() == 2) group.set_arg(index, sycl::local_accessor<T, 2>({size[0], size[1]}, group), where);
  if (size.size() == 3) group.set_arg(index, sycl::local_accessor<T, 3>({size[0], size[1], size[2]}, group), where);
}

} // namespace

void Argument::set(sycl::handler& group, int index, source_location where) const {
  if (array_bytes) bound_argument(group, index, *array_bytes);
  if (!explicit_argument && size == 0) return group.set_arg(index, address, where);
  if (!explicit_argument)
    return group.set_arg(index, ext::raw_kernel_arg(address ? address : number.data(), size), where);
  const auto& [kind, bytes, element, extents] = *explicit_argument;
  if (kind == Kind::raw) return group.set_arg(index, ext::raw_kernel_arg(bytes.data(), bytes.size()), where);
  if (kind == Kind::work_group_memory)
    return group.set_arg(index, ext::work_group_memory<char[]>(extents.at(0), group), where);
  switch (element.at(1)) { // Only the size of the element matters.
  case '1': return set_local<uint8_t>(group, index, extents, where);
  case '2': return set_local<uint16_t>(group, index, extents, where);
  case '4': return set_local<uint32_t>(group, index, extents, where);
  default: return set_local<uint64_t>(group, index, extents, where);
  }
}

std::vector<Argument> convert_arguments(Kernel& kernel, const nb::tuple& objects, const Queue& queue, Needs& needs) {
  const std::optional<std::vector<KernelParameter>>& parameters = kernel.signature.parameters;
  if (parameters && parameters->size() != objects.size()) {
    std::vector<std::string_view> names;
    for (const KernelParameter& each : *parameters) names.push_back(each.name.empty() ? each.type : each.name);
    refuse(Report(Code::bad_argument, "the kernel takes {} argument{} ({}), and is given {}", names.size(),
                  names.size() == 1 ? "" : "s", join(names), objects.size())
               .limit(objects.size(), names.size())
               .fix("pass one argument for each parameter"));
  }
  if (kernel.known_arrays.size() < objects.size()) kernel.known_arrays.resize(objects.size());
  std::vector<Argument> all;
  all.reserve(objects.size());
  needs.memories.reserve(objects.size());
  for (size_t index = 0; index < objects.size(); ++index) {
    const Conversion conversion(objects[index], index, parameter_at(kernel.signature, index), queue,
                                kernel.known_arrays[index]);
    all.push_back(conversion.run(needs));
  }
  return all;
}

void bind_arguments(nb::module_& module) {
  nb::class_<StridedArray>(module, "StridedArray").def(nb::init<nb::object, ptrdiff_t, size_t>());
  nb::class_<ExplicitArgument>(module, "Argument")
      .def("__init__",
           [](ExplicitArgument* self, const nb::bytes& value) {
             new (self) ExplicitArgument{.bytes = {value.c_str(), value.size()}};
           })
      .def("__init__",
           [](ExplicitArgument* self, size_t bytes) {
             new (self) ExplicitArgument{.kind = Kind::work_group_memory, .extents = {bytes}};
           })
      .def("__init__", [](ExplicitArgument* self, const std::string& element, const std::vector<size_t>& extents) {
        new (self) ExplicitArgument{.kind = Kind::local_accessor, .element = element, .extents = extents};
      });
}

} // namespace candor::python
