#include "runtime/operations/foreign_launch.hpp"

#include "runtime/operations/validation/limits.hpp"

#include <algorithm>

namespace candor::runtime {
namespace {

/// No driver allows as many arguments as this.
constexpr int max_arguments = 1 << 15;

void check_arguments(const Operation& operation, const LaunchBuilder& launch) {
  const std::vector<Argument>& given = launch.arguments;
  const int32_t count = launch.binary->info.parameter_count;
  if (count >= 0 && std::ssize(given) > count) raise(operation.about(too_many_arguments(given.size(), count)));
  if (operation.device->adapter.interop->keeps_parameters) return;
  const auto unset =
      std::ranges::find(given, CANDOR_PARAMETER_UNSET, [](const Argument& each) { return each.parameter.kind; });
  if (unset != given.end() || std::ssize(given) < count)
    raise(operation.about(Report(Code::bad_argument, "argument {} of the kernel is not set", unset - given.begin())
                              .fix("call set_arg for it in this command group")));
}

/// Copies the values of the arguments into the operation, and points its parameters at them.
void copy_arguments(Operation& operation, const LaunchBuilder& launch) {
  // A driver may read a value as its own type, so each starts at an aligned address.
  constexpr size_t alignment = alignof(std::max_align_t);
  constexpr std::byte padding[alignment] = {};
  const auto padding_of = [](const Argument& argument) { return alignment - argument.value.size() % alignment; };
  for (const Argument& argument : launch.arguments) {
    operation.arguments.append(argument.value.data(), argument.value.size());
    operation.arguments.append(padding, padding_of(argument));
  }
  const std::byte* value = operation.arguments.data();
  for (const Argument& argument : launch.arguments) {
    candor_parameter& parameter = operation.parameters.emplace_back(argument.parameter);
    parameter.value = parameter.kind == CANDOR_PARAMETER_VALUE ? value : nullptr;
    value += argument.value.size() + padding_of(argument);
  }
}

} // namespace

Argument& argument_at(LaunchBuilder& launch, int index, source_location where) {
  if (index < 0 || index >= max_arguments)
    raise(Report(Code::bad_argument, "a kernel has no argument {}", index).at(where).fix("count the arguments from 0"));
  std::vector<Argument>& arguments = launch.arguments;
  if (index >= std::ssize(arguments)) arguments.resize(index + 1);
  return arguments[index] = {};
}

Report too_many_arguments(size_t given, size_t taken) {
  return Report(Code::bad_argument, "argument {} is set, and the kernel takes {} in all", given - 1, taken)
      .limit(given, taken)
      .fix("count the arguments from 0");
}

void capture_foreign_launch(Operation& operation, LaunchBuilder& launch, const BundledKernel& kernel,
                            const detail::launch_request& request) {
  launch.request = request;
  operation.kernel = launch.kernel = kernel.kernel;
  if (launch.kernel->origin == Kernel::Origin::single_source)
    raise(operation.about(
        Report(Code::invalid_argument, "a sycl::kernel of a lambda or a functor has no captures to launch it with")
            .fix("pass the lambda or the functor itself, after use_kernel_bundle")));
  if (has_offset(request))
    raise(operation.about(Report(Code::not_supported, "a native or built-in kernel takes no global offset")
                              .fix("pass the offset as an argument")));
  check_bundle(operation, *kernel.bundle);
  launch.binary = &with_context([&](Report& report) { operation.about(report); },
                                [&]() -> const Binary& { return kernel.binary_on(*operation.device); });
  launch.is_captured = true;
}

void build_foreign_launch(Operation& operation, LaunchBuilder& launch) {
  detail::launch_request& request = launch.request;
  const uint32_t* required = launch.binary->info.required_local;
  bool has_groups = request.user_dimensions == 0;
  if (!has_groups && required[0] != 0) {
    request.local = {{required[2], required[1], required[0]}};
    has_groups = true;
  }
  check_arguments(operation, launch);
  if (check_foreign_launch(operation, launch, has_groups) == 0) return;

  copy_arguments(operation, launch);
  candor_launch native{.kernel = launch.binary->native,
                       .parameters = operation.parameters.data(),
                       .parameter_count = static_cast<uint32_t>(operation.parameters.size()),
                       .dimensions = static_cast<uint32_t>(request.dimensions)};
  for (int axis = 0; axis < 3; ++axis) {
    native.local[axis] = has_groups ? request.local[2 - axis] : 0;
    native.groups[axis] = request.global[2 - axis] / (has_groups ? request.local[2 - axis] : 1);
  }
  operation.kind = Launch{.binary = launch.binary, .native = native, .global = request.global};
}

} // namespace candor::runtime
