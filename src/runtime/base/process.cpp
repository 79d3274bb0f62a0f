#include "runtime/base/process.hpp"

#include "runtime/base/failure.hpp"

#include <chrono>
#include <dlfcn.h>
#include <filesystem>

namespace candor::runtime {

const std::string& private_folder() {
  return never_destroyed([] {
    Dl_info library{};
    dladdr(&process_is_forked, &library);
    return new std::string(std::filesystem::absolute(library.dli_fname).parent_path() / "candor");
  });
}

uint64_t now_in_nanoseconds() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

} // namespace candor::runtime
