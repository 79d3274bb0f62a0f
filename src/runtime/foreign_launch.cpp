#include "runtime/foreign_launch.hpp"

#include "runtime/launch.hpp"
#include "runtime/launch_checks.hpp"

#include <algorithm>

namespace candor::runtime {
namespace {

/// No driver allows as many.
constexpr int max_arguments = 1 << 15;

void check_arguments(const Command& command) {
  const std::vector<Argument>& given = command.launch.arguments;
  const int32_t count = command.launch.binary->info.parameter_count;
  if (count >= 0 && std::ssize(given) > count) raise(command.about(too_many_arguments(given.size(), count)));
  if (command.device->adapter.interop->keeps_parameters) return;
  const auto unset =
      std::ranges::find(given, CANDOR_PARAMETER_UNSET, [](const Argument& each) { return each.parameter.kind; });
  if (unset != given.end() || std::ssize(given) < count)
    raise(command.about(Report(Code::bad_argument, "argument {} of the kernel is not set", unset - given.begin())
                            .fix("call set_arg for it in this command group")));
}

} // namespace

Argument& argument_at(Command& command, int index, source_location where) {
  if (index < 0 || index >= max_arguments)
    raise(Report(Code::bad_argument, "a kernel has no argument {}", index).at(where).fix("count the arguments from 0"));
  std::vector<Argument>& arguments = command.launch.arguments;
  if (index >= std::ssize(arguments)) arguments.resize(index + 1);
  return arguments[index] = {};
}

Report too_many_arguments(size_t given, size_t taken) {
  return Report(Code::bad_argument, "argument {} is set, and the kernel takes {} in all", given - 1, taken)
      .limit(given, taken)
      .fix("count the arguments from 0");
}

void capture_foreign_launch(Command& command, std::shared_ptr<const BundledKernel> kernel,
                            const detail::launch_request& request) {
  Launch& launch = command.launch;
  launch.request = request;
  launch.kernel = kernel->kernel;
  if (launch.kernel->origin == Kernel::Origin::single_source)
    raise(command.about(
        Report(Code::invalid_argument, "a sycl::kernel of a lambda or a functor has no captures to launch it with")
            .fix("pass the lambda or the functor itself, after use_kernel_bundle")));
  if (has_offset(request))
    raise(command.about(Report(Code::not_supported, "a native or built-in kernel takes no global offset")
                            .fix("pass the offset as an argument")));
  check_bundle(command, *kernel->bundle);
  launch.binary = &adding([&](Report& report) { command.about(report); },
                          [&]() -> const Binary& { return kernel->binary_on(*command.device); });
  command.keep_alive = std::move(kernel);
}

void prepare_foreign_launch(Command& command) {
  Launch& launch = command.launch;
  detail::launch_request& request = launch.request;
  const uint32_t* required = launch.binary->info.required_local;
  bool has_groups = request.user_dimensions == 0;
  if (!has_groups && required[0] != 0) {
    request.local = {{required[2], required[1], required[0]}};
    has_groups = true;
  }
  check_arguments(command);
  if (check_foreign_launch(command, has_groups) == 0) {
    command.action = Command::Action::none;
    return;
  }

  for (const Argument& argument : launch.arguments)
    launch.parameters.emplace_back(argument.parameter).value =
        argument.parameter.kind == CANDOR_PARAMETER_VALUE ? argument.value.data() : nullptr;
  launch.native = {.kernel = launch.binary->native,
                   .parameters = launch.parameters.data(),
                   .parameter_count = static_cast<uint32_t>(launch.parameters.size()),
                   .dimensions = static_cast<uint32_t>(request.dimensions)};
  for (int axis = 0; axis < 3; ++axis) {
    launch.native.local[axis] = has_groups ? request.local[2 - axis] : 0;
    launch.native.groups[axis] = request.global[2 - axis] / (has_groups ? request.local[2 - axis] : 1);
  }
}

} // namespace candor::runtime
