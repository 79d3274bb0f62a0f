// sycl_ext_oneapi_device_architecture: the host or a kernel asks which processor a device has.
#pragma once

#include <sycl/detail/builtins.hpp>
#include <sycl/info/descriptor.hpp>

namespace sycl::ext::oneapi::experimental {
enum class arch_category : std::uint32_t { intel_gpu = 1, nvidia_gpu, amd_gpu };
} // namespace sycl::ext::oneapi::experimental

namespace candor::detail {

/// This is the version of a GPU whose driver does not report one. It is neither below nor above any other.
inline constexpr std::uint32_t unknown_version = ~std::uint32_t{0};

/// Returns the value of an `architecture`. Its upper half is the category, which is 0 for a CPU, and its lower half
/// rises with the version.
constexpr std::uint64_t architecture_value(sycl::ext::oneapi::experimental::arch_category category,
                                           std::uint32_t version) {
  return std::uint64_t{static_cast<std::uint32_t>(category)} << 32 | version;
}

} // namespace candor::detail

namespace sycl::ext::oneapi::experimental {

enum class architecture : std::uint64_t {
  x86_64,
  intel_cpu_spr,
  intel_cpu_gnr,
  intel_cpu_dmr,

#define CANDOR_INTEL_GPU(name, major, minor, revision)                                                                 \
  intel_gpu_##name = candor::detail::architecture_value(arch_category::intel_gpu, major << 8 | minor),                 \
  intel_gpu_##major##_##minor##_##revision = intel_gpu_##name,
#define CANDOR_NVIDIA_GPU(capability)                                                                                  \
  nvidia_gpu_sm_##capability = candor::detail::architecture_value(arch_category::nvidia_gpu, 2 * capability),
#define CANDOR_AMD_GPU(number)                                                                                         \
  amd_gpu_gfx##number = candor::detail::architecture_value(arch_category::amd_gpu, 0x##number),
#include <sycl/ext/oneapi/experimental/architectures.def>

  intel_gpu_bxt = intel_gpu_apl,
  intel_gpu_icl = intel_gpu_icllp,
  intel_gpu_jsl = intel_gpu_ehl,
  intel_gpu_tgl = intel_gpu_tgllp,
  intel_gpu_rpl_s = intel_gpu_adl_s,
  intel_gpu_dg2_g10 = intel_gpu_acm_g10,
  intel_gpu_dg2_g11 = intel_gpu_acm_g11,
  intel_gpu_dg2_g12 = intel_gpu_acm_g12,
  intel_gpu_mtl_s = intel_gpu_mtl_u,
  intel_gpu_arl_u = intel_gpu_mtl_u,
  intel_gpu_arl_s = intel_gpu_mtl_u,
  nvidia_gpu_sm_90a = nvidia_gpu_sm_90 + 1,

  unknown = ~std::uint64_t{0}
};

namespace info::device {
CANDOR_INFO(device, architecture, experimental::architecture)
} // namespace info::device

} // namespace sycl::ext::oneapi::experimental

namespace candor::detail {

using sycl::ext::oneapi::experimental::arch_category;
using sycl::ext::oneapi::experimental::architecture;

constexpr arch_category category_of(architecture one) {
  return static_cast<arch_category>(static_cast<std::uint64_t>(one) >> 32);
}

/// This is one link of a chain of `if_architecture_is` and `else_if_architecture_is`. The launch tells the kernel its
/// architecture, so precompiled code gives the same answer as any other.
class architecture_choice {
public:
  explicit architecture_choice(bool is_decided = false) : is_decided_(is_decided) {}

  template <architecture... All, class Function> architecture_choice else_if_architecture_is(Function function) const {
    return choose(((own() == All) || ...), function);
  }
  template <arch_category... All, class Function> architecture_choice else_if_architecture_is(Function function) const {
    return choose(((category_of(own()) == All) || ...), function);
  }

#define CANDOR_COMPARISON(suffix, comparison)                                                                          \
  template <architecture Bound, class Function>                                                                        \
  architecture_choice else_if_architecture_is_##suffix(Function function) const {                                      \
    return choose(can_compare_with(Bound) && own() comparison Bound, function);                                        \
  }
  CANDOR_COMPARISON(lt, <)
  CANDOR_COMPARISON(le, <=)
  CANDOR_COMPARISON(gt, >)
  CANDOR_COMPARISON(ge, >=)
#undef CANDOR_COMPARISON

  template <architecture First, architecture Last, class Function>
  architecture_choice else_if_architecture_is_between(Function function) const {
    static_assert(category_of(First) == category_of(Last), "both architectures must be of one family");
    return choose(First <= own() && own() <= Last, function);
  }

  template <class Function> void otherwise(Function function) const { choose(true, function); }

private:
  static architecture own() {
    return static_cast<architecture>(__candor_implicit_argument(implicit_argument::architecture));
  }

  static bool can_compare_with(architecture bound) {
    return category_of(own()) == category_of(bound) && static_cast<std::uint32_t>(own()) != unknown_version;
  }

  template <class Function> architecture_choice choose(bool matches, Function& function) const {
    if (matches && !is_decided_) function();
    return architecture_choice(matches || is_decided_);
  }

  bool is_decided_;
};

} // namespace candor::detail

namespace sycl::ext::oneapi::experimental {

#define CANDOR_FIRST_CHOICE(name, Kind)                                                                                \
  template <Kind... All, class Function> auto name(Function function) {                                                \
    return candor::detail::architecture_choice().else_##name<All...>(function);                                        \
  }
CANDOR_FIRST_CHOICE(if_architecture_is, architecture)
CANDOR_FIRST_CHOICE(if_architecture_is, arch_category)
CANDOR_FIRST_CHOICE(if_architecture_is_lt, architecture)
CANDOR_FIRST_CHOICE(if_architecture_is_le, architecture)
CANDOR_FIRST_CHOICE(if_architecture_is_gt, architecture)
CANDOR_FIRST_CHOICE(if_architecture_is_ge, architecture)
CANDOR_FIRST_CHOICE(if_architecture_is_between, architecture)
#undef CANDOR_FIRST_CHOICE

} // namespace sycl::ext::oneapi::experimental
