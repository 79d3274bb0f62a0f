#include "support/subprocess.hpp"

#include "support/supervisor.hpp"

#include <algorithm>
#include <csignal>
#include <fcntl.h>
#include <memory>
#include <poll.h>
#include <sched.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <system_error>
#include <unistd.h>
#include <utility>

// This is the C library's other name for `clone`. ThreadSanitizer would take a call of `clone` itself for a fork.
extern "C" int unintercepted_clone(int (*)(void*), void* stack, int flags, void* argument, ...) asm("__clone");

namespace candor {
namespace {

struct Descriptor {
  explicit Descriptor(int number = -1) : number(number) {}
  Descriptor(Descriptor&& other) noexcept : number(std::exchange(other.number, -1)) {}
  ~Descriptor() {
    if (number >= 0) close(number);
  }

  int number;
};

std::vector<char*> pointers_into(std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(), [](std::string& each) { return each.data(); });
  return pointers;
}

struct Spawn {
  Spawn(std::vector<char*> arguments, std::vector<char*> environment)
      : arguments(std::move(arguments)), environment(std::move(environment)) {
    posix_spawn_file_actions_init(&files);
  }
  Spawn(const Spawn&) = delete;
  Spawn& operator=(const Spawn&) = delete;
  ~Spawn() { posix_spawn_file_actions_destroy(&files); }

  std::vector<char*> arguments;
  std::vector<char*> environment;
  posix_spawn_file_actions_t files{};
};

/// Starts a program through an intermediate child that ends at once, and returns an `errno` or 0. That child shares
/// this thread's memory and has no exit signal. It cannot become the supervisor itself, because `exec` would give it an
/// exit signal.
int spawn_orphan(Spawn& spawn) {
  constexpr size_t stack_bytes = 256 << 10;
  const auto stack = std::make_unique_for_overwrite<std::byte[]>(stack_bytes);
  const auto start = [](void* context) {
    const Spawn& own = *static_cast<Spawn*>(context);
    pid_t orphan = 0;
    return posix_spawn(&orphan, own.arguments[0], &own.files, nullptr, own.arguments.data(), own.environment.data());
  };
  sigset_t all;
  sigset_t before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before); // The program's signal handlers must not run in that child.
  const pid_t child = unintercepted_clone(start, stack.get() + stack_bytes, CLONE_VM | CLONE_VFORK, &spawn);
  const int error = errno;
  int status = 0;
  if (child > 0) waitpid(child, &status, __WCLONE);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return child > 0 ? WEXITSTATUS(status) : error;
}

/// Starts candor-supervisor, and returns an `errno` or 0.
int start_supervisor(std::vector<std::string> arguments, std::vector<std::string> environment,
                     std::span<const int> descriptors) {
  for (std::string& variable : environment) variable.insert(0, 1, supervisor::variable_prefix);
  Spawn spawn(pointers_into(arguments), pointers_into(environment));
  const int count = static_cast<int>(descriptors.size());
  // The copies are numbered above all targets, so that no `dup2` overwrites a descriptor that is still needed.
  std::vector<Descriptor> copies;
  copies.reserve(count);
  for (int target = 0; target < count; ++target) {
    if (descriptors[target] == Subprocess::inherited) continue;
    const int copy = copies.emplace_back(fcntl(descriptors[target], F_DUPFD_CLOEXEC, count)).number;
    if (const int error = copy < 0 ? errno : posix_spawn_file_actions_adddup2(&spawn.files, copy, target)) return error;
  }
  return spawn_orphan(spawn);
}

template <class Message> bool receive(int socket, Message& message) {
  return TEMP_FAILURE_RETRY(recv(socket, &message, sizeof message, MSG_WAITALL)) == sizeof message;
}

std::string text_of(int error) { return std::generic_category().message(error); }

} // namespace

bool adopts_orphans() {
  int is_subreaper = 0;
  prctl(PR_GET_CHILD_SUBREAPER, &is_subreaper);
  return getpid() == 1 || is_subreaper != 0;
}

Subprocess::Subprocess(const std::string& folder, const std::vector<std::string>& command,
                       const std::vector<std::string>& environment, std::span<const int> descriptors) {
  int ends[2] = {-1, -1};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    problem_ = text_of(errno);
    return;
  }
  Descriptor ours(ends[0]);
  const std::string path = folder + "/candor-supervisor";
  {
    const Descriptor theirs(ends[1]);
    std::vector<std::string> arguments{path, std::to_string(descriptors.size())};
    arguments.insert(arguments.end(), command.begin(), command.end());
    std::vector<int> given(descriptors.begin(), descriptors.end());
    given.push_back(theirs.number);
    if (const int error = start_supervisor(std::move(arguments), environment, given)) {
      problem_ = path + ": " + text_of(error);
      return;
    }
  }
  supervisor::Started started{};
  if (!receive(ours.number, started)) {
    problem_ = path + " has ended at once";
    return;
  }
  if (started.error != 0) problem_ = text_of(started.error);
  supervisor_ = started.supervisor;
  id_ = started.program;
  socket_ = std::exchange(ours.number, -1);
}

Subprocess::~Subprocess() {
  if (socket_ < 0) return;
  shutdown(socket_, SHUT_WR);
  // A helper that is stuck in the Linux kernel does not end even now, and is not waited for.
  if (adopts_orphans() && wait_for(std::chrono::seconds(1))) TEMP_FAILURE_RETRY(waitpid(supervisor_, nullptr, 0));
  close(socket_);
}

bool Subprocess::wait_for(std::chrono::milliseconds limit) {
  using namespace std::chrono;
  if (socket_ < 0) return true;
  const auto deadline = steady_clock::now() + limit;
  for (pollfd watched{socket_, POLLIN, 0}; !has_ended_;) {
    const auto left = std::max(ceil<milliseconds>(deadline - steady_clock::now()), milliseconds(0));
    const int ready = poll(&watched, 1, static_cast<int>(left.count()));
    if (ready == 0) return false;
    if (ready < 0) continue; // A signal has interrupted the wait.
    if (int status = 0; receive(socket_, status)) status_ = status;
    has_ended_ = true;
  }
  return true;
}

} // namespace candor
