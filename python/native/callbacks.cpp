#include "callbacks.hpp"

namespace candor::python {
namespace {

const Callbacks* registered_callbacks = nullptr;

void set_callbacks(const nb::bytes& package_folder, nb::object event_class, nb::object make_exception,
                   nb::object class_of, nb::object family_of, nb::object element_of, nb::object read_by_protocol,
                   nb::object find_mismatch, nb::object pack_record) {
  registered_callbacks = new Callbacks{package_folder.c_str(),      std::move(event_class),   std::move(make_exception),
                                       std::move(class_of),         std::move(family_of),     std::move(element_of),
                                       std::move(read_by_protocol), std::move(find_mismatch), std::move(pack_record)};
}

} // namespace

const Callbacks& callbacks() {
  if (!registered_callbacks) throw nb::import_error("candor._core works only once `import candor` has finished");
  return *registered_callbacks;
}

void bind_callbacks(nb::module_& module) {
  using namespace nb::literals;
  module.def("set_callbacks", set_callbacks, "package_folder"_a, "event_class"_a, "make_exception"_a, "class_of"_a,
             "family_of"_a, "element_of"_a, "read_by_protocol"_a, "find_mismatch"_a, "pack_record"_a);
}

} // namespace candor::python
