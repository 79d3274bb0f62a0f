#pragma once

#include "compiler/lower/ir/job.hpp"

#include <llvm/Support/MemoryBuffer.h>

#include <sys/mman.h>
#include <unistd.h>

namespace candor::lower {

/// A temporary file in memory, which needs no writable folder.
class MemoryFile {
public:
  MemoryFile()
      : descriptor_(memfd_create("kernel", MFD_CLOEXEC)),
        writer_(descriptor_, /*shouldClose=*/true, /*unbuffered=*/true) {}

  std::string path() const { return format("/proc/self/fd/{}", descriptor_); }

  void write(std::string_view bytes) { writer_ << bytes; }

  std::string contents() const {
    const ErrorOr<std::unique_ptr<MemoryBuffer>> file = MemoryBuffer::getFile(path());
    if (!file) throw Failure{Report(Code::build_failed, "cannot read {}: {}", path(), file.getError().message())};
    return (*file)->getBuffer().str();
  }

  void become_standard_output() const { dup2(descriptor_, STDOUT_FILENO); }

private:
  int descriptor_;
  raw_fd_ostream writer_;
};

} // namespace candor::lower
