#include "doctor/child.hpp"

#include "diagnostic/text.hpp"

#include <algorithm>
#include <csignal>
#include <cstring>
#include <fcntl.h>
#include <fstream>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace candor::doctor {
namespace {

constexpr int lifeline_descriptor = answer_descriptor + 1;

/// Above those that the child gets, so that no `dup2` overwrites one that is yet to be copied.
int moved_up(int descriptor) {
  const int higher = fcntl(descriptor, F_DUPFD_CLOEXEC, lifeline_descriptor + 1);
  close(descriptor);
  return higher;
}

/// At most the last `most` bytes.
std::string tail_of(int file, off_t most) {
  const off_t end = std::max<off_t>(lseek(file, 0, SEEK_END), 0);
  std::string text(std::min(end, most), ' ');
  text.resize(std::max<ssize_t>(pread(file, text.data(), text.size(), end - std::ssize(text)), 0));
  return text;
}

std::vector<std::string> environment_with(const Changes& changes) {
  std::vector<std::string> variables;
  for (char** entry = environ; *entry; ++entry)
    if (!changes.contains(std::string(*entry, std::strcspn(*entry, "=")))) variables.emplace_back(*entry);
  for (const auto& [name, value] : changes)
    if (value) variables.push_back(name + "=" + *value);
  return variables;
}

std::vector<char*> pointers_to(const std::vector<std::string>& strings) {
  std::vector<char*> pointers(strings.size() + 1);
  std::ranges::transform(strings, pointers.begin(),
                         [](const std::string& each) { return const_cast<char*>(each.c_str()); });
  return pointers;
}

} // namespace

Child::Child(const std::vector<std::string>& command, const Changes& changes, std::chrono::seconds limit)
    : limit_(limit), answer_(moved_up(memfd_create("answer", MFD_CLOEXEC))),
      output_(moved_up(memfd_create("output", MFD_CLOEXEC))) {
  int ends[2] = {-1, -1};
  if (answer_ < 0 || output_ < 0 || pipe2(ends, O_CLOEXEC) != 0) {
    error_ = errno;
    return;
  }
  lifeline_ = ends[0];
  const int childs_end = moved_up(ends[1]);
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_adddup2(&files, output_, STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&files, output_, STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&files, answer_, answer_descriptor);
  posix_spawn_file_actions_adddup2(&files, childs_end, lifeline_descriptor);
  posix_spawn_file_actions_addclosefrom_np(&files, lifeline_descriptor + 1); // or one that hangs holds the user's pipes
  error_ = posix_spawnp(&id_, command[0].c_str(), &files, nullptr, pointers_to(command).data(),
                        pointers_to(environment_with(changes)).data());
  posix_spawn_file_actions_destroy(&files);
  close(childs_end);
  if (error_ != 0) id_ = 0;
}

Child::~Child() {
  if (id_ != 0) { // one that is stuck in the kernel does not end even now, and so is not waited for
    kill(id_, SIGKILL);
    waitpid(id_, nullptr, WNOHANG);
  }
  for (const int descriptor : {answer_, output_, lifeline_}) close(descriptor);
}

std::string Child::describe_hang() const {
  std::string waits_in;
  std::ifstream(format("/proc/{}/wchan", id_)) >> waits_in;
  return format("gave no answer in {} seconds{}", limit_.count(),
                waits_in.size() > 1 ? ", waiting in the kernel's " + waits_in : "");
}

Ending Child::finish(bool whole) {
  using namespace std::chrono;
  if (error_ != 0) return {Ending::Kind::crashed, "could not be probed: " + describe_errno(error_), ""};
  // A daemon that a driver has started may keep the pipe open, so the child itself is looked at now and then.
  constexpr int patience_ms = 50;
  int status = 0;
  pollfd watched{lifeline_, POLLIN, 0};
  bool ended = false;
  while (!(ended = waitpid(id_, &status, WNOHANG) != 0) && steady_clock::now() < deadline_)
    if (poll(&watched, 1, patience_ms) > 0) usleep(100);

  Ending ending{.output = std::string(trim(tail_of(output_, whole ? 1 << 24 : 2000)))};
  if (ended) id_ = 0;
  if (!answer().empty() || (ended && whole && status == 0)) return ending;
  ending.kind = ended ? Ending::Kind::crashed : Ending::Kind::hung;
  ending.how = !ended                ? describe_hang()
               : WIFSIGNALED(status) ? format("died of signal {} ({})", WTERMSIG(status), strsignal(WTERMSIG(status)))
                                     : format("ended the process with status {}", WEXITSTATUS(status));
  return ending;
}

std::string Child::answer() const { return tail_of(answer_, 1 << 24); }

} // namespace candor::doctor
