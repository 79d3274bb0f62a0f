#include "failures.hpp"

#include "diagnostic/json.hpp"

#include <candor/failure.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include <unordered_map>
#include <utility>

namespace candor::python {
namespace {

/// Returns the name as a C string, or null for a file of the package. The string is never freed, since a command may
/// report its line at any later time.
const char* intern_file_name(PyObject* file) {
  static auto* const cached = new std::unordered_map<PyObject*, const char*>;
  if (const auto found = cached->find(file); found != cached->end()) return found->second;
  const char* name = PyBytes_AsString(PyUnicode_EncodeFSDefault(file));
  if (!name) throw nb::python_error();
  if (std::string_view(name).starts_with(callbacks().package_folder)) name = nullptr;
  cached->emplace(Py_NewRef(file), name);
  return name;
}

/// The frame's current line. Python finds it by searching the function's line table, so the latest answer is cached
/// for launches in a loop.
unsigned line_of(nb::handle frame, nb::handle code) {
  static nb::handle cached_code;
  static int cached_instruction = 0;
  static int line = 0;
  const int instruction = nb::cast<int>(frame.attr(NAME(f_lasti)));
  if (cached_code.is(code) && cached_instruction == instruction) return line;
  std::exchange(cached_code, code.inc_ref()).dec_ref();
  cached_instruction = instruction;
  line = PyFrame_GetLineNumber(reinterpret_cast<PyFrameObject*>(frame.ptr()));
  return line;
}

/// Removes locations in this module's sources, which default arguments have filled in, so that the user's line shows.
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
  // The layouts of frames and code objects are not part of Python's stable ABI, so this reads attributes.
  nb::object frame = nb::borrow(reinterpret_cast<PyObject*>(PyEval_GetFrame()));
  for (; frame.is_valid() && !frame.is_none(); frame = frame.attr(NAME(f_back))) {
    const nb::object code =
        nb::steal(reinterpret_cast<PyObject*>(PyFrame_GetCode(reinterpret_cast<PyFrameObject*>(frame.ptr()))));
    const nb::object name = code.attr(NAME(co_filename));
    if (const char* file = intern_file_name(name.ptr())) return source_location(file, line_of(frame, code));
  }
  return {};
}

void refuse(const Report& report) { throw sycl::exception(report.diagnostic()); }

void set_error(Diagnostic diagnostic, bool submitting) {
  const nb::object error = callbacks().make_exception(as_python(std::move(diagnostic)), submitting);
  PyErr_SetObject(error.type().ptr(), error.ptr());
}

void check_c_call() {
  const candor_failure* failure = candor_last_failure();
  if (!failure) return;
  const Report report(decode_diagnostic(failure->json));
  candor_clear_failure();
  refuse(report);
}

std::string class_of(nb::handle object) { return nb::cast<std::string>(callbacks().class_of(object)); }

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
