#include "compiler/lower/shared_object.hpp"

#include "compiler/lower/job.hpp"

#include <lld/Common/Driver.h>
#include <llvm/Support/MemoryBuffer.h>

#include <sys/mman.h>

LLD_HAS_DRIVER(elf)

namespace candor::lower {
namespace {

/// A file for LLD that needs no writable folder.
class MemoryFile {
public:
  explicit MemoryFile(std::string_view contents)
      : descriptor_(memfd_create("kernel", MFD_CLOEXEC)), stream_(descriptor_, /*shouldClose=*/true, /*unbuffered=*/true) {
    stream_ << contents;
  }

  std::string path() const { return format("/proc/self/fd/{}", descriptor_); }

private:
  int descriptor_;
  raw_fd_ostream stream_;
};

} // namespace

std::string link_shared_object(std::string_view object, const std::vector<std::string>& libraries) {
  const MemoryFile input(object);
  const MemoryFile output("");
  const std::string input_path = input.path();
  const std::string output_path = output.path();
  std::vector<const char*> arguments{"ld.lld", "-shared", "--threads=1", "--no-mmap-output-file", "--no-undefined",
                                     "--as-needed", "--eh-frame-hdr", "-o", output_path.c_str(), input_path.c_str()};
  for (const std::string& library : libraries) arguments.push_back(library.c_str());

  const lld::Result result = lld::lldMain(arguments, errs(), errs(), {{lld::Gnu, &lld::elf::link}});
  const ErrorOr<std::unique_ptr<MemoryBuffer>> linked = MemoryBuffer::getFile(output_path);
  if (result.retCode != 0 || !linked) throw Failure{Report(Code::build_failed, "LLD could not link the kernel")};
  return (*linked)->getBuffer().str();
}

} // namespace candor::lower
