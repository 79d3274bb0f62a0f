// Device selectors, and the report when none fits.
#include "diagnostic/settings.hpp"
#include "runtime/devices/backend.hpp"

#include <sycl/device.hpp>

#include <algorithm>

namespace candor::detail {
namespace {

using runtime::Backend;
using runtime::Device;
using Score = std::function<int(const sycl::device&)>;

constexpr int best_default_score = 500;

/// Returns the device with the highest score. Once a device scores `enough`, no further driver is started.
Device* best_of(const Score& score, bool likely_only, std::optional<int> enough) {
  Device* best = nullptr;
  int best_score = -1;
  for (Backend& backend : runtime::backends()) {
    if (enough && best_score >= *enough) break;
    if (likely_only && !backend.may_have_hardware()) continue;
    for (Device* device : backend.findings().devices)
      if (const int points = is_listed(*device) ? score(private_access::make<sycl::device>(device)) : -1;
          points > best_score) {
        best = device;
        best_score = points;
      }
  }
  doctor::log_total();
  return best;
}

std::vector<std::string_view> aspects_in(uint64_t set) {
  std::vector<std::string_view> names;
  for (const sycl::aspect aspect : runtime::all_aspects())
    if (set & aspect_filter::bit(aspect)) names.push_back(runtime::name_of(aspect));
  return names;
}

uint64_t aspects_of(const Device& device) {
  uint64_t set = 0;
  for (const sycl::aspect aspect : runtime::all_aspects())
    if (device.has(aspect)) set |= aspect_filter::bit(aspect);
  return set;
}

[[noreturn]] void refuse(const std::string& wanted, const std::function<std::string(const Device&)>& objection) {
  Report report(Code::no_device, "no device {}", wanted);
  const auto list = [&](const Device& device, const std::string& reason) {
    report.note("device", "{} ({}) {}", device.id, device.info.name, reason);
  };
  const runtime::DeviceFilter& filter = runtime::DeviceFilter::current();
  for (Backend& backend : runtime::backends()) {
    for (const Device* device : backend.findings().devices) list(*device, objection(*device));
    for (const Device* device : backend.findings().hidden) list(*device, "is hidden by " + filter.setting());
  }
  for (const Diagnostic& cause : runtime::diagnose_absences()) report.cause(cause);
  for (Backend& backend : runtime::backends())
    for (const Diagnostic& problem : backend.findings().problems) report.cause(problem);
  if (!settings::device_selector.value().empty()) report.fix("change or unset {}", filter.setting());
  runtime::raise(report.fix("run `candor doctor` to see what this machine has"));
}

} // namespace

int aspect_filter::operator()(const sycl::device& candidate) const {
  const Device& device = *private_access::impl(candidate);
  if (by_rank) return &device == select_device(*this, {}) ? best_default_score : -1;
  const uint64_t aspects = aspects_of(device);
  if ((required & ~aspects) != 0 || (denied & aspects) != 0 || device.info.no_kernels) return -1;
  const sycl::backend backend = candidate.get_backend();
  if (backend == sycl::backend::offload) return 0;
  const int points = candidate.is_gpu() ? best_default_score : candidate.is_cpu() ? 300 : 100;
  return backend == sycl::backend::opencl ? points - 50 : points; // A vendor's own backend can do more.
}

Device* select_device(const aspect_filter& filter, source_location where) {
  if (filter.by_rank) {
    const aspect_filter plain{filter.required, filter.denied};
    const auto score = [&](Device* device) { return plain(private_access::make<sycl::device>(device)); };
    Device* const best = select_device(plain, where);
    std::vector<Device*> equals = runtime::backend_of(best->platform.backend).findings().devices;
    std::erase_if(equals, [&](Device* other) { return score(other) != score(best); });
    return runtime::for_local_rank(equals);
  }
  return runtime::called_at(where, [&] {
    // Starting a driver takes time and memory, so one without a sign of its hardware is asked last, if at all.
    for (const bool likely_only : {true, false})
      if (Device* best = best_of(filter, likely_only, best_default_score)) return best;

    std::vector<std::string> wishes;
    if (filter.required) wishes.push_back("has the aspect " + join(aspects_in(filter.required), " and "));
    if (filter.denied) wishes.push_back("lacks the aspect " + join(aspects_in(filter.denied), " and "));
    refuse(wishes.empty() ? "is available" : join(wishes, " and "), [&](const Device& device) {
      const uint64_t lacking = filter.required & ~aspects_of(device);
      if (!lacking && device.info.no_kernels) return format("cannot run SYCL kernels: {}", device.info.no_kernels);
      return lacking ? "lacks " + join(aspects_in(lacking))
                     : "has " + join(aspects_in(filter.denied & aspects_of(device)));
    });
  });
}

Device* select_device(int (*score)(const void*, const sycl::device&), const void* selector, source_location where) {
  runtime::called_at(where, runtime::DeviceFilter::current);
  // An exception from the user's selector passes through unchanged.
  if (Device* best = best_of([&](const sycl::device& device) { return score(selector, device); }, false, {}))
    return best;
  return runtime::called_at(where, []() -> Device* {
    refuse("is accepted by the program's selector", [](const Device& device) {
      return is_listed(device) ? "got a negative score" : format("cannot run SYCL kernels: {}", device.info.no_kernels);
    });
  });
}

} // namespace candor::detail

namespace sycl {

candor::detail::aspect_filter aspect_selector(const std::vector<aspect>& required, const std::vector<aspect>& denied) {
  candor::detail::aspect_filter filter;
  for (const aspect wanted : required) filter.required |= candor::detail::aspect_filter::bit(wanted);
  for (const aspect unwanted : denied) filter.denied |= candor::detail::aspect_filter::bit(unwanted);
  return filter;
}

device_selector::~device_selector() = default;

device device_selector::select_device(candor::source_location where) const { return device(*this, where); }

} // namespace sycl
