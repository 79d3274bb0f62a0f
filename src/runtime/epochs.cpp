#include "runtime/epochs.hpp"

#include "runtime/scheduler.hpp"

#include <map>

namespace candor::runtime {
namespace {

/// The number of held commands of each epoch that has any, and of the current one. The scheduler's lock guards it.
struct HeldCounts : std::map<uint64_t, size_t> {};

} // namespace

uint64_t begin_epoch() {
  HeldCounts& counts = never_destroyed<HeldCounts>();
  const std::lock_guard lock(graph_mutex);
  const uint64_t next = current_epoch + 1;
  if (counts.empty() || counts.rbegin()->second != 0) {
    counts.emplace_hint(counts.end(), next, 0);
  } else {
    auto unused = counts.extract(std::prev(counts.end()));
    unused.key() = next;
    counts.insert(counts.end(), std::move(unused));
  }
  return current_epoch = next;
}

void count_held(Command& command) noexcept {
  if (command.epoch != 0 || current_epoch == 0) return;
  command.epoch = current_epoch;
  ++never_destroyed<HeldCounts>().rbegin()->second;
}

void uncount_held(Command& command) noexcept {
  const uint64_t epoch = std::exchange(command.epoch, 0);
  if (epoch == 0) return;
  HeldCounts& counts = never_destroyed<HeldCounts>();
  if (const auto entry = counts.find(epoch); --entry->second == 0 && epoch != current_epoch) counts.erase(entry);
}

bool has_held_command(uint64_t first, uint64_t end, const Command* except) {
  const HeldCounts& counts = never_destroyed<HeldCounts>();
  const std::lock_guard lock(graph_mutex);
  for (auto entry = counts.lower_bound(first); entry != counts.end() && entry->first < end; ++entry)
    if (entry->second > (except && except->epoch == entry->first ? 1 : 0)) return true;
  return false;
}

} // namespace candor::runtime
