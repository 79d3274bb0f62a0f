#include "runtime/habits.hpp"

#include "runtime/kernel.hpp"
#include "runtime/usm.hpp"

#include <sycl/detail/binding.hpp>

#include <algorithm>
#include <cstring>

namespace candor::runtime {
namespace {

/// A buffer stands for itself by the address of its storage object, which is in no USM allocation.
UsmExtent extent_of_accessor(const Command& command, const Capture& capture) {
  const uint64_t accessor = command.captured<uint64_t>(capture.offset + offsetof(detail::buffer_binding, accessor));
  if (accessor == 0) return {};
  const auto storage =
      reinterpret_cast<uintptr_t>(std::ranges::find(command.requirements, accessor, &Requirement::accessor)->storage);
  return {storage, storage};
}

void look_at_pointers(const Command& command, const std::vector<Capture>& captures, Habits& habits) {
  uint64_t all_bits = 0;
  uint32_t apart = 0;
  bool all_known = captures.size() <= Habits::mask_bits;
  std::array<UsmExtent, Habits::mask_bits> extents;  // NOLINT(*-member-init): each is written before it is read
  std::array<uintptr_t, Habits::mask_bits> pointers; // NOLINT(*-member-init)
  for (size_t i = 0; i < captures.size(); ++i) {
    const Capture& capture = captures[i];
    const uintptr_t pointer =
        capture.kind == Capture::Kind::local_accessor ? 0 : command.captured<uint64_t>(capture.offset);
    all_bits |= pointer;
    if (!all_known) continue;
    const bool is_accessor = capture.kind == Capture::Kind::accessor;
    extents[i] = is_accessor ? extent_of_accessor(command, capture) : pointer == 0 ? UsmExtent{} : usm_extent(pointer);
    pointers[i] = is_accessor ? extents[i].begin : pointer;
    all_known = pointers[i] == 0 || extents[i].begin != 0;
    apart |= 1U << i;
    // A pointer to the start of one allocation may also be to the end of another.
    for (size_t j = 0; j < i && pointers[i] != 0; ++j)
      if (extents[i].begin == extents[j].begin || pointers[i] == extents[j].end || pointers[j] == extents[i].end)
        apart &= ~(1U << i | 1U << j);
  }
  habits.apart = all_known ? apart : 0;
  habits.aligned = all_bits % Habits::alignment == 0;
}

} // namespace

Habits habits_of(const Command& command) {
  const KernelFacts& facts = command.launch.kernel->facts;
  Habits habits;
  look_at_pointers(command, facts.captures, habits);
  for (size_t i = 0; i < std::min(facts.integers.size(), Habits::mask_bits); ++i)
    habits.small |= command.captured<uint64_t>(facts.integers[i]) <= INT32_MAX ? 1U << i : 0;
  for (size_t i = 0; i < std::min(facts.local_shapes.size(), habits.local_shapes.size()); ++i)
    if (const uint64_t value = command.captured<uint64_t>(facts.local_shapes[i]); value < UINT16_MAX)
      habits.local_shapes[i] = value + 1;
  return habits;
}

} // namespace candor::runtime
