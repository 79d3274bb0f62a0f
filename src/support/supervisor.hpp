// The protocol of `candor-supervisor SOCKET PROGRAM ARGUMENT...`.
//
// SOCKET is the number of a descriptor, and the program gets all lower ones. The supervisor sends `Started`, and then
// the program's status as `waitpid` gives it. It kills the program when the other end of the socket is closed.
#pragma once

#include <sys/types.h>

namespace candor::supervisor {

/// This is put before each of the program's environment variables, so that those for the dynamic loader do not affect
/// the supervisor itself.
inline constexpr char variable_prefix = '_';

struct Started {
  pid_t supervisor;
  pid_t program;
  int error; ///< This is an `errno`, or 0.
};

} // namespace candor::supervisor
