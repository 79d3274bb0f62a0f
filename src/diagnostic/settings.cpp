#include "diagnostic/settings.hpp"

#include "diagnostic/log.hpp"

#include <charconv>
#include <cstdlib>
#include <filesystem>
#include <link.h>

namespace candor {

std::string Setting::value() const {
  // A set-user-ID program must not load code from a place that its caller chose.
  const char* text = secure_getenv(name);
  return text ? std::string(trim(text)) : "";
}

uint64_t Setting::number_or(uint64_t fallback) const {
  const std::string text = value();
  if (text.empty()) return fallback;
  uint64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error == std::errc() && end == text.data() + text.size() && number <= 1'000'000'000) return number;
  log::at(log::Level::warning, "{}={} is not a whole number from 0 to 1000000000, so {} is used", name, text, fallback);
  return fallback;
}

std::optional<bool> Setting::flag() const {
  const std::string text = lower_case(value());
  for (const std::string_view word : {"0", "off", "no", "false"})
    if (text == word) return false;
  for (const std::string_view word : {"1", "on", "yes", "true"})
    if (text == word) return true;
  return std::nullopt;
}

bool Setting::flag_or(bool fallback) const {
  if (const std::optional<bool> chosen = flag()) return *chosen;
  if (const std::string text = value(); !text.empty())
    log::at(log::Level::warning, "{}={} is neither 0 nor 1, so {} is used", name, text, fallback ? 1 : 0);
  return fallback;
}

std::string settings::llvm_folder() {
  if (std::string chosen = llvm_dir.value(); !chosen.empty()) return chosen;
#ifdef CANDOR_BUILD_LLVM_DIR
  return CANDOR_BUILD_LLVM_DIR;
#else
  // The installation carries its own. This code is linked into files at several depths below the installation's root.
  Dl_info symbol{};
  link_map* object = nullptr;
  dladdr1(&llvm_dir, &symbol, reinterpret_cast<void**>(&object), RTLD_DL_LINKMAP);
  std::error_code ignored;
  auto folder = std::filesystem::canonical(*object->l_name ? object->l_name : "/proc/self/exe", ignored);
  while (folder.has_relative_path() && !std::filesystem::exists(folder / "lib/candor", ignored))
    folder = folder.parent_path();
  return folder / "lib/candor/llvm";
#endif
}

std::string settings::cache_folder() {
  if (std::string chosen = cache_dir.value(); !chosen.empty()) return chosen;
  if (const std::string caches = Setting{"XDG_CACHE_HOME"}.value(); !caches.empty()) return caches + "/candor";
  const std::string home = Setting{"HOME"}.value();
  return home.empty() ? "" : home + "/.cache/candor";
}

} // namespace candor
