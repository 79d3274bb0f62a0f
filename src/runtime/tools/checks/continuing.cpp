#include "runtime/tools/checks/continuing.hpp"

#include "runtime/base/check_mode.hpp"
#include "runtime/base/error_sink.hpp"
#include "runtime/base/failure.hpp"

#include <set>

namespace candor::runtime {

bool print_if_continuing(const Report& mistake) {
  struct Printed {
    std::mutex mutex;
    std::set<std::string> mistakes;
  };
  const Diagnostic& found = mistake.diagnostic();
  // A trap is an error without checked mode too.
  if (!checks_continue() || found.code == info_of(Code::kernel_trap).name ||
      found.code == info_of(Code::endless_wait).name)
    return false;
  const std::string place = found.fact("place").empty() ? format("{}:{}", found.file, found.line) : found.fact("place");
  const std::string identity = format("{} {} {} {}", found.code, found.kernel, place, found.fact("variable"));
  Printed& printed = never_destroyed<Printed>();
  const std::lock_guard lock(printed.mutex);
  if (printed.mistakes.insert(identity).second) print_lost_failure("", std::make_exception_ptr(sycl::exception(found)));
  return true;
}

} // namespace candor::runtime
