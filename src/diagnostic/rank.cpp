#include "diagnostic/rank.hpp"

#include "diagnostic/settings.hpp"
#include "diagnostic/text.hpp"

#include <array>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <optional>
#include <unistd.h>

namespace candor {
namespace {

std::optional<unsigned> number_in(Setting setting) {
  const char* value = std::getenv(setting.name);
  const std::string_view text = trim(value ? value : "");
  unsigned number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

std::optional<Rank> find_rank() {
  for (const auto& [global_setting, local_setting] : settings::ranks) {
    const std::optional<unsigned> local = number_in(local_setting);
    if (!local) continue;
    Rank rank{number_in(global_setting).value_or(*local), *local, {}};
    gethostname(rank.host, sizeof rank.host - 1);
    return rank;
  }
  return std::nullopt;
}

} // namespace

const Rank* Rank::of_this_process() noexcept {
  static const std::optional<Rank> rank = find_rank();
  return rank ? &*rank : nullptr;
}

const char* Rank::label() noexcept {
  static const auto text = [] {
    std::array<char, sizeof host + 32> written{};
    if (const Rank* rank = of_this_process())
      std::snprintf(written.data(), written.size(), "[%s rank %u] ", rank->host, rank->global);
    return written;
  }();
  return text.data();
}

} // namespace candor
