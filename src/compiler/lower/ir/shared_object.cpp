#include "compiler/lower/ir/shared_object.hpp"

#include "compiler/lower/ir/job.hpp"
#include "compiler/lower/ir/memory_file.hpp"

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

  // LLD writes to standard output, since for a named output it would make a temporary file in the same folder.
  output.become_standard_output();
  const lld::Result result = lld::lldMain(arguments, errs(), errs(), {{lld::Gnu, &lld::elf::link}});
  if (result.retCode != 0) throw Failure{Report(Code::build_failed, "LLD could not link the kernel")};
  return output.contents();
}

int run_linker(ArrayRef<const char*> arguments) {
  SmallVector<const char*> command{"ld.lld"};
  append_range(command, arguments);
  return lld::lldMain(command, outs(), errs(), {{lld::Gnu, &lld::elf::link}}).retCode;
}

} // namespace candor::lower
