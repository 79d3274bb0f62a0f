// Finds two commands that nothing orders, and that touch the same bytes of USM. Only the order that the program has
// asked for counts, so a race is found even where the commands happen to run one after the other.
#include "runtime/tools/checks/checked_command.hpp"

#include <algorithm>
#include <cstring>
#include <deque>

namespace candor::runtime {
namespace {

/// A command's list of spans is cut short at this length, which can only hide a race.
constexpr size_t max_spans = 1 << 16;

constexpr uint64_t page_bytes = uint64_t{1} << abi::mark_page_shift;

struct Recent {
  std::deque<std::shared_ptr<CheckedCommand>> commands;
  uint64_t count = 0;
};

void take_spans(std::byte* plane, uint64_t begin, uint64_t end, uint64_t base, std::vector<abi::Span>& spans) {
  const auto is_set = [](std::byte mark) { return mark != std::byte{0}; };
  for (std::byte* at = plane + begin; spans.size() < max_spans;) {
    std::byte* const first = std::find_if(at, plane + end, is_set);
    if (first == plane + end) break;
    auto* const gap = static_cast<std::byte*>(std::memchr(first, 0, plane + end - first));
    at = gap ? gap : plane + end;
    spans.push_back({base + (first - plane), static_cast<uint64_t>(at - first)});
  }
  std::memset(plane + begin, 0, end - begin);
}

std::optional<abi::Span> overlap(const abi::Span& a, const abi::Span& b) {
  const uint64_t begin = std::max(a.base, b.base);
  const uint64_t end = std::min(a.base + a.bytes, b.base + b.bytes);
  return begin < end ? std::optional(abi::Span{begin, end - begin}) : std::nullopt;
}

std::optional<abi::Span> first_overlap(const std::vector<abi::Span>& some, const std::vector<abi::Span>& others) {
  auto a = some.begin();
  auto b = others.begin();
  while (a != some.end() && b != others.end()) {
    if (const std::optional<abi::Span> common = overlap(*a, *b)) return common;
    if (a->base < b->base)
      ++a;
    else
      ++b;
  }
  return std::nullopt;
}

bool have_memory_in_common(const CheckedCommand& one, const CheckedCommand& other) {
  for (const MemoryUse& a : one.uses)
    for (const MemoryUse& b : other.uses)
      if (a.is_usm() && b.is_usm() && overlap(a.span, b.span)) return true;
  return false;
}

std::string describe_access(const CheckedCommand& command, const MemoryUse& use, bool writes) {
  const std::string through =
      use.capture && !use.capture->name.empty() ? format(" through `{}`", use.capture->name) : "";
  return format("{} {}{}, submitted at {}", command.title(), writes ? "writes" : "reads", through,
                describe(command.where));
}

std::optional<Report> find_race(const CheckedCommand& first, const CheckedCommand& second) {
  for (const MemoryUse& a : first.uses)
    for (const MemoryUse& b : second.uses)
      for (const auto& [first_writes, second_writes] :
           {std::pair(true, false), std::pair(true, true), std::pair(false, true)}) {
        const std::optional<abi::Span> common =
            first_overlap(first_writes ? a.writes : a.reads, second_writes ? b.writes : b.reads);
        if (!common) continue;
        const uint64_t offset = common->base - b.info.allocation.address;
        Report report(Code::usm_race, "{} {} memory that {} {}, and nothing orders them", second.title(),
                      second_writes ? "writes" : "reads", first.title(), first_writes ? "writes" : "reads");
        return second.device->about(report)
            .at(second.where)
            .fact("offset", offset)
            .fact("bytes", common->bytes)
            .note("first", "{}", describe_access(first, a, first_writes))
            .note("second", "{}", describe_access(second, b, second_writes))
            .note("memory", "bytes {} to {} of {}", offset, offset + common->bytes - 1, describe(b.info.allocation))
            .fix("pass the first one's event to the second, wait between them, or use one in-order queue");
      }
  return std::nullopt;
}

} // namespace

uint64_t mark_bytes(const abi::Span& span) { return 2 * span.bytes + span.bytes / page_bytes + 1; }

void collect_marks(MemoryUse& use) {
  const uint64_t size = use.span.bytes;
  std::byte* const pages = use.marks.get() + 2 * size;
  const uint64_t count = size / page_bytes + 1;
  for (uint64_t page = 0; page < count; ++page) {
    const uint64_t begin = page * page_bytes;
    for (; page < count && pages[page] != std::byte{0}; ++page) pages[page] = {};
    if (page * page_bytes == begin) continue;
    const uint64_t end = std::min(page * page_bytes + abi::short_access_bytes, size);
    take_spans(use.marks.get(), begin, end, use.span.base, use.reads);
    take_spans(use.marks.get() + size, begin, end, use.span.base, use.writes);
  }
  use.marks.reset();
}

void CheckedCommand::find_unordered(const Operation& operation, bool may_follow_any) {
  auto& [recent, count] = never_destroyed<Recent>();
  while (!recent.empty() && (recent.front()->is_known_finished || recent.size() == window)) recent.pop_front();
  if (recent.empty() && !queue_->may_race()) return;
  serial_ = ++count;
  // A bit of `follows_` may be left over from an older command with the same index, so the serials are compared too.
  const auto precedes = [](const CheckedCommand& earlier, const CheckedCommand& later) {
    return &earlier == &later || (earlier.serial_ < later.serial_ && later.follows_[earlier.serial_ % window]);
  };
  const bool is_barrier = operation.waits_for_queue();
  for (const std::shared_ptr<CheckedCommand>& earlier : recent) {
    if (earlier->is_known_finished) continue;
    const auto leads_here = [&](const std::shared_ptr<CheckedCommand>& direct) { return precedes(*earlier, *direct); };
    if (may_follow_any || std::ranges::any_of(before_, leads_here)) {
      follows_.set(earlier->serial_ % window);
    } else if (is_barrier && earlier->queue_ == queue_) {
      follows_.set(earlier->serial_ % window);
      follows_ |= earlier->follows_;
    } else if (have_memory_in_common(*earlier, *this)) {
      unordered_.push_back(earlier);
      earlier->unordered_.push_back(shared_from_this());
    }
  }
  recent.push_back(shared_from_this());
}

/// A pair is compared by the one that finishes last. A command is blamed once, since one missing wait makes many pairs.
std::optional<Report> CheckedCommand::compare_with_unordered() {
  for (const std::shared_ptr<CheckedCommand>& other : std::exchange(unordered_, {})) {
    if (!other->has_finished_ || other->is_blamed_) continue;
    if (std::optional<Report> race = other->serial_ < serial_ ? find_race(*other, *this) : find_race(*this, *other)) {
      is_blamed_ = true;
      other->is_blamed_ = true;
      return race;
    }
  }
  return std::nullopt;
}

} // namespace candor::runtime
