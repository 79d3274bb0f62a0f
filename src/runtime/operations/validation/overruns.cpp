#include "runtime/operations/validation/overruns.hpp"

#include "diagnostic/log.hpp"
#include "runtime/memory/epochs.hpp"
#include "runtime/memory/usm.hpp"
#include "runtime/operations/kernel_reports.hpp"

#include <sycl/detail/binding.hpp>

#include <bitset>

namespace candor::runtime {
namespace {

/// One launch evaluates at most this many steps, which takes about 0.3 ms.
constexpr int64_t steps_per_launch = 20'000;

/// Looking an allocation up costs as much as this many steps.
constexpr int64_t steps_per_lookup = 8;

/// The memory that a capture stands for.
struct Array {
  Interval bytes; ///< These count from the captured address, and `high` is the end.
  bool is_bounded = false;
  std::optional<UsmAllocation> allocation{};
};

class OverrunSearch {
public:
  OverrunSearch(const Operation& operation, const LaunchBuilder& launch, const Lowered& lowered)
      : operation_(operation), launch_(launch), model_(lowered.access_model), footprints_(lowered.footprints),
        facts_(operation.kernel->facts) {}

  void run() {
    const std::bitset<ArgumentAssumptions::mask_bits> is_safe = captures_within_bounds();
    for (const CertainAccess& access : model_.accesses) {
      if (access.capture < is_safe.size() && is_safe[access.capture]) continue;
      budget_ -= steps_per_lookup;
      const std::optional<Array> array = array_of(facts_.captures[access.capture]);
      if (!array || (!array->is_bounded && operation_.kernel->overruns.has_warned)) continue;
      const std::optional<AccessModel::Witness> witness = search(access, *array, false);
      if (!witness || is_view_of_other_array(access, *array, witness->offset)) continue;
      Report report = describe(access, *array, *witness);
      if (array->is_bounded) raise(report);
      if (operation_.kernel->overruns.has_warned.exchange(true)) continue;
      log::at(log::Level::warning, "{}", report.diagnostic().text());
    }
  }

  int64_t steps_taken() const { return steps_per_launch - budget_; }

private:
  /// Returns the pointers whose whole footprint lies in their array. In a correct launch, those are nearly all.
  std::bitset<ArgumentAssumptions::mask_bits> captures_within_bounds() {
    std::array<Interval, Footprints::most_steps> results; // NOLINT(*-member-init): It is written first.
    footprints_.evaluate(operation_.arguments.data(), results);
    budget_ -= std::ssize(footprints_.steps);
    std::bitset<ArgumentAssumptions::mask_bits> within;
    for (const Footprint& footprint : footprints_.captures) {
      const Capture& capture = facts_.captures[footprint.capture];
      if (capture.kind != Capture::Kind::pointer) continue;
      budget_ -= steps_per_lookup;
      const std::optional<Array> array = array_of(capture);
      const auto start = operation_.arguments.captured<int64_t>(capture.offset);
      within[footprint.capture] =
          array && Interval{start + array->bytes.low, start + array->bytes.high - 1}.contains(results[footprint.step]);
    }
    return within;
  }

  std::optional<Array> array_of(const Capture& capture) const {
    if (const std::optional<uint64_t> bytes = launch_.bound_of(capture))
      return Array{{0, static_cast<int64_t>(*bytes)}, true};
    if (capture.kind == Capture::Kind::accessor) {
      const Requirement* need =
          operation_.requirement_of(operation_.arguments.captured<detail::buffer_binding>(capture.offset).accessor);
      return need ? std::optional(Array{{0, static_cast<int64_t>(need->bytes())}}) : std::nullopt;
    }
    std::optional<UsmAllocation> usm = find_usm(operation_.arguments.captured<const void*>(capture.offset));
    if (!usm) return std::nullopt;
    const auto first = static_cast<int64_t>(usm->address - operation_.arguments.captured<uintptr_t>(capture.offset));
    return Array{{first, first + static_cast<int64_t>(usm->bytes)}, false, std::move(usm)};
  }

  std::optional<AccessModel::Witness> search(const CertainAccess& access, const Array& array, bool is_wanted_inside) {
    const Interval starts{array.bytes.low, array.bytes.high - access.bytes};
    return model_.search(access, operation_.arguments.data(), starts, is_wanted_inside, budget_);
  }

  /// A pointer such as `array - lower_bound` may lie in an allocation that the kernel never touches.
  bool is_view_of_other_array(const CertainAccess& access, const Array& array, int64_t offset) {
    if (!array.allocation) return false;
    const auto start = operation_.arguments.captured<uintptr_t>(facts_.captures[access.capture].offset);
    const std::optional<UsmAllocation> reached = find_usm(reinterpret_cast<const void*>(start + offset));
    return reached && reached->address != array.allocation->address && !search(access, array, true);
  }

  Report describe(const CertainAccess& access, const Array& array, const AccessModel::Witness& witness) const {
    const detail::launch_request& request = launch_.request;
    std::array<uint64_t, 3> id{};
    std::array<uint64_t, 3> global{};
    for (unsigned axis = 0; axis < 3; ++axis) {
      const uint64_t group_size = facts_.kind == KernelKind::nd_range ? request.local[2 - axis] : 1;
      id[axis] = witness.variables[AccessModel::group_variable(axis)] * group_size +
                 witness.variables[AccessModel::local_variable(axis)];
      global[axis] = request.global[2 - axis];
    }
    const Capture& capture = facts_.captures[access.capture];
    const int64_t first_wrong =
        witness.offset < array.bytes.low ? witness.offset : std::max(witness.offset, array.bytes.high);
    const int64_t index = element_at(first_wrong, access.element_bytes);
    Report report = out_of_bounds({.name = name_of(capture, capture.kind == Capture::Kind::pointer),
                                   .writes = access.writes,
                                   .index = index,
                                   .size = array.bytes.high / access.element_bytes,
                                   .is_own_id = facts_.dimensions == 1 && std::cmp_equal(index, id[0])});
    report.fact("variable", capture.name);
    if (array.allocation) note_allocation(report, *array.allocation, -array.bytes.low);
    // The work-items of a range with reductions are not those that the user has asked for.
    if (request.user_dimensions == 0)
      add_work_item(report, access.place, facts_, id, global, 1);
    else
      report.fact("place", access.place).note("at", "{}", access.place);
    return operation_.about(report);
  }

  const Operation& operation_;
  const LaunchBuilder& launch_;
  const AccessModel& model_;
  const Footprints& footprints_;
  const KernelFacts& facts_;
  int64_t budget_ = steps_per_launch;
};

/// Hashes all that a search depends on. The epoch changes with each new allocation.
uint64_t fingerprint_of(const Operation& operation, const LaunchBuilder& launch, const AccessModel& model) {
  uint64_t hash = reinterpret_cast<uintptr_t>(&model) + (current_epoch.load(std::memory_order_relaxed) << 32);
  const auto add = [&](uint64_t word) { hash = std::rotl(hash + word, 29) * 0x9e3779b97f4a7c15; };
  for (const uint32_t position : model.inputs) add(operation.arguments.word_at(position));
  for (const Requirement& need : operation.requirements) add(need.bytes());
  for (const auto& [index, bytes] : launch.argument_bounds) add(bytes);
  return hash;
}

/// A kernel whose arguments keep changing earns one step with each launch, so in the long run only some of its launches
/// are searched. Threads may lose each other's updates, which changes only how many those are.
[[gnu::noinline]] bool search_if_affordable(const Operation& operation, const LaunchBuilder& launch,
                                            const Lowered& lowered) {
  std::atomic<int64_t>& credit = operation.kernel->overruns.credit;
  const int64_t earned = credit.load(std::memory_order_relaxed) + 1;
  credit.store(earned, std::memory_order_relaxed);
  const bool has_bounds = !launch.argument_bounds.empty();
  if (earned <= 0 && !has_bounds) return false;
  OverrunSearch search(operation, launch, lowered);
  search.run();
  if (!has_bounds) credit.store(earned - search.steps_taken(), std::memory_order_relaxed);
  return true;
}

} // namespace

[[gnu::noinline, gnu::hot]] void check_for_overruns(const Operation& operation, const LaunchBuilder& launch,
                                                    const Lowered& lowered) {
  const uint64_t fingerprint = fingerprint_of(operation, launch, lowered.access_model);
  auto& searched = operation.kernel->overruns.searched;
  std::atomic<uint64_t>& slot = searched[(fingerprint >> 32) % searched.size()];
  if (slot.load(std::memory_order_relaxed) != fingerprint && search_if_affordable(operation, launch, lowered))
    slot.store(fingerprint, std::memory_order_relaxed);
}

} // namespace candor::runtime
