#include "runtime/base/failure.hpp"

#include "diagnostic/log.hpp"

namespace candor::runtime {
namespace {

Code code_for(candor_error_kind kind) {
  switch (kind) {
  case CANDOR_ERROR_ABSENT: return Code::backend_absent;
  case CANDOR_ERROR_NO_THREAD:
  case CANDOR_ERROR_OUT_OF_MEMORY: return Code::out_of_memory;
  case CANDOR_ERROR_DEVICE_FAULT: return Code::device_fault;
  case CANDOR_ERROR_BUILD: return Code::build_failed;
  case CANDOR_ERROR_UNSUPPORTED: return Code::not_supported;
  case CANDOR_ERROR_INVALID: return Code::bad_native;
  default: return Code::backend_error;
  }
}

Report no_host_memory() {
  return Report(Code::out_of_memory, "the host has no memory left for Candor's own records")
      .fix("free host memory, or raise the process's limit (ulimit -v, or that of its job or container)");
}

} // namespace

Diagnostic with_fix(Report report) {
  const Diagnostic& failure = report.diagnostic();
  const auto is = [&](Code code) { return failure.code == info_of(code).name; };
  if (!failure.fixes.empty() || !failure.causes.empty()) return failure;
  if (is(Code::backend_error) || is(Code::device_fault))
    report.fix("run `candor doctor`, which tries a small kernel on the device");
  else if (is(Code::out_of_memory))
    report.fix("free other allocations, or work on less at a time");
  else if (is(Code::not_supported))
    report.fix("choose another device or backend; `sycl-ls --verbose` lists what each has");
  else if (is(Code::bad_native))
    report.fix("pass a live object of the driver's, from the native context behind the SYCL context");
  else if (is(Code::bad_argument))
    report.fix("pass one argument for each parameter of the kernel, of that parameter's size and kind");
  return failure;
}

void raise(const Report& report) { throw sycl::exception(with_fix(report)); }

Report report_of(const candor_error& error, std::string_view backend, std::optional<Code> code) {
  Report report(code.value_or(code_for(error.kind)), "{}", trim(error.detail));
  if (error.name) report.native({error.number, error.name, error.call});
  if (error.kind == CANDOR_ERROR_NO_THREAD) report.fix("{}", fix_for_threads);
  return report.backend(backend);
}

std::exception_ptr current_failure(void (*add)(const void*, Report&), const void* context) noexcept {
  const auto completed = [&](Report report) {
    add(context, report);
    return std::make_exception_ptr(sycl::exception(report.diagnostic()));
  };
  try {
    try {
      throw;
    } catch (const sycl::exception& error) {
      return completed(Report(error.diagnostic()));
    } catch (const std::bad_alloc&) {
      return completed(no_host_memory());
    }
  } catch (const std::bad_alloc&) {
    try {
      return reserved_out_of_memory_failure();
    } catch (...) {
      return std::current_exception();
    }
  } catch (...) {
    return std::current_exception();
  }
}

void rethrow_at(source_location where) {
  std::rethrow_exception(current_failure([&](Report& report) { report.at(where); }));
}

const std::exception_ptr& reserved_out_of_memory_failure() {
  return never_destroyed(
      [] { return new std::exception_ptr(std::make_exception_ptr(sycl::exception(no_host_memory().diagnostic()))); });
}

void print_unthrowable(std::string_view occasion, const std::exception_ptr& error) noexcept {
  try {
    std::rethrow_exception(error);
  } catch (const std::exception& standard) {
    log::unthrowable(standard.what(), occasion);
  } catch (...) {
    log::unthrowable("an exception that is no std::exception", occasion);
  }
}

} // namespace candor::runtime
