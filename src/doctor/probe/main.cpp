// candor-probe does one job for the doctor that may crash or hang, and writes a report. The class Machine starts it.
#include "doctor/child.hpp"
#include "doctor/library.hpp"
#include "doctor/probe/kernels.hpp"

#include <sycl/sycl.hpp>

#include <csignal>
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <unistd.h>

namespace candor::doctor {
namespace {

std::string list_backend(const std::string& name) {
  try {
    return detail::report_backend(name);
  } catch (const sycl::exception& error) { // The device selector is malformed.
    return encode(BackendReport{.name = name, .problems = {error.diagnostic()}});
  }
}

/// Returns 1 if NVIDIA's management library says that the GPU is divided into MIG instances.
int mig_mode(const std::string& address) {
  void* library = dlopen("libnvidia-ml.so.1", RTLD_NOW);
  if (!library) return 0;
  const auto start = reinterpret_cast<int (*)()>(dlsym(library, "nvmlInit_v2"));
  const auto find = reinterpret_cast<int (*)(const char*, void**)>(dlsym(library, "nvmlDeviceGetHandleByPciBusId_v2"));
  const auto ask = reinterpret_cast<int (*)(void*, int*, int*)>(dlsym(library, "nvmlDeviceGetMigMode"));
  void* device = nullptr;
  int current = 0;
  int pending = 0;
  const bool told = start && find && ask && start() == 0 && find(address.c_str(), &device) == 0 &&
                    ask(device, &current, &pending) == 0;
  return told ? current : 0;
}

std::string answer(std::string_view job, const std::string& subject) {
  if (job == "backend") return list_backend(subject);
  if (job == "library" || job == "icd") return encode(load_library(subject, job == "icd"));
  if (job == "kernel") return encode(run_kernels());
  if (job == "mig") return encode(Outcome{mig_mode(subject)});
  return encode(Outcome{open(subject.c_str(), O_RDWR | O_NONBLOCK) < 0 ? errno : 0});
}

} // namespace
} // namespace candor::doctor

int main(int argc, char** argv) try {
  if (argc < 2) return 2;
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  const rlimit no_core_file{};
  setrlimit(RLIMIT_CORE, &no_core_file);
  const std::string report = candor::doctor::answer(argv[1], argc > 2 ? argv[2] : "");
  std::fflush(nullptr);
  // Skip the drivers' exit handlers, which take time and may crash.
  _exit(write(candor::doctor::answer_descriptor, report.data(), report.size()) != std::ssize(report));
} catch (const std::exception& error) {
  std::fputs(error.what(), stderr);
  return 1;
}
