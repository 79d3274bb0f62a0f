#include "runtime/memory/usm.hpp"

#include "diagnostic/log.hpp"
#include "runtime/api/handles.hpp"
#include "runtime/scheduling/usm_lifetime.hpp"

#include <sycl/usm_allocator.hpp>

using namespace candor;
using runtime::impl;

void* detail::allocate_usm(sycl::usm::alloc kind, size_t alignment, size_t count, size_t size,
                           const sycl::device* target, const sycl::context& owner, source_location where) {
  const runtime::Context& context = impl(owner);
  runtime::Device& device =
      target && kind != sycl::usm::alloc::host ? context.member(impl(*target), where) : *context.devices[0];
  return runtime::allocate_usm({.kind = kind, .device = &device, .context = &context, .where = where}, alignment, count,
                               size);
}

void detail::throw_allocation_failure() { throw sycl::exception(*last_allocation_failure()); }

void detail::free_or_print(void* address, const sycl::context&) noexcept {
  try {
    runtime::free_usm(address, {});
  } catch (const std::exception& error) {
    log::unthrowable(error.what());
  }
}

void sycl::free(void* address, const context&, source_location where) { runtime::free_usm(address, where); }
void sycl::free(void* address, const queue&, source_location where) { runtime::free_usm(address, where); }

sycl::usm::alloc sycl::get_pointer_type(const void* address, const context& owner) {
  const std::optional<runtime::UsmAllocation> allocation = runtime::find_usm(address);
  return allocation && allocation->context == &impl(owner) ? allocation->kind : usm::alloc::unknown;
}

sycl::device sycl::get_pointer_device(const void* address, const context& owner, source_location where) {
  const std::optional<runtime::UsmAllocation> allocation = runtime::find_usm(address);
  if (allocation && allocation->context == &impl(owner)) return runtime::handle(*allocation->device);
  runtime::raise(Report(Code::invalid_argument, "{} is not USM of this context", address)
                     .at(where)
                     .fix("ask get_pointer_type first"));
}
