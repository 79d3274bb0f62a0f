// Decides which code serves a launch that has found none for exactly its variant, and which variants are lowered in the
// background. A kernel's variants are bounded: each one beyond the first few needs twice as many launches as the last.
#include "diagnostic/log.hpp"
#include "diagnostic/settings.hpp"
#include "format/precompiled.hpp"
#include "runtime/cache/history.hpp"
#include "runtime/kernels/background.hpp"
#include "runtime/kernels/kernel.hpp"
#include "runtime/kernels/registry.hpp"

namespace candor::runtime {
namespace {

/// A kernel gets this many group sizes and assumptions at once for each set of constants, and this many such sets.
constexpr size_t max_variants = 8;
constexpr size_t max_constant_sets = 8;

/// Larger constants are always built in, since they may not fit the kernel's arguments.
constexpr size_t max_varying_bytes = 512;

/// The first variant that is served by general code gets its own after this many launches.
constexpr uint64_t launches_for_promotion = 16;
constexpr size_t max_demands = 32;

bool is_general(const Variant& variant) {
  return variant.local[0] == 0 && variant.assumptions == ArgumentAssumptions();
}

/// Holds copies of images, so that their library may be unloaded.
struct CopiedImages {
  explicit CopiedImages(std::span<const image::View> images) {
    bytes.reserve(images.size());
    for (const image::View& image : images)
      views.push_back(open_image(reinterpret_cast<const image::Header*>(bytes.emplace_back(image.bytes()).data())));
  }

  std::vector<std::string> bytes;
  std::vector<image::View> views;
};

} // namespace

bool Kernel::specializes() {
  static const bool setting = settings::specialize.flag_or(true);
  return setting;
}

Variant Kernel::within_bounds(const Device& device, Variant variant) const {
  const auto count = [&](const auto& is_counted) {
    size_t found = 0;
    for (const Binary* binary = binaries_.load(std::memory_order_acquire); binary; binary = binary->next)
      found += &binary->device == &device && binary->variant.checks == variant.checks && is_counted(binary->variant);
    return found;
  };
  const auto has_same_constants = [&](const Variant& other) {
    return other.constants == variant.constants && other.constants_vary == variant.constants_vary;
  };
  size_t constant_bytes = 0;
  for (const Specialization& constant : variant.constants) constant_bytes += constant.bytes.size();
  if (constant_bytes != 0 && constant_bytes <= max_varying_bytes && count(has_same_constants) == 0 &&
      facts.closure_size + 2 * max_varying_bytes <= device.info.max_argument_bytes &&
      count([](const Variant& other) { return !other.constants.empty(); }) >= max_constant_sets) {
    variant.constants_vary = true;
    for (Specialization& constant : variant.constants) std::ranges::fill(constant.bytes, 0);
    if (find(device, variant)) return variant;
  }
  const size_t specialized =
      count([&](const Variant& other) { return !is_general(other) && has_same_constants(other); });
  if (specialized >= (specializes() ? max_variants : 0)) {
    variant.local = {};
    variant.assumptions = {};
  }
  return variant;
}

const Binary* Kernel::built_binary_for(const Device& device, const Variant& variant) const {
  const uint64_t group_size = uint64_t{variant.local[0]} * variant.local[1] * variant.local[2];
  const auto found = std::ranges::find_if(built_, [&](const Binary* binary) {
    return &binary->device == &device && precompiled::covers(binary->variant, variant) &&
           group_size <= binary->info.max_group_size;
  });
  return found == built_.end() ? nullptr : *found;
}

/// Counts a launch of `variant` that more general code serves, and starts to lower the variant if it is launched often.
void Kernel::count_demand(const image::KernelRecord& record, Device& device, const Variant& variant) {
  if (!specializes() || device.adopted_context) return;
  std::unique_lock lock(demands_mutex_);
  auto demand = std::ranges::find_if(
      demands_, [&](const Demand& each) { return each.device == &device && each.variant == variant; });
  if (demand == demands_.end()) {
    if (demands_.size() == max_demands) demands_.erase(demands_.begin());
    demand = demands_.insert(demands_.end(), {&device, variant});
  }
  if (++demand->launches < launches_for_promotion << promotions_ || demand->is_promoted) return;
  demand->is_promoted = true;
  ++promotions_;
  lock.unlock();
  build_later(record, device, variant, nullptr);
}

const Binary& Kernel::find_or_build(const image::KernelRecord& record, Device& device, const Variant& variant) {
  std::unique_lock demands(demands_mutex_);
  const Binary* binary = built_binary_for(device, variant);
  demands.unlock();
  if (!binary) binary = find(device, within_bounds(device, variant));
  if (!binary) {
    const std::lock_guard lock(building_);
    if (const Binary* exact = find(device, variant)) return *exact;
    const Variant bounded = within_bounds(device, variant);
    binary = find(device, bounded);
    if (!binary) binary = &build_now(record, device, bounded);
  }
  if (binary->variant != variant) count_demand(record, device, variant);
  return *binary;
}

/// `profile` gets the binary if the variant has scalars.
void Kernel::build_later(const image::KernelRecord& record, Device& device, const Variant& variant,
                         ScalarProfile* profile) {
  const auto images = std::make_shared<const CopiedImages>(with_imports(open_image(record.image)));
  const LowerRequest request = request_for(record.index, images->views, device, variant);
  lower_in_background(device, [=, this, &device]() -> std::function<void()> {
    LoweredCode code = lower_with_cache(request, images->views, facts.name, device);
    if (profile) remember_request(hash_of_images(images->views), device, request);
    return [=, this, &device, code = std::move(code)] {
      const std::lock_guard lock(building_);
      if (profile) {
        const Binary& specialized = keep(load(device, variant, code));
        profile->add(specialized, specialized.variant.scalars);
      } else if (!find(device, variant)) {
        publish_as(install(request, hash_of_images(images->views), device, code), variant);
      }
      log::at(log::Level::debug, "a faster variant of {} is ready on {}: {}", facts.name, device.id, code.path);
    };
  });
}

const Binary* Kernel::with_scalars(const image::KernelRecord& record, const Binary& binary, const std::byte* closure) {
  if (const Binary* specialized = binary.profile->find(closure)) return specialized;
  if (const std::optional<Variant> wanted = binary.profile->observe(closure)) [[unlikely]]
    build_later(record, binary.device, *wanted, binary.profile);
  return nullptr;
}

void Kernel::build(Device& device, std::vector<Specialization> constants) {
  const Binary& made = binary(record(), device, {.local = fixed_local(facts), .constants = std::move(constants)});
  const std::lock_guard lock(demands_mutex_);
  if (std::ranges::count(built_, &made) == 0) built_.push_back(&made);
}

} // namespace candor::runtime
