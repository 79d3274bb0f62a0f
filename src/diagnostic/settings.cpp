#include "diagnostic/settings.hpp"

#include "diagnostic/text.hpp"

#include <cstdlib>

namespace candor {

std::string Setting::value() const {
  // A set-user-ID program must not load code from a place that its caller chose.
  const char* text = secure_getenv(name);
  return text ? std::string(trim(text)) : "";
}

std::string settings::llvm_folder() {
  const std::string chosen = llvm_dir.value();
  return chosen.empty() ? CANDOR_BUILD_LLVM_DIR : chosen;
}

std::string settings::cache_folder() {
  if (std::string chosen = cache_dir.value(); !chosen.empty()) return chosen;
  if (const std::string caches = Setting{"XDG_CACHE_HOME"}.value(); !caches.empty()) return caches + "/candor";
  const std::string home = Setting{"HOME"}.value();
  return home.empty() ? "" : home + "/.cache/candor";
}

} // namespace candor
