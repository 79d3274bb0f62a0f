#include "runtime/api/handles.hpp"
#include "runtime/bundle.hpp"
#include "runtime/extents.hpp"
#include "runtime/images.hpp"
#include "runtime/launch_checks.hpp"

#include <sycl/kernel_bundle.hpp>

#include <algorithm>
#include <numeric>

using namespace candor;
using detail::backstage;
using runtime::impl;
using runtime::raise;

namespace {

const KernelFacts& facts_of(const sycl::kernel& kernel) { return impl(kernel).kernel->facts; }

/// The variant that takes any group size, unless the kernel requires one.
Variant variant_for_queries(const runtime::BundledKernel& held) {
  const KernelFacts& facts = held.kernel->facts;
  Variant variant{.constants = held.bundle->constants.for_lowering()};
  if (!facts.required_group_size.empty() && facts.kind == KernelKind::nd_range) {
    variant.local = {1, 1, 1};
    std::ranges::reverse_copy(facts.required_group_size, variant.local.begin());
  }
  return variant;
}

const runtime::Binary& load(const runtime::BundledKernel& held, runtime::Device& device) {
  held.bundle->context->check_member(device, {});
  if (const std::optional<Report> reason = runtime::unmet_requirement(held.kernel->facts, device)) raise(*reason);
  for (const image::KernelRecord* record : runtime::all_kernel_records())
    if (record->state == held.kernel) return held.kernel->binary(*record, device, variant_for_queries(held));
  raise(Report(Code::bad_bundle, "the library that holds the kernel has been unloaded"));
}

const runtime::Binary& binary_for(const sycl::kernel& kernel, const sycl::device& device) {
  return runtime::adding([&](Report& report) { impl(device).about(report).kernel(facts_of(kernel).name); },
                         [&]() -> const runtime::Binary& { return load(impl(kernel), impl(device)); });
}

size_t largest_group(const sycl::kernel& kernel, const sycl::device& device) {
  const size_t limit = std::min(binary_for(kernel, device).info.max_group_size, impl(device).info.max_group_size);
  const std::vector<uint64_t>& required = facts_of(kernel).required_group_size;
  return required.empty() ? limit : std::accumulate(required.begin(), required.end(), size_t{1}, std::multiplies());
}

sycl::range<3> required_group(const KernelFacts& facts) {
  sycl::range<3> size = facts.required_group_size.empty() ? sycl::range(0, 0, 0) : sycl::range(1, 1, 1);
  for (int d = 0; d < std::ssize(facts.required_group_size); ++d) size[d] = facts.required_group_size[d];
  return size;
}

std::string attributes_of(const KernelFacts& facts) {
  std::vector<std::string> all;
  if (!facts.required_group_size.empty())
    all.push_back(format("reqd_work_group_size({})", join(facts.required_group_size, ",")));
  if (!facts.group_size_hint.empty())
    all.push_back(format("work_group_size_hint({})", join(facts.group_size_hint, ",")));
  if (facts.required_sub_group_size != 0)
    all.push_back(format("reqd_sub_group_size({})", facts.required_sub_group_size));
  return join(all, " ");
}

[[noreturn]] void refuse_query(const sycl::kernel& kernel, std::string_view query, std::string_view reason) {
  raise(
      Report(Code::invalid_argument, "{} has no answer for the kernel `{}`: {}", query, facts_of(kernel).name, reason));
}

} // namespace

namespace sycl {

backend kernel::get_backend() const noexcept { return get_context().get_backend(); }
context kernel::get_context() const { return backstage::make<context>(impl_->bundle->context); }

kernel_bundle<bundle_state::executable> kernel::get_kernel_bundle() const {
  return detail::in_state<bundle_state::executable>(
      backstage::make<detail::any_bundle>(impl_->bundle->shared_from_this()));
}

uint32_t info::kernel::num_args::query(const sycl::kernel& object) {
  refuse_query(object, "info::kernel::num_args", "a lambda or a functor has captures, not numbered arguments");
}

range<3> info::kernel_device_specific::global_work_size::query(const sycl::kernel& object, const sycl::device&) {
  refuse_query(object, "global_work_size", "only built-in kernels and custom devices have one");
}

} // namespace sycl

CANDOR_ANSWER(kernel, attributes, attributes_of(facts_of(object)))

#define CANDOR_KERNEL_ANSWER(name, ...)                                                                                \
  auto sycl::info::kernel_device_specific::name::query([[maybe_unused]] const sycl::kernel& kernel,                    \
                                                       [[maybe_unused]] const sycl::device& device) -> return_type {   \
    return __VA_ARGS__;                                                                                                \
  }
CANDOR_KERNEL_ANSWER(work_group_size, largest_group(kernel, device))
CANDOR_KERNEL_ANSWER(compile_work_group_size, required_group(facts_of(kernel)))
CANDOR_KERNEL_ANSWER(preferred_work_group_size_multiple, max_sub_group_size::query(kernel, device))
CANDOR_KERNEL_ANSWER(max_num_sub_groups,
                     runtime::divide_up(largest_group(kernel, device), max_sub_group_size::query(kernel, device)))
CANDOR_KERNEL_ANSWER(compile_num_sub_groups, 0)
CANDOR_KERNEL_ANSWER(max_sub_group_size, binary_for(kernel, device).lowered.sub_group_size)
CANDOR_KERNEL_ANSWER(compile_sub_group_size, facts_of(kernel).required_sub_group_size)
