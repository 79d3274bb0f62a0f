// How the code of a variant gets onto a device: from the program's precompiled code, from the cache or from lowering.
#include "diagnostic/log.hpp"
#include "diagnostic/settings.hpp"
#include "runtime/base/observer.hpp"
#include "runtime/cache/history.hpp"
#include "runtime/devices/exit_handlers.hpp"
#include "runtime/kernels/kernel.hpp"
#include "runtime/kernels/precompiled.hpp"
#include "runtime/kernels/registry.hpp"
#include "toolchain/build_failures.hpp"

#include <chrono>
#include <ranges>
#include <set>

namespace candor::runtime {
namespace {

/// This bounds the time that a program with very many kernels spends before its first command.
constexpr std::chrono::milliseconds max_time_to_load_ahead(100);

void suggest_precompiling(Report& failure, const std::string& why_not) {
  if (failure.diagnostic().code != info_of(Code::toolchain_missing).name) return;
  if (!why_not.empty()) failure.note("cause", "the precompiled kernels cannot serve, since {}", why_not);
  failure.fix("or, on a machine that has LLVM, run `candor precompile` on the program");
}

} // namespace

LowerRequest Kernel::request_for(uint64_t index, std::span<const image::View> images, const Device& device,
                                 Variant variant) const {
  if (facts.constants.empty() && images.size() == 1) { // The kernel reads none.
    variant.constants.clear();
    variant.constants_vary = false;
  }
  return {index, device.target(), std::move(variant)};
}

std::unique_ptr<Binary> Kernel::load(Device& device, const Variant& variant, const LoweredCode& code) const {
  auto binary = std::make_unique<Binary>(device, variant, code.lowered);
  const bool has_machine_code = !code.machine_code.empty();
  const std::string& bytes = has_machine_code ? code.machine_code : code.binary;
  const DriverStartup startup; // The driver may start its compiler now.
  const char* path = has_machine_code || code.path.empty() ? nullptr : code.path.c_str();
  const candor_status status = device.adapter.kernel_load(device.session(), bytes.data(), bytes.size(), path,
                                                          abi::entry, &binary->native, &binary->info);
  if (!status) return binary;
  Report failure = device.report(*status);
  if (status->kind == CANDOR_ERROR_BUILD)
    save_reproducer(failure, code.binary, device.target_traits().name, "the driver's compiler");
  raise(failure);
}

/// Loads and publishes lowered code, together with the code that earlier runs have had for the values of its scalars.
const Binary& Kernel::install(const LowerRequest& request, Hash images, Device& device, const LoweredCode& code) {
  std::unique_ptr<Binary> binary = load(device, request.variant, code);
  if (device.target_traits().loads_when_idle) remember_request(images, device, request);
  // An adopted context may be closed while a worker is still lowering for it.
  if (code.lowered.scalars.empty() || device.adopted_context || !specializes()) return publish(std::move(binary));

  auto profile = std::make_unique<ScalarProfile>(request.variant, code.lowered);
  const std::vector<LowerRequest> history = earlier_requests(images, device);
  for (const LowerRequest& earlier : std::views::reverse(history)) {
    if (earlier.kernel != request.kernel || earlier.variant != request.variant || earlier.variant.scalars.empty())
      continue;
    if (const std::optional<LoweredCode> cached = cached_code(earlier, images, device)) {
      const Binary& specialized = keep(load(device, earlier.variant, *cached));
      profile->add(specialized, specialized.variant.scalars);
    }
  }
  binary->profile = profile.get();
  const Binary& published = publish(std::move(binary));
  profile.release(); // NOLINT(bugprone-unused-return-value): the binary has it, and is never freed
  return published;
}

const Binary* Kernel::load_if_cached(const LowerRequest& request, Hash images, Device& device) {
  if (const Binary* loaded = find(device, request.variant)) return loaded;
  const std::optional<LoweredCode> code = cached_code(request, images, device);
  return code ? &install(request, images, device, *code) : nullptr;
}

const Binary& Kernel::build_now(const image::KernelRecord& record, Device& device, const Variant& variant) {
  const auto start = std::chrono::steady_clock::now();
  const std::string name = format("prepare {}", facts.name);
  const Activity activity("lowering", name, source_location(facts.file.c_str(), facts.line));
  const auto ready = [&](const Binary& binary, std::string_view from) -> const Binary& {
    log::at(log::Level::debug, "{} is ready on {} after {:.1f} ms: {}", facts.name, device.id,
            std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start).count(), from);
    return publish_as(binary, variant);
  };
  const std::vector<image::View> images = with_imports(open_image(record.image));
  const LowerRequest request = request_for(record.index, images, device, variant);
  if (const Binary* loaded = find(device, request.variant)) return publish_as(*loaded, variant);

  Precompiled stored = find_precompiled(request, images);
  if (std::optional<precompiled::Entry>& entry = stored.entry) {
    if (entry->reply.failure) raise(Report(*entry->reply.failure));
    if (const Binary* loaded = find(device, entry->request.variant)) return publish_as(*loaded, variant);
    const LoweredCode code{std::move(entry->reply.lowered), std::move(entry->binary)};
    return ready(publish(load(device, entry->request.variant, code)),
                 "precompiled for " + entry->request.target.processor);
  }
  const LoweredCode code = with_context([&](Report& report) { suggest_precompiling(report, stored.why_not); },
                                        [&] { return lower_with_cache(request, images, facts.name, device); });
  return ready(install(request, hash_of_images(images), device, code), code.path);
}

void Kernel::load_ahead(Device& device) noexcept try {
  struct Done {
    std::mutex mutex;
    std::set<const Device*> devices;
  };
  if (!device.target_traits().loads_when_idle || device.adopted_context) return;
  Done& done = never_destroyed<Done>();
  if (const std::lock_guard lock(done.mutex); !done.devices.insert(&device).second) return;

  std::chrono::nanoseconds spent{};
  for (const ImageHandle& image : all_images())
    for (const LowerRequest& request : earlier_requests(image.with_imports, device)) {
      if (!request.variant.scalars.empty() || (request.variant.checks != 0) != device.has_checked_kernels()) continue;
      device.session(); // Opening the device takes long, and does not count.
      const auto start = std::chrono::steady_clock::now();
      Kernel* kernel = nullptr;
      with_records_of(image, [&](image::KernelRecord* records) { kernel = &of(records[request.kernel]); });
      if (!kernel) continue;
      const std::lock_guard lock(kernel->building_);
      if (kernel->load_if_cached(request, image.with_imports, device))
        log::at(log::Level::debug, "{} is loaded ahead on {}", kernel->facts.name, device.id);
      spent += std::chrono::steady_clock::now() - start;
      if (spent > max_time_to_load_ahead) return;
    }
} catch (const std::exception&) { // NOLINT(bugprone-empty-catch): a launch that needs the kernel reports the failure
}

} // namespace candor::runtime
