#include "support/blocked_threads.hpp"

#include "support/thread_id.hpp"

#include <filesystem>
#include <fstream>
#include <map>
#include <optional>
#include <sys/syscall.h>
#include <unistd.h>

namespace candor {
namespace {

/// These threads wake regularly, and run none of the program's code.
bool is_service_thread(const std::filesystem::path& thread, std::string_view ignored) {
  std::string name;
  std::ifstream(thread / "comm") >> name;
  return name == ignored || name == "cuda-EvtHandlr" || name.starts_with("cuda0");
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

/// Returns how often each other thread has been scheduled, or nothing if one of them is not blocked.
std::optional<std::map<std::string, std::string>> blocked_threads(std::string_view ignored) {
  std::map<std::string, std::string> switches;
  std::error_code error;
  for (const auto& thread : std::filesystem::directory_iterator("/proc/self/task", error)) {
    if (thread.path().filename() == std::to_string(thread_id()) || is_service_thread(thread, ignored)) continue;
    if (!sleeps_without_limit(thread)) return std::nullopt;
    switches[thread.path()] = context_switches(thread);
  }
  return error ? std::nullopt : std::optional(switches);
}

} // namespace

bool are_other_threads_blocked(std::string_view ignored) {
  // The threads are sampled one after another. Two equal samples show that none has woken another in between.
  const auto first = blocked_threads(ignored);
  return first && first == blocked_threads(ignored);
}

} // namespace candor
