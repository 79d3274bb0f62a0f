#pragma once

#include <sys/syscall.h>
#include <unistd.h>

namespace candor {

/// Returns the number by which Linux knows this thread. glibc has `gettid` only from 2.30 on.
inline pid_t thread_id() { return static_cast<pid_t>(syscall(SYS_gettid)); }

} // namespace candor
