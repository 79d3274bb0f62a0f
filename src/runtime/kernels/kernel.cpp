#include "runtime/kernels/kernel.hpp"

#include "runtime/kernels/registry.hpp"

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

} // namespace

image::KernelRecord& Kernel::record() const {
  if (image::KernelRecord* permanent = permanent_record_) return *permanent;
  for (image::KernelRecord* each : all_kernel_records())
    if (each->state == this) return *each;
  raise(Report(Code::bad_bundle, "the library that holds the kernel has been unloaded")
            .fix("keep the library loaded while its kernel ids and bundles are in use"));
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
