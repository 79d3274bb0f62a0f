#include "toolchain/lowerer.hpp"

#include "diagnostic/log.hpp"
#include "diagnostic/report.hpp"
#include "support/subprocess.hpp"

#include <array>
#include <chrono>
#include <cstring>
#include <fstream>
#include <poll.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

namespace candor {
namespace {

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

} // namespace

class Lowerer::Child {
public:
  Child() = default;
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;

  ~Child() {
    close(socket_);
    close(log_);
  }

  /// Returns why it cannot be started, or an empty string.
  std::string start(const std::string& folder) {
    const std::vector<std::string> command{folder + "/candor-lower"};
    const std::vector<std::string> environment = child_environment();
    std::array<int, 2> ends{-1, -1};
    log_ = memfd_create("candor-lower-log", MFD_CLOEXEC);
    if (log_ < 0 || socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) return describe_errno(errno);
    socket_ = ends[0];
    const std::unique_ptr<int, void (*)(int*)> childs_end(&ends[1], [](int* end) { close(*end); });
    const timeval patience{time_limit().count(), 0}; // for one that stops in the middle of a message
    for (const int way : {SO_SNDTIMEO, SO_RCVTIMEO}) setsockopt(socket_, SOL_SOCKET, way, &patience, sizeof patience);
    process_ = std::make_unique<Subprocess>(folder, command, environment, std::array{ends[1], log_, log_});
    return process_->problem();
  }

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
  Report give_up() {
    process_.reset();
    return Report(Code::build_failed, "candor-lower has not compiled the kernel in {} s, and was ended",
                  time_limit().count())
        .fact("allowed", time_limit().count())
        .fix("raise {}, or set it to 0 for no limit", settings::lowering_seconds.name);
  }

  /// For one that no longer answers.
  Report explain_death() {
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

  std::unique_ptr<Subprocess> process_;
  int socket_ = -1;
  int log_ = -1;
  bool asked_ = false;
  Clock::time_point asked_at_;
};

Lowerer::Lowerer(const std::string& folder) : folder_(folder) {}
Lowerer::~Lowerer() = default;

Lowerer::Answer Lowerer::lower(const LowerRequest& request, std::span<const image::View> images,
                               std::string_view kernel) {
  const std::string encoded = encode(request);
  std::vector<std::string_view> message{encoded};
  for (const image::View& image : images) message.push_back(image.bytes());
  const auto without_verdict = [](const Report& why) { return Answer{{.failure = why.diagnostic()}, "", false}; };

  while (true) {
    const bool fresh = !child_;
    // It is kept only if it has answered, whatever is thrown in between.
    std::unique_ptr<Child> child = fresh ? std::make_unique<Child>() : std::move(child_);
    if (const std::string problem = fresh ? child->start(folder_) : ""; !problem.empty())
      return without_verdict(Report(Code::toolchain_missing, "cannot start {}/candor-lower: {}", folder_, problem)
                                 .fix("reinstall Candor"));
    if (std::optional<std::vector<std::string>> parts = child->ask(message, kernel)) {
      Answer answer{decode_reply((*parts)[0]), std::move((*parts)[1])};
      if (std::optional<Diagnostic>& failure = answer.reply.failure)
        if (const std::string log = child->log(); !log.empty()) failure->notes.push_back({"log", log});
      if (!adopts_orphans()) child_ = std::move(child);
      return answer;
    }
    const bool overdue = child->is_overdue();
    const Report death = overdue ? child->give_up() : child->explain_death();
    if (fresh || overdue) return without_verdict(death); // an older one may have been killed while it had nothing to do
  }
}

std::string lowering_identity(const std::string& folder) {
  std::string text = CANDOR_VERSION;
  for (const std::string& path :
       {folder + "/candor-lower", folder + "/device-library.bc", folder + "/corrections.bc", folder + "/elementary.bc",
        folder + "/math-ptx.bc", folder + "/math-amdgcn.bc", settings::llvm_folder() + "/lib/libLLVM.so.22.1"}) {
    struct stat file{};
    if (stat(path.c_str(), &file) == 0)
      text += format(" {}@{}.{}", file.st_size, file.st_mtim.tv_sec, file.st_mtim.tv_nsec);
  }
  return text;
}

} // namespace candor
