#include "c_api/failures.hpp"

#include "diagnostic/settings.hpp"

#include <candor/failure.h>

#include <cstdio>

namespace candor::c_api {
namespace {

thread_local candor_failure latest{};

/// Owns the strings that `latest` points to.
struct Record {
  ~Record() { latest = {}; }

  Diagnostic diagnostic;
  std::string text;
  std::string json;
};

/// This is reported when there is not even enough memory to record the real failure.
constexpr candor_failure no_memory{"",
                                   "out-of-memory",
                                   static_cast<int>(sycl::errc::memory_allocation),
                                   "the host is out of memory",
                                   "",
                                   "",
                                   "",
                                   0,
                                   "",
                                   "the host is out of memory [out-of-memory]",
                                   R"({"code":"out-of-memory","message":"the host is out of memory"})"};

/// Removes locations in this library's own sources, since they mean nothing to the user.
void forget_own_lines(Diagnostic& diagnostic) {
  if (contains(diagnostic.file, "/c_api/") || contains(diagnostic.file, "/syclinterface/")) {
    diagnostic.file.clear();
    diagnostic.line = 0;
  }
  for (Diagnostic& cause : diagnostic.causes) forget_own_lines(cause);
}

Diagnostic current_diagnostic() {
  try {
    throw;
  } catch (const sycl::exception& error) {
    return error.diagnostic();
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    return Report(Code::backend_error, "{}", error.what()).diagnostic();
  } catch (...) {
    return Report(Code::backend_error, "something was thrown that is no std::exception").diagnostic();
  }
}

} // namespace

void refuse(const Report& report) { throw sycl::exception(report.diagnostic()); }

void record_failure(const char* function) noexcept {
  try {
    auto& record = of_this_thread<Record>();
    Diagnostic& all = record.diagnostic = current_diagnostic();
    forget_own_lines(all);
    record.text = all.text();
    record.json = all.json();
    latest = {function,
              all.code.c_str(),
              static_cast<int>(all.errc),
              all.message.c_str(),
              all.backend.c_str(),
              all.device.c_str(),
              all.kernel.c_str(),
              all.native.number,
              all.native.name.c_str(),
              record.text.c_str(),
              record.json.c_str()};
    const std::string verbosity = lower_case(trim(settings::dpctl_verbosity.value()));
    if (verbosity == "error" || verbosity == "warning") std::fprintf(stderr, "[ERR] %s: %s\n", function, latest.text);
  } catch (...) {
    latest = no_memory;
    latest.function = function;
  }
}

sycl::async_handler handler_for(error_handler_callback* callback) {
  if (!callback) return {};
  return [callback](const sycl::exception_list& errors) {
    for (const std::exception_ptr& error : errors) {
      guarded("error_handler_callback", [&] { std::rethrow_exception(error); });
      callback(latest.errc);
    }
  };
}

} // namespace candor::c_api

const candor_failure* candor_last_failure() { return candor::c_api::latest.code ? &candor::c_api::latest : nullptr; }
void candor_clear_failure() { candor::c_api::latest = {}; }
