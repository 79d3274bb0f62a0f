// candor-supervisor: the parent of a helper process, in the place of the user's program. See subprocess.hpp.
#include "support/supervisor.hpp"

#include <csignal>
#include <cstdlib>
#include <poll.h>
#include <spawn.h>
#include <sys/signalfd.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace {

candor::supervisor::Started start(char** command, int socket) {
  for (char** variable = environ; *variable; ++variable)
    if (**variable == candor::supervisor::variable_prefix) ++*variable;
  posix_spawn_file_actions_t files;
  posix_spawn_file_actions_init(&files);
  posix_spawn_file_actions_addclosefrom_np(&files, socket);
  sigset_t none;
  sigemptyset(&none);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigmask(&attributes, &none);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK);
  candor::supervisor::Started started{getpid(), 0, 0};
  started.error = posix_spawnp(&started.program, command[0], &files, &attributes, command, environ);
  return started;
}

/// Returns the program's status.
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

/// It starts with all signals blocked, so Ctrl-C ends only the program, and that is reported.
int main(int argc, char** argv) {
  if (argc < 3) return EXIT_FAILURE;
  const int socket = static_cast<int>(std::strtol(argv[1], nullptr, 10));
  std::signal(SIGCHLD, SIG_DFL); // the user's program may ignore it, and then no child can be waited for
  const candor::supervisor::Started started = start(argv + 2, socket);
  for (int descriptor = 0; descriptor < socket; ++descriptor) close(descriptor);
  send(socket, &started, sizeof started, MSG_NOSIGNAL);
  if (started.error != 0) return EXIT_FAILURE;
  const int status = await_end(started.program, socket);
  send(socket, &status, sizeof status, MSG_NOSIGNAL);
}
