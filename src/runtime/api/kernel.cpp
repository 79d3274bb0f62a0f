#include "runtime/api/handles.hpp"
#include "runtime/base/extents.hpp"
#include "runtime/kernels/bundle.hpp"
#include "runtime/kernels/requirements.hpp"

#include <candor/parameters.hpp>
#include <sycl/kernel_bundle.hpp>

#include <algorithm>
#include <sycl/ext/oneapi/experimental/launch_queries.hpp>

#include <numeric>
#include <sstream>

using namespace candor;
using detail::private_access;
using runtime::impl;
using runtime::raise;
using Origin = runtime::Kernel::Origin;

namespace {

const KernelFacts& facts_of(const sycl::kernel& kernel) { return impl(kernel).kernel->facts; }

const runtime::Binary& binary_for(const sycl::kernel& kernel, const sycl::device& device) {
  return runtime::with_context([&](Report& report) { impl(device).about(report).kernel(facts_of(kernel).name); },
                               [&]() -> const runtime::Binary& {
                                 return impl(kernel).binary_on(impl(kernel).bundle->context->member(impl(device), {}));
                               });
}

/// Returns the work-group size that the kernel requires, in SYCL's order, or nothing if it requires none.
std::vector<uint64_t> required_extents(const sycl::kernel& kernel, const sycl::device& device) {
  if (impl(kernel).kernel->origin == Origin::single_source) return facts_of(kernel).required_group_size;
  const uint32_t* required = binary_for(kernel, device).info.required_local;
  return required[0] == 0 ? std::vector<uint64_t>() : std::vector<uint64_t>{required[2], required[1], required[0]};
}

size_t largest_group(const sycl::kernel& kernel, const sycl::device& device) {
  const auto product = [](const std::vector<uint64_t>& extents) {
    return std::accumulate(extents.begin(), extents.end(), size_t{1}, std::multiplies());
  };
  size_t limit = std::min(binary_for(kernel, device).info.max_group_size, impl(device).info.max_group_size);
  const KernelFacts& facts = facts_of(kernel);
  if (facts.max_linear_group_size != 0) limit = std::min(limit, facts.max_linear_group_size);
  if (!facts.max_group_size.empty()) limit = std::min(limit, product(facts.max_group_size));
  const std::vector<uint64_t> required = required_extents(kernel, device);
  return required.empty() ? limit : product(required);
}

sycl::range<3> as_range(const std::vector<uint64_t>& extents) {
  sycl::range<3> size = extents.empty() ? sycl::range(0, 0, 0) : sycl::range(1, 1, 1);
  for (int d = 0; d < std::ssize(extents); ++d) size[d] = extents[d];
  return size;
}

std::vector<sycl::kernel_id> built_in_ids(const runtime::Device& device) {
  std::vector<sycl::kernel_id> ids;
  for (const std::string& name : device.built_in_kernels())
    ids.push_back(private_access::make<sycl::kernel_id>(&runtime::Kernel::named(Origin::built_in, name)));
  return ids;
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

/// `pointee` is a type of OpenCL C, such as `const float4`.
KernelParameter opencl_pointer_to(std::string_view pointee) {
  constexpr std::string_view qualifier = "const ";
  KernelParameter pointer{.type = format("{} *", pointee),
                          .kind = detail::argument_kind::pointer,
                          .size = sizeof(void*),
                          .points_to_const = pointee.starts_with(qualifier)};
  if (pointer.points_to_const) pointee.remove_prefix(qualifier.size());
  constexpr std::pair<std::string_view, std::string_view> scalars[] = {
      {"char", "S1"}, {"uchar", "u1"}, {"short", "i2"}, {"ushort", "u2"}, {"int", "i4"},   {"uint", "u4"},
      {"long", "i8"}, {"ulong", "u8"}, {"half", "f2"},  {"float", "f4"},  {"double", "f8"}};
  for (const auto& [name, element] : scalars) {
    if (pointee == name) pointer.element = element;
    for (const int count : {2, 3, 4, 8, 16}) {
      if (pointee != format("{}{}", name, count)) continue;
      const int step = element[1] - '0';
      const int bytes = step * (count == 3 ? 4 : count);
      pointer.element = format("V{}", bytes);
      for (int at = 0; at < bytes; at += step) pointer.layout += format("{}{}@{}", at == 0 ? "" : " ", element, at);
    }
  }
  return pointer;
}

std::vector<std::optional<KernelParameter>> opencl_pointers_of(const sycl::kernel& kernel) {
  std::vector<std::optional<KernelParameter>> pointers;
  if (impl(kernel).binaries.empty()) return pointers;
  const char* pointees = impl(kernel).binaries.front().info.pointees;
  std::istringstream list(pointees ? pointees : "");
  for (std::string pointee; std::getline(list, pointee, ';');)
    pointers.push_back(pointee.empty() ? std::nullopt : std::optional(opencl_pointer_to(pointee)));
  return pointers;
}

[[noreturn]] void refuse_query(const sycl::kernel& kernel, std::string_view query, std::string_view reason,
                               std::string_view fix) {
  raise(Report(Code::invalid_argument, "{} has no answer for the kernel `{}`: {}", query, facts_of(kernel).name, reason)
            .fix("{}", fix));
}

} // namespace

namespace sycl {

backend kernel::get_backend() const noexcept { return get_context().get_backend(); }
context kernel::get_context() const { return private_access::make<context>(impl_->bundle->context); }

kernel_bundle<bundle_state::executable> kernel::get_kernel_bundle() const {
  return detail::in_state<bundle_state::executable>(
      private_access::make<detail::any_bundle>(impl_->bundle->shared_from_this()));
}

uint32_t info::kernel::num_args::query(const sycl::kernel& object) {
  if (!facts_of(object).function.empty()) return facts_of(object).parameters.size();
  if (impl(object).kernel->origin == Origin::single_source)
    refuse_query(object, "info::kernel::num_args", "a lambda or a functor has captures, not numbered arguments",
                 "ask this only of a free-function kernel, a native kernel or a built-in kernel");
  for (runtime::Device* device : impl(object).bundle->devices) {
    if (!impl(object).native && runtime::unmet_requirement(*impl(object).kernel, *device)) continue;
    if (const int32_t count = binary_for(object, runtime::handle(*device)).info.parameter_count; count >= 0)
      return count;
  }
  raise(impl(object).bundle->devices[0]->about(
      Report(Code::not_supported, "the driver does not tell how many arguments a kernel has")
          .fix("count the parameters in the source of the kernel")));
}

range<3> info::kernel_device_specific::global_work_size::query(const sycl::kernel& object, const sycl::device& target) {
  if (impl(object).kernel->origin != Origin::built_in)
    refuse_query(object, "global_work_size", "only built-in kernels and custom devices have one",
                 "ask for work_group_size instead");
  const candor_device_info& info = binary_for(object, target).device.info;
  return {info.max_groups[2] * info.max_local[2], info.max_groups[1] * info.max_local[1],
          info.max_groups[0] * info.max_local[0]};
}

size_t ext::oneapi::experimental::info::kernel_queue_specific::max_num_work_groups::query(const sycl::kernel& object,
                                                                                          const queue& on,
                                                                                          size_t group_size,
                                                                                          size_t local_bytes) {
  if (group_size == 0)
    refuse_query(object, "max_num_work_groups", "a work-group cannot have no work-items",
                 "pass a work-group size of at least 1");
  const runtime::Binary& binary = binary_for(object, on.get_device());
  const candor_device_info& info = binary.device.info;
  local_bytes += binary.lowered.static_local_bytes;
  if (group_size > largest_group(object, on.get_device()) || local_bytes > info.local_memory_bytes) return 0;
  if (!binary.device.target_traits().has_warps) return info.type == CANDOR_DEVICE_CPU ? info.compute_units : 1;
  // What one work-group may have of threads, registers and local memory is a lower bound for a compute unit.
  constexpr uint64_t groups_per_unit = 16;
  const uint64_t warps = runtime::divide_up(group_size, binary.device.sub_group_sizes().back());
  return info.compute_units *
         std::min({groups_per_unit, info.local_memory_bytes / std::max<uint64_t>(local_bytes, 1),
                   runtime::divide_up(binary.info.max_group_size, binary.device.sub_group_sizes().back()) / warps});
}

} // namespace sycl

KernelSignature candor::signature_of(const sycl::kernel& kernel) {
  const KernelFacts& facts = facts_of(kernel);
  if (facts.function.empty()) return {facts.name, std::nullopt, opencl_pointers_of(kernel)};
  std::vector<KernelParameter> all;
  all.reserve(facts.parameters.size());
  for (const Parameter& each : facts.parameters)
    all.push_back({each.name, each.type, static_cast<detail::argument_kind>(each.kind), each.size, each.element,
                   each.layout, each.points_to_const});
  return {facts.name, all};
}

CANDOR_ANSWER(device, built_in_kernel_ids, built_in_ids(impl(object)))
CANDOR_ANSWER(kernel, attributes, attributes_of(facts_of(object)))

#define CANDOR_KERNEL_ANSWER(name, ...)                                                                                \
  auto sycl::info::kernel_device_specific::name::query([[maybe_unused]] const sycl::kernel& kernel,                    \
                                                       [[maybe_unused]] const sycl::device& device) -> return_type {   \
    return __VA_ARGS__;                                                                                                \
  }
CANDOR_KERNEL_ANSWER(work_group_size, largest_group(kernel, device))
CANDOR_KERNEL_ANSWER(compile_work_group_size, as_range(required_extents(kernel, device)))
CANDOR_KERNEL_ANSWER(private_mem_size,
                     binary_for(kernel, device).info.private_bytes + binary_for(kernel, device).lowered.private_bytes)
CANDOR_KERNEL_ANSWER(preferred_work_group_size_multiple, max_sub_group_size::query(kernel, device))
CANDOR_KERNEL_ANSWER(max_num_sub_groups,
                     runtime::divide_up(largest_group(kernel, device), max_sub_group_size::query(kernel, device)))
CANDOR_KERNEL_ANSWER(compile_num_sub_groups, 0)
CANDOR_KERNEL_ANSWER(max_sub_group_size, binary_for(kernel, device).lowered.sub_group_size)
CANDOR_KERNEL_ANSWER(compile_sub_group_size, facts_of(kernel).required_sub_group_size)
