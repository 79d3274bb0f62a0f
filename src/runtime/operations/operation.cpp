#include "runtime/operations/operation.hpp"

#include <algorithm>

namespace candor::runtime {

const Requirement* Operation::requirement_of(uint64_t accessor) const {
  const auto found = std::ranges::find(requirements, accessor, &Requirement::accessor);
  return found == requirements.end() ? nullptr : &*found;
}

Report& Operation::about(Report& report) const {
  if (device) device->about(report);
  if (kernel) report.kernel(kernel->facts.name);
  return report.at(where);
}

} // namespace candor::runtime
