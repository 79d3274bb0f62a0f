// The Python code that the native module calls. The package registers it when it is imported (candor/_callbacks.py).
#pragma once

#include <nanobind/nanobind.h>

#include <string>

namespace nb = nanobind;

/// An interned Python string, which is created at its first use.
#define NAME(text)                                                                                                     \
  [] {                                                                                                                 \
    static const nb::handle name = PyUnicode_InternFromString(#text);                                                  \
    return name;                                                                                                       \
  }()

namespace candor::python {

/// Its references are never released, since threads may still run while the interpreter shuts down.
struct Callbacks {
  std::string package_folder; ///< ends with a slash; lines of the files in it are not the user's
  nb::object event_class;
  nb::object make_exception;
  nb::object class_of;
  nb::object family_of;
  nb::object element_of;
  nb::object read_by_protocol;
  nb::object find_mismatch;
  nb::object pack_record;
};

const Callbacks& callbacks();

void bind_callbacks(nb::module_& module);

} // namespace candor::python
