#include "runtime/threads.hpp"

#include "runtime/poller.hpp"

#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <sys/syscall.h>
#include <unistd.h>

namespace candor::runtime {
namespace {

/// The poller and the threads of NVIDIA's driver wake regularly.
bool is_service_thread(const std::filesystem::path& thread) {
  std::string name;
  std::ifstream(thread / "comm") >> name;
  return name == poller_name || name == "cuda-EvtHandlr" || name.starts_with("cuda0");
}

bool sleeps_without_limit(const std::filesystem::path& thread) {
  long call = -1;
  std::string address;
  std::string operation;
  std::string value;
  std::string timeout;
  std::ifstream(thread / "syscall") >> call >> address >> operation >> value >> timeout;
  return call == SYS_futex && timeout == "0x0";
}

std::string context_switches(const std::filesystem::path& thread) {
  std::ifstream status(thread / "status");
  std::string counts;
  for (std::string line; std::getline(status, line);)
    if (line.find("ctxt_switches") != std::string::npos) counts += line;
  return counts;
}

/// How often each of the other threads has been scheduled; nothing if one of them is not blocked.
std::optional<std::map<std::string, std::string>> blocked_threads() {
  std::map<std::string, std::string> switches;
  std::error_code error;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task", error)) {
    if (thread.path().filename() == std::to_string(gettid()) || is_service_thread(thread)) continue;
    if (!sleeps_without_limit(thread)) return std::nullopt;
    switches[thread.path()] = context_switches(thread);
  }
  return error ? std::nullopt : std::optional(switches);
}

} // namespace

bool are_other_threads_blocked() {
  // The threads are looked at one after another. Two equal looks show that none has woken another in between.
  const auto first = blocked_threads();
  return first && first == blocked_threads();
}

} // namespace candor::runtime
