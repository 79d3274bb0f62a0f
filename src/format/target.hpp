// The machines that kernels are lowered for, and what the runtime has to know about each family of them.
#pragma once

#include "format/launch_abi.hpp"

#include <array>
#include <cstdint>
#include <string>
#include <string_view>

namespace candor {

/// A kind of code that candor-lower makes. The values are those of `candor_target_family` in the adapter table.
enum class TargetFamily {
  none, ///< The device cannot run kernels.
  cpu,
  ptx,
  amdgcn,
  spirv
};

/// What holds for all targets of a family.
struct TargetTraits {
  std::string_view name;

  /// A kernel is a function of the host that loops over its work-items.
  bool runs_on_host = false;

  /// Threads run in warps of a fixed size, which lowering can divide into smaller sub-groups.
  bool has_warps = false;

  /// A kernel takes its local memory and its buffers as parameters, beside the block of arguments.
  bool takes_memory_as_parameters = false;

  /// Lowering can give each thread several work-items of a large range.
  bool coarsens_threads = false;

  /// The driver loads a kernel's code quickly, but may first wait for the kernels that are running.
  bool loads_when_idle = false;

  /// A GPU's driver may abort the process when a kernel faults.
  bool fault_may_abort = false;

  /// Code runs on later processors too. The names of processors and of features sort from early to late.
  bool forward_compatible = false;

  /// `Target::processor` is a version of an intermediate language, so users know the target by the family's name.
  bool named_by_family = false;
};

/// The traits of each family, in the order of `TargetFamily`.
inline constexpr std::array<TargetTraits, 5> target_traits{{
    {.name = "none"},
    {.name = "cpu", .runs_on_host = true, .forward_compatible = true},
    {.name = "ptx", .has_warps = true, .coarsens_threads = true, .loads_when_idle = true, .forward_compatible = true},
    {.name = "amdgcn", .has_warps = true, .loads_when_idle = true, .fault_may_abort = true},
    {.name = "spirv",
     .takes_memory_as_parameters = true,
     .fault_may_abort = true,
     .forward_compatible = true,
     .named_by_family = true},
}};

constexpr const TargetTraits& traits_of(TargetFamily family) { return target_traits.at(static_cast<size_t>(family)); }

/// The machine to lower for.
struct Target {
  TargetFamily family = TargetFamily::none;
  std::string processor; ///< `x86-64-v3`, `sm_90`, `v1.4`, `gfx942`
  std::string features;  ///< `+ptx80`
  uint32_t max_group_size = 0;
  uint32_t sub_group_size = 0; ///< For SPIR-V and AMD, this is the size for a kernel that requires none.
  bool fp64 = true;
  uint64_t argument_alignment = abi::argument_alignment;
  /// For PTX, the kernel must run with any group size, even if it has to spill registers.
  bool must_fit_any_group = false;
  bool portable = false; ///< For the CPU, the code is not tuned for the machine that lowers it.

  const TargetTraits& traits() const { return traits_of(family); }

  /// Returns the name by which users know the target, such as `sm_90` or `spirv`.
  std::string name() const { return traits().named_by_family ? std::string(traits().name) : processor; }
};

} // namespace candor
