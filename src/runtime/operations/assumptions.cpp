#include "runtime/operations/assumptions.hpp"

#include <sycl/detail/binding.hpp>

#include <algorithm>
#include <cstring>

namespace candor::runtime {
namespace {

/// Returns the addresses of an accessor's buffer. Where a buffer has no address, its storage object stands for it.
Interval bytes_of_accessor(const Operation& operation, const Capture& capture) {
  const uint64_t accessor =
      operation.arguments.captured<uint64_t>(capture.offset + offsetof(detail::buffer_binding, accessor));
  if (accessor == 0) return {};
  const Requirement& need = *operation.requirement_of(accessor);
  const bool has_address = !operation.device->takes_parameters() && need.end != need.begin;
  const auto first = reinterpret_cast<int64_t>(has_address ? need.address : need.storage);
  return {first, has_address ? first + static_cast<int64_t>(need.bytes()) - 1 : first};
}

/// Equal pointers mostly alias. Guessing so saves lowering a variant that the launch would then reject.
void examine_pointers(const Operation& operation, const std::vector<Capture>& captures,
                      ArgumentAssumptions& assumptions) {
  uint64_t all_bits = 0;
  std::array<int64_t, ArgumentAssumptions::mask_bits> starts; // NOLINT(*-member-init): It is written first.
  for (size_t i = 0; i < captures.size(); ++i) {
    const Capture& capture = captures[i];
    const int64_t pointer =
        capture.kind == Capture::Kind::local_accessor ? 0 : operation.arguments.captured<int64_t>(capture.offset);
    all_bits |= pointer;
    if (i >= ArgumentAssumptions::mask_bits) continue;
    starts[i] = capture.kind == Capture::Kind::accessor ? bytes_of_accessor(operation, capture).low : pointer;
    assumptions.no_alias |= 1U << i;
    for (size_t j = 0; j < i; ++j)
      if (starts[i] == starts[j]) assumptions.no_alias &= ~(1U << i | 1U << j);
  }
  assumptions.aligned = all_bits % ArgumentAssumptions::alignment == 0;
}

uint32_t compare_footprints(const Operation& operation, const Footprints& footprints) {
  std::array<Interval, Footprints::most_steps> results;         // NOLINT(*-member-init): It is written first.
  std::array<Interval, ArgumentAssumptions::mask_bits> touched; // NOLINT(*-member-init)
  footprints.evaluate(operation.arguments.data(), results);
  uint32_t aliasing = 0;
  for (size_t i = 0; i < footprints.captures.size(); ++i) {
    const Footprint& one = footprints.captures[i];
    const Capture& capture = operation.kernel->facts.captures[one.capture];
    touched[i] = capture.kind == Capture::Kind::accessor ? bytes_of_accessor(operation, capture) : results[one.step];
    for (size_t j = 0; j < i; ++j)
      if (const Footprint& other = footprints.captures[j];
          touched[i].overlaps(touched[j]) && (one.written || other.written))
        aliasing |= 1U << one.capture | 1U << other.capture;
  }
  return aliasing;
}

/// Most launches repeat the pointers and sizes of an earlier one, and then its result still holds.
struct CachedAliasing {
  static constexpr size_t most_inputs = 16;

  /// The footprints read these bits of the eight bytes that end at `end` in the arguments.
  struct Input {
    uint32_t end;
    uint32_t bits;
    uint64_t value;

    /// The launch header comes first, so there are always eight bytes.
    uint64_t read(const Operation& operation) const {
      uint64_t word = 0;
      std::memcpy(&word, operation.arguments.data() + end - sizeof word, sizeof word);
      return word >> (64 - bits);
    }
  };

  bool holds_for(const Operation& operation, const Footprints& footprints) const {
    return subject == &footprints && operation.requirements.empty() &&
           std::all_of(inputs.begin(), inputs.begin() + count,
                       [&](const Input& input) { return input.read(operation) == input.value; });
  }

  /// A result is not kept if it depends on a buffer, whose size is not among the arguments.
  void renew(const Operation& operation, const Footprints& footprints) {
    aliasing = compare_footprints(operation, footprints);
    subject = nullptr;
    if (!operation.requirements.empty()) return;
    count = 0;
    for (const IntervalStep& step : footprints.steps) {
      if (step.operation != IntervalStep::Operation::argument) continue;
      if (count == most_inputs) return;
      Input& input = inputs[count++] = {static_cast<uint32_t>(step.immediate.low + step.bits / 8), step.bits, 0};
      input.value = input.read(operation);
    }
    subject = &footprints;
  }

  const Footprints* subject; ///< It belongs to a binary, which lasts as long as the process.
  uint32_t aliasing;
  uint32_t count;
  std::array<Input, most_inputs> inputs;
};

} // namespace

ArgumentAssumptions assumptions_of(const Operation& operation) {
  const KernelFacts& facts = operation.kernel->facts;
  ArgumentAssumptions assumptions;
  examine_pointers(operation, facts.captures, assumptions);
  for (size_t i = 0; i < std::min(facts.integers.size(), ArgumentAssumptions::mask_bits); ++i)
    assumptions.fits_int32 |= operation.arguments.captured<uint64_t>(facts.integers[i]) <= INT32_MAX ? 1U << i : 0;
  for (size_t i = 0; i < std::min(facts.local_shapes.size(), assumptions.local_shapes.size()); ++i)
    if (const uint64_t value = operation.arguments.captured<uint64_t>(facts.local_shapes[i]); value < UINT16_MAX)
      assumptions.local_shapes[i] = value + 1;
  return assumptions;
}

[[gnu::hot]] uint32_t aliasing_captures(const Operation& operation, const Footprints& footprints) {
  thread_local std::array<CachedAliasing, 16> cache{};
  constexpr uint64_t golden_ratio = 0x9e3779b97f4a7c15; // Multiplying by it hashes an address into the top bits.
  CachedAliasing& cached = cache[reinterpret_cast<uintptr_t>(&footprints) * golden_ratio >> 60];
  if (!cached.holds_for(operation, footprints)) cached.renew(operation, footprints);
  return cached.aliasing;
}

} // namespace candor::runtime
