#include "compiler/driver/response_file.hpp"

#include <llvm/Support/Allocator.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Error.h>

namespace candor {

std::vector<std::string> read_response_file(const std::string& argument) {
  llvm::BumpPtrAllocator storage;
  llvm::SmallVector<const char*> arguments{argument.c_str()};
  llvm::cl::ExpansionContext reader(storage, llvm::cl::TokenizeGNUCommandLine);
  if (llvm::errorToBool(reader.expandResponseFiles(arguments))) return {argument};
  return {arguments.begin(), arguments.end()};
}

} // namespace candor
