// candor-supervisor is the parent of a helper process, so that the user's program is not. See subprocess.hpp.
#include "support/supervisor.hpp"

#include <csignal>
#include <cstdlib>
#include <dirent.h>
#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {

/// Closes what the user's program has left open. glibc has `closefrom` only from 2.34 on.
void close_descriptors_above(int last) {
  DIR* const listing = opendir("/proc/self/fd");
  if (!listing) return;
  while (const dirent* entry = readdir(listing))
    if (const int each = static_cast<int>(std::strtol(entry->d_name, nullptr, 10));
        each > last && each != dirfd(listing))
      close(each);
  closedir(listing);
}

candor::supervisor::Started start(char** command, int socket) {
  for (char** variable = environ; *variable; ++variable)
    if (**variable == candor::supervisor::variable_prefix) ++*variable;
  fcntl(socket, F_SETFD, FD_CLOEXEC);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  candor::supervisor::Started started{getpid(), 0, 0};
  started.error = posix_spawnp(&started.program, command[0], nullptr, &attributes, command, environ);
  return started;
}

/// Waits for the program to end, and returns its status. It kills the program if the socket is closed first.
int await_end(pid_t program, int socket) {
  sigset_t child_signal;
  sigemptyset(&child_signal);
  sigaddset(&child_signal, SIGCHLD);
  pollfd watched[] = {{socket, POLLIN, 0}, {signalfd(-1, &child_signal, 0), POLLIN, 0}};
  int status = 0;
  while (waitpid(program, &status, WNOHANG) == 0) {
    poll(watched, 2, -1);
    signalfd_siginfo signal{};
    if (watched[0].revents == 0 && read(watched[1].fd, &signal, sizeof signal) > 0) continue;
    kill(program, SIGKILL);
    waitpid(program, &status, 0);
    break;
  }
  return status;
}

} // namespace

/// The supervisor starts with all signals blocked. So Ctrl-C ends only the helper, and the supervisor reports that.
int main(int argc, char** argv) {
  if (argc < 3) return EXIT_FAILURE;
  const int socket = static_cast<int>(std::strtol(argv[1], nullptr, 10));
  close_descriptors_above(socket);
  // The user's program may have left the signal ignored, and then no child could be waited for.
  std::signal(SIGCHLD, SIG_DFL);
  const candor::supervisor::Started started = start(argv + 2, socket);
  for (int descriptor = 0; descriptor < socket; ++descriptor) close(descriptor);
  send(socket, &started, sizeof started, MSG_NOSIGNAL);
  if (started.error != 0) return EXIT_FAILURE;
  const int status = await_end(started.program, socket);
  send(socket, &status, sizeof status, MSG_NOSIGNAL);
}
