// Every environment variable that Candor defines, and those of launchers. docs/settings.md describes them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace candor {

struct Setting {
  const char* name;

  /// The value without the white space around it; empty if unset.
  std::string value() const;

  /// For a whole number up to a billion. Anything else gets a warning, and counts as unset.
  uint64_t number_or(uint64_t usual) const;

  /// Reads 1, `on`, `yes`, `true` and their opposites, in any letter case. Anything else, or no value, gives nothing.
  std::optional<bool> flag() const;

  /// For a flag. A value that is not understood gets a warning, and counts as unset.
  bool flag_or(bool usual) const;
};

namespace settings {

inline constexpr Setting device_selector{"ONEAPI_DEVICE_SELECTOR"};
inline constexpr Setting check{"CANDOR_CHECK"};
inline constexpr Setting specialize{"CANDOR_SPECIALIZE"};
inline constexpr Setting log{"CANDOR_LOG"};
inline constexpr Setting trace{"CANDOR_TRACE"};
inline constexpr Setting log_loader{"UR_LOG_LOADER"}; ///< each backend has one too, in doctor/reports.hpp
inline constexpr Setting dpctl_verbosity{"DPCTL_VERBOSITY"};
inline constexpr Setting cache_dir{"CANDOR_CACHE_DIR"};
inline constexpr Setting cache_mebibytes{"CANDOR_CACHE_MIB"};
inline constexpr Setting lowering_seconds{"CANDOR_LOWERING_SECONDS"};
inline constexpr Setting llvm_dir{"CANDOR_LLVM_DIR"};

/// What launchers set to a process's rank in its job and on its machine. Slurm's come last, since the ranks that
/// `mpirun` starts in an allocation inherit those of its daemon.
inline constexpr Setting ranks[][2] = {{{"OMPI_COMM_WORLD_RANK"}, {"OMPI_COMM_WORLD_LOCAL_RANK"}},
                                       {{"PMI_RANK"}, {"MPI_LOCALRANKID"}},
                                       {{"SLURM_PROCID"}, {"SLURM_LOCALID"}}};

/// The folder with Clang's and LLVM's `bin` and `lib`: the setting, or the one that Candor was built with.
std::string llvm_folder();

/// Where lowered kernels are kept; empty if this user has no home.
std::string cache_folder();

} // namespace settings
} // namespace candor
