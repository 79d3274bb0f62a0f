#include "compiler/driver/onemath.hpp"

#include "diagnostic/settings.hpp"
#include "diagnostic/text.hpp"

#include <algorithm>
#include <filesystem>
#include <stdexcept>

namespace candor {

OneMathFlags onemath_flags(const std::string& prefix, bool is_required) {
  const std::string chosen = settings::onemath_dir.value();
  const auto places = chosen.empty() ? std::vector<std::string>{prefix, "/usr/local", "/usr"} : std::vector{chosen};
  const auto found = std::ranges::find_if(places, [](const std::string& place) {
    std::error_code unreadable;
    return std::filesystem::exists(place + "/include/oneapi/math.hpp", unreadable);
  });
  if (found == places.end()) {
    if (!is_required) return {};
    throw std::invalid_argument(
        format("'-qmkl' needs oneMath, since oneMKL cannot take Candor's queues, and there is no "
               "include/oneapi/math.hpp in {}. Build oneMath with candor++ as Candor's docs/libraries.md says, and set "
               "{} to the folder that you have installed it in",
               join(places), settings::onemath_dir.name));
  }
  const std::string root = std::filesystem::absolute(*found);
  OneMathFlags flags{.compiling = {"-isystem", prefix + "/include/candor/mkl"},
                     .linking = {"-L" + root + "/lib", "-lonemath", "-Xlinker", "-rpath", "-Xlinker", root + "/lib"}};
  if (root != "/usr") flags.compiling.insert(flags.compiling.end(), {"-isystem", root + "/include"});
  if (!is_required) flags.linking.clear();
  return flags;
}

} // namespace candor
