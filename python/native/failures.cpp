#include "failures.hpp"

#include "diagnostic/json.hpp"

#include <candor/failure.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <unordered_map>

namespace candor::python {
namespace {

/// Null for a file of the package. A command may name it at any later time, so it is never freed.
const char* lasting_name(PyObject* file) {
  static auto* const known = new std::unordered_map<PyObject*, const char*>;
  static const auto* const package = new std::string(nb::cast<nb::bytes>(from_package("_errors", "PACKAGE")).c_str());
  if (const auto found = known->find(file); found != known->end()) return found->second;
  const char* name = PyBytes_AsString(PyUnicode_EncodeFSDefault(file));
  if (!name) throw nb::python_error();
  return (*known)[Py_NewRef(file)] = std::string_view(name).starts_with(*package) ? nullptr : name;
}

/// Python searches the function's whole table of lines, so a loop's one call is remembered.
unsigned line_of(PyFrameObject* frame, PyCodeObject* code) {
  static PyObject* known_code = nullptr;
  static int known_instruction = 0;
  static int line = 0;
  const int instruction = PyFrame_GetLasti(frame);
  if (known_code == reinterpret_cast<PyObject*>(code) && known_instruction == instruction) return line;
  Py_XSETREF(known_code, Py_NewRef(code));
  known_instruction = instruction;
  return line = PyFrame_GetLineNumber(frame);
}

/// A default argument has named a line of this module.
void forget_own_lines(Diagnostic& diagnostic) {
  if (contains(diagnostic.file, "python/native/")) diagnostic.file.clear();
  for (Diagnostic& cause : diagnostic.causes) forget_own_lines(cause);
}

nb::tuple as_python(Diagnostic diagnostic) {
  forget_own_lines(diagnostic);
  const Report report = Report(diagnostic).at(caller());
  const std::string text = report.diagnostic().text();
  return nb::make_tuple(report.diagnostic().json(), nb::bytes(text.data(), text.size()));
}

} // namespace

source_location caller() {
  for (nb::object held = nb::borrow(reinterpret_cast<PyObject*>(PyEval_GetFrame())); held.is_valid();) {
    auto* frame = reinterpret_cast<PyFrameObject*>(held.ptr());
    PyCodeObject* code = PyFrame_GetCode(frame);
    Py_DECREF(code); // the frame holds it
    if (const char* file = lasting_name(code->co_filename)) return source_location(file, line_of(frame, code));
    held = nb::steal(reinterpret_cast<PyObject*>(PyFrame_GetBack(frame)));
  }
  return {};
}

void refuse(const Report& report) { throw sycl::exception(report.diagnostic()); }

void set_error(Diagnostic diagnostic, bool submitting) {
  const nb::object error = from_package("_errors", "from_runtime")(as_python(std::move(diagnostic)), submitting);
  PyErr_SetObject(error.type().ptr(), error.ptr());
}

void check_c_call() {
  const candor_failure* failure = candor_last_failure();
  if (!failure) return;
  const Report report(decode_diagnostic(failure->json));
  candor_clear_failure();
  refuse(report);
}

nb::handle from_package(const char* module, const char* name) {
  return nb::getattr(nb::module_::import_(format("candor.{}", module).c_str()), name).release();
}

std::string class_of(nb::handle object) { return nb::cast<std::string>(from_package("_errors", "class_of")(object)); }

void bind_failures(nb::module_& module) {
  nb::register_exception_translator([](const std::exception_ptr& thrown, void*) {
    try {
      std::rethrow_exception(thrown);
    } catch (const sycl::exception& error) {
      set_error(error.diagnostic(), false);
    }
  });
  module.def("diagnose",
             [](const std::string& code, const std::string& message, const std::vector<std::string>& fixes) {
               const CodeInfo* kind = find_code(code);
               if (!kind) throw nb::key_error(code.c_str());
               return as_python({.code = code, .errc = kind->errc, .message = message, .fixes = fixes});
             });
}

} // namespace candor::python
