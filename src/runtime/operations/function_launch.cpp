#include "runtime/operations/function_launch.hpp"

#include "runtime/operations/foreign_launch.hpp"
#include "runtime/operations/launch.hpp"

#include <algorithm>

namespace candor::runtime {
namespace {

std::string declaration_of(const Parameter& parameter) {
  return parameter.type + (parameter.name.empty() || parameter.type.ends_with('*') ? "" : " ") + parameter.name;
}

std::string describe(Parameter::Kind kind, size_t bytes) {
  constexpr std::string_view names[] = {"a raw_kernel_arg",        "a pointer",          "an integer",
                                        "a floating-point number", "an object",          "an accessor",
                                        "a local_accessor",        "a work_group_memory"};
  return format("{} of {} byte{}", names[static_cast<size_t>(kind)], bytes, bytes == 1 ? "" : "s");
}

[[noreturn]] void refuse(const Operation& operation, Report report) {
  const KernelFacts& facts = operation.kernel->facts;
  std::vector<std::string> all(facts.parameters.size());
  std::ranges::transform(facts.parameters, all.begin(), declaration_of);
  raise(operation.about(report).note("takes", "({}), at {}:{}", join(all), facts.file, facts.line));
}

void check_argument(const Operation& operation, const LaunchBuilder& launch, size_t index) {
  const Parameter& parameter = operation.kernel->facts.parameters[index];
  const std::vector<Argument>& all = launch.arguments;
  const auto about = [&](Report report) { return report.fact("index", index).fact("parameter", parameter.name); };
  if (index >= all.size() || all[index].value.empty())
    refuse(operation,
           about(Report(Code::bad_argument, "argument {}, `{}`, is not set", index, declaration_of(parameter)))
               .fix("call set_arg for it in this command group"));
  const Argument& given = all[index];
  const bool takes_bytes = given.kind == Parameter::Kind::raw && parameter.kind <= Parameter::Kind::object;
  if (given.value.size() == parameter.size && (given.kind == parameter.kind || takes_bytes)) return;
  refuse(operation, about(Report(Code::bad_argument, "argument {}, `{}`, needs {}, and is given {}", index,
                                 declaration_of(parameter), describe(parameter.kind, parameter.size),
                                 describe(given.kind, given.value.size())))
                        .fix("pass a value of the type `{}`; set_arg converts nothing", parameter.type));
}

void bind_arguments(Operation& operation, LaunchBuilder& launch) {
  const std::vector<Parameter>& parameters = operation.kernel->facts.parameters;
  std::vector<Argument>& given = launch.arguments;
  if (given.size() > parameters.size()) refuse(operation, too_many_arguments(given.size(), parameters.size()));
  for (size_t i = 0; i < parameters.size(); ++i) {
    check_argument(operation, launch, i);
    operation.arguments.set_capture(parameters[i].offset, given[i].value.data(), parameters[i].size);
  }
  given.clear();
}

/// Gives a plain range the group size that the kernel requires, or else the largest usual one that divides the range.
void choose_groups(const Operation& operation, LaunchBuilder& launch) {
  detail::launch_request& request = launch.request;
  const candor_device_info& info = operation.device->info;
  const KernelFacts& facts = operation.kernel->facts;
  const std::vector<uint64_t>& required = facts.required_group_size;
  request.user_dimensions = 0;
  uint64_t local[3];
  uint64_t room = std::min(abi::range_block, info.max_group_size);
  if (facts.max_linear_group_size != 0) room = std::min(room, facts.max_linear_group_size);
  for (size_t axis = 0; axis < 3; ++axis) {
    uint64_t size = std::min<uint64_t>(room, info.max_local[axis]);
    if (axis < facts.max_group_size.size()) size = std::min(size, facts.max_group_size.rbegin()[axis]);
    while (request.global[2 - axis] % size != 0) --size;
    room /= size;
    const uint64_t required_size = axis < required.size() ? required.rbegin()[axis] : 1;
    local[axis] = required.empty() ? size : required_size;
  }
  request.local = {{local[2], local[1], local[0]}};
}

void check_space(const Operation& operation, const LaunchBuilder& launch) {
  const KernelFacts& facts = operation.kernel->facts;
  const detail::launch_request& request = launch.request;
  if (facts.kind == KernelKind::single_task && (request.dimensions != 1 || request.global[2] != 1))
    raise(operation.about(Report(Code::invalid_argument, "a single_task_kernel is launched over an index space")
                              .fix("launch it with single_task, or declare it as an nd_range_kernel")));
  if (request.dimensions != static_cast<int>(facts.dimensions))
    raise(operation.about(Report(Code::invalid_argument,
                                 "the kernel is an nd_range_kernel<{}>, and its range is {}-dimensional",
                                 facts.dimensions, request.dimensions)
                              .limit(request.dimensions, facts.dimensions)
                              .fix("launch it with an nd_range<{}>", facts.dimensions)));
}

} // namespace

void capture_function_launch(Operation& operation, LaunchBuilder& launch, const BundledKernel& kernel,
                             const detail::launch_request& request) {
  detail::launch_request with_record = request; // It has no closure, since the arguments are still to come.
  with_record.kernel = reinterpret_cast<detail::kernel_record*>(&kernel.kernel->record());
  capture_launch(operation, launch, with_record);
  launch.bundle = kernel.bundle->shared_from_this();
}

void bind_function_arguments(Operation& operation, LaunchBuilder& launch) {
  check_space(operation, launch);
  if (operation.kernel->facts.kind == KernelKind::range) launch.request.user_dimensions = 0;
  if (launch.request.user_dimensions != 0) choose_groups(operation, launch);
  if (!launch.request.closure) bind_arguments(operation, launch);
}

} // namespace candor::runtime
