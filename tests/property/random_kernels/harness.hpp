// The main function of a generated program. It runs the kernels that its arguments name, or else all of them, and
// prints `kernel NAME VERDICT` for each.
#pragma once

#include "launch.hpp"

#include <cstdio>
#include <map>
#include <unistd.h>

struct Registration {
  Registration(const char* name, Plan plan, Launch::Submit submit, model::Kernel on_host)
      : plan(std::move(plan)), submit(submit), on_host(on_host) {
    all()[name] = this;
  }

  static std::map<std::string, const Registration*>& all() {
    static std::map<std::string, const Registration*> kernels;
    return kernels;
  }

  Plan plan;
  Launch::Submit submit;
  model::Kernel on_host;
};

inline bool can_exchange_mail(const sycl::device& device) {
  const auto scopes = device.get_info<sycl::info::device::atomic_memory_scope_capabilities>();
  return device.has(sycl::aspect::usm_host_allocations) && std::ranges::count(scopes, memory_scope::system) != 0;
}

inline std::string verdict_on(sycl::queue& queue, const Registration& kernel) try {
  if (kernel.plan.mail && !can_exchange_mail(queue.get_device())) return "skipped";
  for (const bool aliases : {false, true}) {
    const std::string difference = Launch(queue, kernel.plan, aliases).compare(kernel.submit, kernel.on_host);
    if (!difference.empty()) return "wrong in " + difference + (aliases ? " and aliasing pointers" : "");
  }
  return "right";
} catch (const sycl::exception& error) {
  std::string text = std::string("threw ") + error.what();
  std::ranges::replace(text, '\n', ' ');
  return text.substr(0, 600);
}

/// It stops at the first exception, since a device may refuse all work after a fault.
inline int run_kernels(int argc, char** argv) {
  constexpr unsigned seconds_per_kernel = 120;
  std::vector<std::string> names(argv + 1, argv + argc);
  if (names.empty())
    for (const auto& [name, kernel] : Registration::all()) names.push_back(name);

  sycl::queue queue([](const sycl::exception_list& errors) { std::rethrow_exception(*errors.begin()); });
  bool failed = false;
  for (const std::string& name : names) {
    alarm(seconds_per_kernel);
    const std::string verdict = verdict_on(queue, *Registration::all().at(name));
    std::printf("kernel %s %s\n", name.c_str(), verdict.c_str());
    std::fflush(stdout);
    if (verdict.starts_with("threw")) return 1;
    failed |= verdict.starts_with("wrong");
  }
  return failed;
}
