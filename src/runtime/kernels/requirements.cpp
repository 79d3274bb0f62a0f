#include "runtime/kernels/requirements.hpp"

#include "runtime/base/extents.hpp"

#include <algorithm>

namespace candor::runtime {
namespace {

detail::triple required_local(const KernelFacts& facts) {
  detail::triple size{{1, 1, 1}};
  std::ranges::copy_backward(facts.required_group_size, std::end(size.values));
  return size;
}

std::string_view alternative_to(sycl::aspect aspect) {
  if (aspect == sycl::aspect::fp64) return "use float there (0.1 is a double, 0.1f a float), or ";
  return aspect == sycl::aspect::atomic64 ? "use a 32-bit type there, or " : "";
}

} // namespace

std::optional<Report> unmet_requirement(const Kernel& kernel, const Device& device) {
  const KernelFacts& facts = kernel.facts;
  if (kernel.origin == Kernel::Origin::built_in) {
    if (std::ranges::count(device.built_in_kernels(), facts.name) != 0) return std::nullopt;
    return device.about(Report(Code::kernel_not_supported, "the device has no built-in kernel of this name")
                            .fix("ask for info::device::built_in_kernel_ids first"));
  }
  if (device.info.no_kernels)
    return device.about(
        Report(Code::kernel_not_supported, "the device cannot run SYCL kernels: {}", device.info.no_kernels)
            .fix("choose another device; the default selector passes this one by"));
  const auto unmet = [&](Report report) {
    return device.about(report.note("defined", "{}:{}", facts.file, facts.line));
  };
  for (const AspectUse& use : facts.used_aspects)
    if (const auto aspect = static_cast<sycl::aspect>(use.aspect); !device.has(aspect))
      return unmet(
          Report(Code::kernel_not_supported, "the kernel needs the aspect {}, which the device lacks", name_of(aspect))
              .note("needed at", "{}:{}", use.file, use.line)
              .fix("{}choose the device with sycl::aspect_selector", alternative_to(aspect)));
  for (const uint64_t required : facts.required_aspects)
    if (const auto aspect = static_cast<sycl::aspect>(required); !device.has(aspect))
      return unmet(Report(Code::kernel_not_supported, "the kernel requires the aspect {}, which the device lacks",
                          name_of(aspect))
                       .fix("choose the device with sycl::aspect_selector"));

  if (const uint32_t size = facts.required_sub_group_size;
      size != 0 && std::ranges::count(device.info.sub_group_sizes, size) == 0) {
    const std::string offered = join(device.sub_group_sizes());
    return unmet(Report(Code::kernel_not_supported, "the kernel requires sub-groups of {}, and the device offers {}",
                        size, offered)
                     .limit(size, offered)
                     .fix("require one of those sizes, or drop sycl::reqd_sub_group_size"));
  }
  if (facts.required_group_size.empty()) return std::nullopt;
  const uint64_t size = checked_product(required_local(facts)).value_or(UINT64_MAX);
  const uint32_t limit = device.info.max_group_size;
  if (size <= limit) return std::nullopt;
  return unmet(
      Report(Code::kernel_not_supported, "the kernel requires work-groups of {}, and the device allows {}", size, limit)
          .limit(size, limit)
          .fix("require at most {} in sycl::reqd_work_group_size", limit));
}

} // namespace candor::runtime
