#include "toolchain/lower_process.hpp"

#include "diagnostic/log.hpp"
#include "format/protocol.hpp"
#include "support/interruption.hpp"

#include <array>
#include <chrono>
#include <cstring>
#include <fstream>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace candor {
namespace {

/// Returns the user's environment without preloaded libraries, such as sanitizers and profilers, and with the chosen
/// LLVM first on the library path.
std::vector<std::string> child_environment() {
  std::string libraries = settings::llvm_folder() + "/lib";
  std::vector<std::string> variables;
  for (char** entry = environ; *entry; ++entry) {
    const std::string_view variable = *entry;
    if (variable.starts_with("LD_LIBRARY_PATH=") && !variable.ends_with('='))
      libraries += format(":{}", variable.substr(variable.find('=') + 1));
    else if (!variable.starts_with("LD_PRELOAD=") && !variable.starts_with("LD_LIBRARY_PATH="))
      variables.emplace_back(variable);
  }
  variables.push_back("LD_LIBRARY_PATH=" + libraries);
  return variables;
}

/// Returns the time that one request may take, or 0 for no limit.
std::chrono::seconds time_limit() {
  static const std::chrono::seconds limit(settings::lowering_seconds.number_or(600));
  return limit;
}

} // namespace

LowerProcess::~LowerProcess() {
  close(socket_);
  close(log_);
}

std::string LowerProcess::start(const std::string& folder) {
  const std::vector<std::string> command{folder + "/candor-lower"};
  const std::vector<std::string> environment = child_environment();
  std::array<int, 2> ends{-1, -1};
  log_ = memfd_create("candor-lower-log", MFD_CLOEXEC);
  if (log_ < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return describe_errno(errno);
  socket_ = ends[0];
  const std::unique_ptr<int, void (*)(int*)> childs_end(&ends[1], [](int* end) { close(*end); });
  // These limits catch a process that hangs in the middle of a message.
  const timeval timeout{time_limit().count(), 0};
  for (const int way : {SO_SNDTIMEO, SO_RCVTIMEO}) setsockopt(socket_, SOL_SOCKET, way, &timeout, sizeof timeout);
  process_ = std::make_unique<Subprocess>(folder, command, environment, std::array{ends[1], log_, log_});
  return process_->problem();
}

std::optional<std::vector<std::string>> LowerProcess::ask(std::span<const std::string_view> message,
                                                          std::string_view kernel) {
  // The log of the first request includes what the dynamic loader has printed.
  if (asked_ && ftruncate(log_, 0) == 0) lseek(log_, 0, SEEK_SET);
  asked_ = true;
  asked_at_ = Clock::now();
  if (!send_message(socket_, message) || !await_answer(kernel)) return std::nullopt;
  std::optional<std::vector<std::string>> answer = receive_message(socket_);
  if (!answer || answer->size() != 2) return std::nullopt;
  return answer;
}

/// Returns false if the process is overdue.
bool LowerProcess::await_answer(std::string_view kernel) const {
  constexpr std::chrono::seconds notice_after{2};
  pollfd answer{socket_, POLLIN, 0};
  bool wants_notice = isatty(STDERR_FILENO);
  for (throw_if_interrupted(); poll(&answer, 1, time_between_interruption_checks.count()) <= 0;
       throw_if_interrupted()) {
    if (is_overdue()) return false;
    if (wants_notice && Clock::now() - asked_at_ >= notice_after) {
      log::at(log::Level::warning, "still compiling the kernel {}; later runs will find it in the cache", kernel);
      wants_notice = false;
    }
  }
  return true;
}

std::string LowerProcess::log() const {
  std::ifstream file(format("/proc/self/fd/{}", log_));
  return std::string(trim(std::string(std::istreambuf_iterator<char>(file), {})));
}

bool LowerProcess::is_overdue() const {
  return time_limit().count() != 0 && Clock::now() - asked_at_ >= time_limit() * 0.99;
}

Report LowerProcess::explain_silence() {
  if (!is_overdue()) return explain_death();
  process_.reset();
  return Report(Code::build_failed, "candor-lower has not compiled the kernel in {} s, and was ended",
                time_limit().count())
      .fact("allowed", time_limit().count())
      .fix("raise {}, or set it to 0 for no limit", settings::lowering_seconds.name);
}

Report LowerProcess::explain_death() {
  shutdown(socket_, SHUT_RDWR);
  process_->wait_for(std::chrono::seconds(10));
  const bool known = process_->status().has_value();
  const int status = process_->status().value_or(0);
  constexpr int cannot_load = 127;
  if (known && WIFEXITED(status) && WEXITSTATUS(status) == cannot_load)
    return Report(Code::toolchain_missing, "candor-lower cannot start: {}", log())
        .fix("install LLVM 22: sudo apt-get install libllvm22")
        .fix("or set {} to the folder that holds its lib", settings::llvm_dir.name);
  const std::string how = !known ? "ended"
                          : WIFSIGNALED(status)
                              ? format("died of signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)))
                              : format("exited with status {}", WEXITSTATUS(status));
  Report report(Code::build_failed, "candor-lower {} while it was compiling the kernel", how);
  if (known && WIFSIGNALED(status) && WTERMSIG(status) == SIGKILL)
    report.fix("the system may have run out of memory: free some, or split the kernel");
  return report;
}

} // namespace candor
