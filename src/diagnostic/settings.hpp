// The environment variables that Candor defines, and those that job launchers set. docs/settings.md describes them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace candor {

struct Setting {
  const char* name;

  /// Returns the value without surrounding white space, or an empty string if the variable is unset.
  std::string value() const;

  /// Parses a whole number of up to a billion. Any other value prints a warning, and counts as unset.
  uint64_t number_or(uint64_t fallback) const;

  /// Parses 1, `on`, `yes`, `true` and their opposites, in any letter case. Returns nullopt for any other value.
  std::optional<bool> flag() const;

  /// Parses the value like `flag`. An invalid value prints a warning, and counts as unset.
  bool flag_or(bool fallback) const;
};

namespace settings {

inline constexpr Setting device_selector{"ONEAPI_DEVICE_SELECTOR"};
inline constexpr Setting check{"CANDOR_CHECK"};
inline constexpr Setting specialize{"CANDOR_SPECIALIZE"};
inline constexpr Setting log{"CANDOR_LOG"};
inline constexpr Setting trace{"CANDOR_TRACE"};
inline constexpr Setting log_loader{"UR_LOG_LOADER"}; ///< support/backend_table.hpp names those of the backends
inline constexpr Setting dpctl_verbosity{"DPCTL_VERBOSITY"};
inline constexpr Setting small_sub_groups{"CANDOR_SMALL_SUB_GROUPS"};
inline constexpr Setting cache_dir{"CANDOR_CACHE_DIR"};
inline constexpr Setting cache_mebibytes{"CANDOR_CACHE_MIB"};
inline constexpr Setting cache_headers{"CANDOR_CACHE_HEADERS"};
inline constexpr Setting lowering_seconds{"CANDOR_LOWERING_SECONDS"};
inline constexpr Setting llvm_dir{"CANDOR_LLVM_DIR"};
inline constexpr Setting onemath_dir{"CANDOR_ONEMATH_DIR"};

/// For each launcher, the variables that hold a process's global and local rank. Slurm's come last, because processes
/// that `mpirun` starts inside a Slurm allocation inherit the Slurm ranks of its daemon.
inline constexpr Setting ranks[][2] = {{{"OMPI_COMM_WORLD_RANK"}, {"OMPI_COMM_WORLD_LOCAL_RANK"}},
                                       {{"PMI_RANK"}, {"MPI_LOCALRANKID"}},
                                       {{"SLURM_PROCID"}, {"SLURM_LOCALID"}}};

/// Returns the folder with the `bin` and `lib` of Clang and LLVM: CANDOR_LLVM_DIR, or the one used to build Candor.
std::string llvm_folder();

/// Returns the folder of the kernel cache, or an empty string if none is set and the user has no home folder.
std::string cache_folder();

} // namespace settings
} // namespace candor
