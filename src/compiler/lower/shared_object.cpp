#include "compiler/lower/shared_object.hpp"

#include "compiler/lower/job.hpp"
#include "compiler/lower/memory_file.hpp"

#include <lld/Common/Driver.h>

LLD_HAS_DRIVER(elf)

namespace candor::lower {

std::string link_shared_object(std::string_view object, const std::vector<std::string>& libraries) {
  MemoryFile input;
  const MemoryFile output;
  input.write(object);
  const std::string input_path = input.path();
  std::vector<const char*> arguments{"ld.lld",         "-shared", "--threads=1", "--no-undefined",  "--as-needed",
                                     "--eh-frame-hdr", "-o",      "-",           input_path.c_str()};
  for (const std::string& library : libraries) arguments.push_back(library.c_str());

  // For a named output, LLD would make a temporary file beside it.
  output.become_standard_output();
  const lld::Result result = lld::lldMain(arguments, errs(), errs(), {{lld::Gnu, &lld::elf::link}});
  if (result.retCode != 0) throw Failure{Report(Code::build_failed, "LLD could not link the kernel")};
  return output.contents();
}

} // namespace candor::lower
