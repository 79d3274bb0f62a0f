#include "runtime/lowering.hpp"

#include "compiler/format/facts.hpp"
#include "diagnostic/log.hpp"
#include "runtime/failure.hpp"
#include "runtime/process.hpp"

#include <array>
#include <chrono>
#include <csignal>
#include <cstring>
#include <fstream>
#include <mutex>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace candor::runtime {
namespace {

std::string program_path() { return private_folder() + "/candor-lower"; }

/// The user's, without preloaded libraries (sanitizers, profilers), and with the chosen LLVM first.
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

/// 0 for no limit.
std::chrono::seconds time_limit() {
  static const std::chrono::seconds limit(settings::lowering_seconds.number_or(600));
  return limit;
}

class Child {
public:
  Child() {
    std::array<int, 2> ends{-1, -1};
    log_ = memfd_create("candor-lower-log", MFD_CLOEXEC);
    int error = log_ < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0 ? errno : 0;
    socket_ = ends[0];
    const timeval patience{time_limit().count(), 0}; // for one that stops in the middle of a message
    for (const int way : {SO_SNDTIMEO, SO_RCVTIMEO}) setsockopt(socket_, SOL_SOCKET, way, &patience, sizeof patience);
    if (error == 0) error = spawn(ends[1]);
    close(ends[1]);
    if (error == 0) return;
    close_all();
    raise(Report(Code::toolchain_missing, "cannot start {}: {}", program_path(), describe_errno(error))
              .fix("reinstall Candor"));
  }

  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() { close_all(); }

  std::optional<std::vector<std::string>> ask(std::span<const std::string_view> message, std::string_view kernel) {
    if (std::exchange(asked_, true) && ftruncate(log_, 0) == 0) lseek(log_, 0, SEEK_SET);
    asked_at_ = Clock::now();
    std::optional<std::vector<std::string>> answer =
        send_message(socket_, message) && await_answer(kernel) ? receive_message(socket_) : std::nullopt;
    return answer && answer->size() == 2 ? answer : std::nullopt;
  }

  /// What it has printed since the last request.
  std::string log() const {
    std::ifstream file(format("/proc/self/fd/{}", log_));
    return std::string(trim(std::string(std::istreambuf_iterator<char>(file), {})));
  }

  bool is_overdue() const { return time_limit().count() != 0 && Clock::now() - asked_at_ >= time_limit() * 0.99; }

  /// Ends one that is overdue.
  Report give_up() const {
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, 0);
    return Report(Code::build_failed, "candor-lower has not compiled the kernel in {} s, and was ended",
                  time_limit().count())
        .fact("allowed", time_limit().count())
        .fix("raise {}, or set it to 0 for no limit", settings::lowering_seconds.name);
  }

  /// For one that no longer answers.
  Report explain_death() const {
    shutdown(socket_, SHUT_RDWR);
    int status = 0;
    const bool known = waitpid(id_, &status, 0) == id_; // the program may have collected it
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
    if (const std::string text = log(); !text.empty()) report.note("log", "{}", text);
    return report;
  }

private:
  using Clock = std::chrono::steady_clock;

  /// False if it is overdue.
  bool await_answer(std::string_view kernel) const {
    constexpr std::chrono::seconds long_for_a_person{2};
    constexpr int step_in_milliseconds = 250;
    pollfd answer{socket_, POLLIN, 0};
    for (bool may_tell = isatty(STDERR_FILENO); poll(&answer, 1, step_in_milliseconds) <= 0;) {
      if (is_overdue()) return false;
      if (Clock::now() - asked_at_ >= long_for_a_person && std::exchange(may_tell, false))
        log::at(log::Level::warning, "still compiling the kernel {}; later runs will find it in the cache", kernel);
    }
    return true;
  }

  int spawn(int socket) {
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_adddup2(&files, socket, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&files, log_, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&files, log_, STDERR_FILENO);
    posix_spawn_file_actions_addclosefrom_np(&files, STDERR_FILENO + 1); // or it would hold the user's pipes open

    std::string path = program_path();
    std::vector<std::string> variables = child_environment();
    std::vector<char*> environment;
    environment.reserve(variables.size() + 1);
    for (std::string& variable : variables) environment.push_back(variable.data());
    environment.push_back(nullptr);
    std::array<char*, 2> arguments{path.data(), nullptr};
    const int error = posix_spawn(&id_, path.c_str(), &files, nullptr, arguments.data(), environment.data());
    posix_spawn_file_actions_destroy(&files);
    return error;
  }

  void close_all() const {
    close(socket_);
    close(log_);
  }

  pid_t id_ = 0;
  int socket_ = -1;
  int log_ = -1;
  bool asked_ = false;
  Clock::time_point asked_at_;
};

struct Connection {
  std::mutex mutex;
  std::optional<Child> child;
};

} // namespace

LoweredCode lower(const LowerRequest& request, std::span<const image::View> images) {
  const std::string encoded = encode(request);
  std::vector<std::string_view> message{encoded};
  for (const image::View& image : images) message.push_back(image.bytes());

  const std::string kernel = decode_facts(images[0].facts(request.kernel)).name;

  auto& [mutex, child] = immortal<Connection>();
  const std::lock_guard lock(mutex);
  while (true) {
    const bool fresh = !child;
    if (fresh) child.emplace();
    if (std::optional<std::vector<std::string>> answer = child->ask(message, kernel)) {
      LowerReply reply = decode_reply((*answer)[0]);
      if (!reply.failure) return {std::move(reply.lowered), std::move((*answer)[1]), ""};
      Report report(*reply.failure);
      if (const std::string log = child->log(); !log.empty()) report.note("log", "{}", log);
      raise(report);
    }
    const bool overdue = child->is_overdue();
    const Report death = overdue ? child->give_up() : child->explain_death();
    child.reset();
    if (fresh || overdue) raise(death); // an older one may have been killed while it had nothing to do
  }
}

const std::string& lowering_identity() {
  static const auto* const identity = [] {
    auto* text = new std::string(CANDOR_VERSION);
    for (const std::string& path :
         {program_path(), private_folder() + "/device-library.bc", private_folder() + "/elementary.bc",
          private_folder() + "/math-ptx.bc", private_folder() + "/math-amdgcn.bc",
          settings::llvm_folder() + "/lib/libLLVM.so.22.1"}) {
      struct stat file{};
      if (stat(path.c_str(), &file) == 0)
        *text += format(" {}@{}.{}", file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec);
    }
    return text;
  }();
  return *identity;
}

} // namespace candor::runtime
