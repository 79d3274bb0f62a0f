#include "runtime/kernels/scalar_profile.hpp"

#include "support/tsan.hpp"

#include <algorithm>
#include <utility>

namespace candor::runtime {
namespace {

/// The first request needs a streak of this length. If the values change after all, each further request needs one that
/// is eight times as long.
constexpr uint64_t first_streak = 3;
constexpr uint32_t max_requests = 4;

uint64_t value_in(const std::byte* closure, const Scalar& scalar) {
  // The launch header precedes the closure, so there are always eight bytes that end with the scalar.
  uint64_t word = 0;
  std::memcpy(&word, closure + scalar.offset + scalar.bytes - sizeof word, sizeof word);
  return word >> 8 * (sizeof word - scalar.bytes);
}

} // namespace

ScalarProfile::ScalarProfile(Variant variant, const Lowered& lowered)
    : last_request_(std::move(variant)), candidates_(lowered.scalars), latest_(candidates_), streaks_(latest_.size()) {}

const Binary* ScalarProfile::find(const std::byte* closure) const {
  const size_t count = tsan::acquired(this, specialized_count_.load(std::memory_order_acquire));
  for (const auto& [binary, scalars] : std::span(specialized_).first(count))
    if (std::ranges::all_of(*scalars, [&](const Scalar& each) { return value_in(closure, each) == each.value; }))
      return binary;
  return nullptr;
}

std::optional<Variant> ScalarProfile::observe(const std::byte* closure) {
  if (requests_.load(std::memory_order_relaxed) == max_requests) return std::nullopt;
  const std::unique_lock lock(mutex_, std::try_to_lock);
  if (!lock || requests_ == max_requests) return std::nullopt;
  const uint64_t needed = first_streak << 3 * requests_;
  bool is_due = false;
  for (size_t i = 0; i < latest_.size(); ++i) {
    const uint64_t value = value_in(closure, latest_[i]);
    // A larger value is probably an address or a seed, which the next run would not have.
    streaks_[i] = std::exchange(latest_[i].value, value) == value && value <= UINT32_MAX ? streaks_[i] + 1 : 1;
    is_due |= value < candidates_[i].value && streaks_[i] == needed;
  }
  if (!is_due) return std::nullopt;

  std::vector<Scalar> steady;
  for (size_t i = 0; i < latest_.size(); ++i)
    if (streaks_[i] >= needed) steady.push_back(latest_[i]);
  if (steady == last_request_.scalars) return std::nullopt; // That variant is on its way.
  last_request_.scalars = std::move(steady);
  ++requests_;
  return last_request_;
}

void ScalarProfile::add(const Binary& binary, const std::vector<Scalar>& scalars) {
  const std::lock_guard lock(mutex_);
  if (specialized_count_ == specialized_.size()) return;
  specialized_[specialized_count_] = {&binary, &scalars};
  tsan::release(this);
  ++specialized_count_;
}

} // namespace candor::runtime
