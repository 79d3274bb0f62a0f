#include "runtime/kernels/kernel.hpp"

#include "diagnostic/log.hpp"
#include "diagnostic/settings.hpp"
#include "format/launch_abi.hpp"
#include "runtime/base/observer.hpp"
#include "runtime/devices/exit_handlers.hpp"
#include "runtime/kernels/kernel_cache.hpp"
#include "runtime/kernels/precompiled.hpp"
#include "runtime/kernels/registry.hpp"

#include <chrono>
#include <gnu/libc-version.h>
#include <unordered_map>

namespace candor::runtime {
namespace {

struct SharedKernels {
  std::mutex mutex;
  std::unordered_map<std::string, Kernel*> by_identity;
};

/// Returns a string that is equal for copies of one kernel. The facts hold its symbol and a hash of its code. Paths are
/// left out, because two source files may spell the same path differently.
std::string identity_of(KernelFacts facts) {
  facts.file.clear();
  facts.debug = false;
  for (AspectUse& use : facts.used_aspects) use.file.clear();
  return encode(facts);
}

void suggest_precompiling(Report& failure, const std::string& why_not) {
  if (failure.diagnostic().code != info_of(Code::toolchain_missing).name) return;
  if (!why_not.empty()) failure.note("cause", "the precompiled kernels cannot serve, since {}", why_not);
  failure.fix("or, on a machine that has LLVM, run `candor precompile` on the program");
}

} // namespace

image::KernelRecord& Kernel::record() const {
  if (image::KernelRecord* permanent = permanent_record_) return *permanent;
  for (image::KernelRecord* each : all_kernel_records())
    if (each->state == this) return *each;
  raise(Report(Code::bad_bundle, "the library that holds the kernel has been unloaded"));
}

Kernel& Kernel::intern(image::KernelRecord& record) {
  const image::View image = open_image(record.image);
  KernelFacts facts;
  try {
    facts = decode_facts(image.facts(record.index));
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    raise(Report(Code::bad_image, "the facts of a kernel are damaged: {}", error.what()).fix("rebuild the program"));
  }

  auto& [mutex, by_identity] = never_destroyed<SharedKernels>();
  const std::lock_guard lock(mutex);
  if (record.state) return *static_cast<Kernel*>(record.state);
  // What an image imports may differ between libraries, and is not in the hash.
  const bool can_merge = !facts.symbol.empty() && image.imports().empty();
  Kernel*& kernel =
      by_identity[can_merge ? identity_of(facts)
                            : format("{} {} {}", static_cast<void*>(&record), image.hash().hex(), record.index)];
  if (!kernel) kernel = new Kernel(std::move(facts), Origin::single_source);
  tsan::release(kernel);
  std::atomic_ref(record.state).store(kernel, std::memory_order_release);
  return *kernel;
}

size_t Kernel::count_specialized_variants(const Device& device, const Variant& like) const {
  size_t count = 0;
  for (const Binary* binary = binaries_.load(std::memory_order_acquire); binary; binary = binary->next)
    count += &binary->device == &device &&
             (binary->variant.local[0] != 0 || binary->variant.assumptions != ArgumentAssumptions()) &&
             binary->variant.constants == like.constants && binary->variant.checks == like.checks;
  return count;
}

const Binary& Kernel::find_or_build(const image::KernelRecord& record, Device& device, Variant variant) {
  static const size_t most = settings::specialize.flag_or(true) ? max_variants : 0;
  const auto find_within_bound = [&] {
    if (const Binary* exact = find(device, variant); exact || count_specialized_variants(device, variant) < most)
      return exact;
    variant.local = {};
    variant.assumptions = {};
    return find(device, variant);
  };
  if (const Binary* known = find_within_bound()) return *known;
  const std::lock_guard lock(building_);
  if (const Binary* known = find_within_bound()) return *known;

  const auto start = std::chrono::steady_clock::now();
  const std::string name = format("prepare {}", facts.name);
  const Activity activity("lowering", name, source_location(facts.file.c_str(), facts.line));
  const std::vector<image::View> images = with_imports(open_image(record.image));
  LowerRequest request{record.index, device.target(), variant};
  if (facts.constants.empty() && images.size() == 1) request.variant.constants.clear(); // The kernel reads none.

  LoweredCode code;
  Precompiled stored = find_precompiled(request, images);
  if (std::optional<precompiled::Entry>& entry = stored.entry) {
    if (entry->reply.failure) raise(Report(*entry->reply.failure));
    if (const Binary* loaded = find(device, entry->request.variant)) return publish_as(*loaded, variant);
    request = entry->request;
    code = {std::move(entry->reply.lowered), std::move(entry->binary)};
  } else {
    // CPU code is tuned for the model, and linked against this C library.
    const std::string machine = format("{} {}", device.info.name, gnu_get_libc_version());
    code = with_context([&](Report& report) { suggest_precompiling(report, stored.why_not); },
                        [&] { return lower_with_cache(request, images, facts.name, machine); });
  }

  auto binary = std::make_unique<Binary>(device, request.variant, code.lowered);
  const DriverStartup startup; // The driver may start its compiler now.
  device.check(device.adapter.kernel_load(device.session(), code.binary.data(), code.binary.size(),
                                          code.path.empty() ? nullptr : code.path.c_str(), abi::entry, &binary->native,
                                          &binary->info));
  const Binary& loaded = publish(std::move(binary));
  log::at(log::Level::debug, "{} is ready on {} after {:.1f} ms: {}", facts.name, device.id,
          std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count(),
          stored.entry ? "precompiled for " + request.target.processor : code.path);
  return publish_as(loaded, variant);
}

const Binary& Kernel::publish_as(const Binary& loaded, const Variant& variant) {
  if (loaded.variant == variant) return loaded; // NOLINT(bugprone-return-const-ref-from-parameter): never freed
  auto alias = std::make_unique<Binary>(loaded);
  alias->variant = variant;
  return publish(std::move(alias));
}

Kernel& Kernel::named(Origin origin, const std::string& name) {
  auto& [mutex, by_identity] = never_destroyed<SharedKernels>();
  const std::lock_guard lock(mutex);
  Kernel*& kernel = by_identity[format("{}:{}", static_cast<int>(origin), name)];
  if (!kernel) kernel = new Kernel({.name = name}, origin);
  return *kernel;
}

const Binary& Kernel::built_in_binary(Device& device) {
  const std::lock_guard lock(building_);
  if (const Binary* known = find(device, {})) return *known;
  auto binary = std::make_unique<Binary>(device);
  device.check(device.adapter.kernel_load(device.session(), nullptr, 0, nullptr, facts.name.c_str(), &binary->native,
                                          &binary->info));
  return publish(std::move(binary));
}

const Binary& Kernel::publish(std::unique_ptr<Binary> binary) {
  binary->next = binaries_.load(std::memory_order_relaxed);
  tsan::release(this);
  binaries_.store(binary.get(), std::memory_order_release);
  return *binary.release();
}

} // namespace candor::runtime
