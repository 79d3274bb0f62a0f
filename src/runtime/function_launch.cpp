#include "runtime/function_launch.hpp"

#include "format/launch_abi.hpp"
#include "runtime/foreign_launch.hpp"
#include "runtime/launch.hpp"

#include <algorithm>
#include <cstring>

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

[[noreturn]] void refuse(const Command& command, Report report) {
  const KernelFacts& facts = command.launch.kernel->facts;
  std::vector<std::string> all(facts.parameters.size());
  std::ranges::transform(facts.parameters, all.begin(), declaration_of);
  raise(command.about(report).note("takes", "({}), at {}:{}", join(all), facts.file, facts.line));
}

void check_argument(const Command& command, size_t index) {
  const Parameter& parameter = command.launch.kernel->facts.parameters[index];
  const std::vector<Argument>& all = command.launch.arguments;
  const auto about = [&](Report report) { return report.fact("index", index).fact("parameter", parameter.name); };
  if (index >= all.size() || all[index].value.empty())
    refuse(command, about(Report(Code::bad_argument, "argument {}, `{}`, is not set", index, declaration_of(parameter)))
                        .fix("call set_arg for it in this command group"));
  const Argument& given = all[index];
  const bool takes_bytes = given.kind == Parameter::Kind::raw && parameter.kind <= Parameter::Kind::object;
  if (given.value.size() == parameter.size && (given.kind == parameter.kind || takes_bytes)) return;
  refuse(command, about(Report(Code::bad_argument, "argument {}, `{}`, needs {}, and is given {}", index,
                               declaration_of(parameter), describe(parameter.kind, parameter.size),
                               describe(given.kind, given.value.size())))
                      .fix("pass a value of the type `{}`; set_arg converts nothing", parameter.type));
}

void bind_arguments(Command& command) {
  const std::vector<Parameter>& parameters = command.launch.kernel->facts.parameters;
  std::vector<Argument>& given = command.launch.arguments;
  if (given.size() > parameters.size()) refuse(command, too_many_arguments(given.size(), parameters.size()));
  for (size_t i = 0; i < parameters.size(); ++i) {
    check_argument(command, i);
    std::memcpy(&command.payload[abi::closure_offset + parameters[i].offset], given[i].value.data(),
                parameters[i].size);
  }
  given.clear();
}

/// For a plain range: the size that the kernel requires, or else the largest usual one that divides the range.
void choose_groups(Command& command) {
  detail::launch_request& request = command.launch.request;
  const candor_device_info& info = command.device->info;
  const std::vector<uint64_t>& required = command.launch.kernel->facts.required_group_size;
  request.user_dimensions = 0;
  uint64_t local[3];
  uint64_t room = std::min(abi::range_block, info.max_group_size);
  for (size_t axis = 0; axis < 3; ++axis) {
    uint64_t size = std::min<uint64_t>(room, info.max_local[axis]);
    while (request.global[2 - axis] % size != 0) --size;
    room /= size;
    local[axis] = required.empty() ? size : axis < required.size() ? required.rbegin()[axis] : 1;
  }
  request.local = {{local[2], local[1], local[0]}};
}

void check_space(const Command& command) {
  const KernelFacts& facts = command.launch.kernel->facts;
  const detail::launch_request& request = command.launch.request;
  if (facts.kind == KernelKind::single_task && (request.dimensions != 1 || request.global[2] != 1))
    raise(command.about(Report(Code::invalid_argument, "a single_task_kernel is launched over an index space")
                            .fix("launch it with single_task, or declare it as an nd_range_kernel")));
  if (request.dimensions != static_cast<int>(facts.dimensions))
    raise(command.about(Report(Code::invalid_argument,
                               "the kernel is an nd_range_kernel<{}>, and its range is {}-dimensional",
                               facts.dimensions, request.dimensions)
                            .limit(request.dimensions, facts.dimensions)
                            .fix("launch it with an nd_range<{}>", facts.dimensions)));
}

} // namespace

void capture_function_launch(Command& command, const BundledKernel& kernel, const detail::launch_request& request) {
  detail::launch_request whole = request;
  whole.kernel = reinterpret_cast<detail::kernel_record*>(&kernel.kernel->record());
  capture_launch(command, whole); // with no closure: the arguments are still to come
  command.launch.bundle = kernel.bundle->shared_from_this();
}

void prepare_function_launch(Command& command) {
  check_space(command);
  if (command.launch.request.user_dimensions != 0) choose_groups(command);
  if (!command.launch.request.closure) bind_arguments(command);
}

} // namespace candor::runtime
