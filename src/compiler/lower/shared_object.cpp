#include "compiler/lower/shared_object.hpp"

#include "compiler/lower/job.hpp"

#include <lld/Common/Driver.h>
#include <llvm/Support/MemoryBuffer.h>

#include <sys/mman.h>
#include <unistd.h>

LLD_HAS_DRIVER(elf)

namespace candor::lower {
namespace {

/// A file for LLD that needs no writable folder.
class MemoryFile {
public:
  explicit MemoryFile(std::string_view contents)
      : descriptor_(memfd_create("kernel", MFD_CLOEXEC)),
        stream_(descriptor_, /*shouldClose=*/true, /*unbuffered=*/true) {
    stream_ << contents;
  }

  std::string path() const { return format("/proc/self/fd/{}", descriptor_); }

  void become_standard_output() const { dup2(descriptor_, STDOUT_FILENO); }

private:
  int descriptor_;
  raw_fd_ostream stream_;
};

} // namespace

std::string link_shared_object(std::string_view object, const std::vector<std::string>& libraries) {
  const MemoryFile input(object);
  const MemoryFile output("");
  const std::string input_path = input.path();
  std::vector<const char*> arguments{"ld.lld",         "-shared", "--threads=1", "--no-undefined",  "--as-needed",
                                     "--eh-frame-hdr", "-o",      "-",           input_path.c_str()};
  for (const std::string& library : libraries) arguments.push_back(library.c_str());

  // For a named output, LLD would make a temporary file beside it.
  output.become_standard_output();
  const lld::Result result = lld::lldMain(arguments, errs(), errs(), {{lld::Gnu, &lld::elf::link}});
  const ErrorOr<std::unique_ptr<MemoryBuffer>> linked = MemoryBuffer::getFile(output.path());
  if (result.retCode != 0 || !linked) throw Failure{Report(Code::build_failed, "LLD could not link the kernel")};
  return (*linked)->getBuffer().str();
}

} // namespace candor::lower
