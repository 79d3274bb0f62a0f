#include "runtime/failure.hpp"

namespace candor::runtime {
namespace {

Code code_for(candor_error_kind kind) {
  switch (kind) {
  case CANDOR_ERROR_ABSENT: return Code::backend_absent;
  case CANDOR_ERROR_OUT_OF_MEMORY: return Code::out_of_memory;
  case CANDOR_ERROR_DEVICE_FAULT: return Code::device_fault;
  case CANDOR_ERROR_BUILD: return Code::build_failed;
  case CANDOR_ERROR_UNSUPPORTED: return Code::not_supported;
  case CANDOR_ERROR_INVALID: return Code::bad_native;
  default: return Code::backend_error;
  }
}

} // namespace

void raise(const Report& report) { throw sycl::exception(report.diagnostic()); }

Report report_of(const candor_error& error, std::string_view backend, std::optional<Code> code) {
  Report report(code.value_or(code_for(error.kind)), "{}", trim(error.detail));
  if (error.name) report.native({error.number, error.name, error.call});
  return report.backend(backend);
}

std::string describe(const std::exception_ptr& error) {
  try {
    std::rethrow_exception(error);
  } catch (const std::exception& standard) {
    return standard.what();
  } catch (...) {
    return "an exception that is no std::exception";
  }
}

} // namespace candor::runtime
