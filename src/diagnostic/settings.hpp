// Every environment variable that Candor defines. docs/settings.md describes them.
#pragma once

#include <cstdint>
#include <string>

namespace candor {

struct Setting {
  const char* name;

  /// The value without the white space around it; empty if unset.
  std::string value() const;

  /// For a whole number up to a billion. Anything else gets a warning, and counts as unset.
  uint64_t number_or(uint64_t usual) const;
};

namespace settings {

inline constexpr Setting device_selector{"ONEAPI_DEVICE_SELECTOR"};
inline constexpr Setting check{"CANDOR_CHECK"};
inline constexpr Setting log{"CANDOR_LOG"};
inline constexpr Setting log_loader{"UR_LOG_LOADER"}; ///< each backend has one too, in doctor/reports.hpp
inline constexpr Setting dpctl_verbosity{"DPCTL_VERBOSITY"};
inline constexpr Setting cache_dir{"CANDOR_CACHE_DIR"};
inline constexpr Setting cache_mebibytes{"CANDOR_CACHE_MIB"};
inline constexpr Setting lowering_seconds{"CANDOR_LOWERING_SECONDS"};
inline constexpr Setting llvm_dir{"CANDOR_LLVM_DIR"};

/// The folder with Clang's and LLVM's `bin` and `lib`: the setting, or the one that Candor was built with.
std::string llvm_folder();

/// Where lowered kernels are kept; empty if this user has no home.
std::string cache_folder();

} // namespace settings
} // namespace candor
