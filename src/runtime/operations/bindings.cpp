#include "runtime/operations/bindings.hpp"

#include "runtime/devices/architecture.hpp"
#include "runtime/memory/usm.hpp"
#include "runtime/operations/waiting.hpp"

#include <sycl/detail/binding.hpp>

#include <algorithm>

namespace candor::runtime {
namespace {

/// The compiler cannot see into a union, so an accessor there would get no parameter.
void refuse_hidden_accessors(const Operation& operation) {
  const std::string_view closure(reinterpret_cast<const char*>(operation.arguments.data()), operation.arguments.size());
  for (const Requirement& need : operation.requirements) {
    const auto is_its_capture = [&](const Capture& capture) {
      return capture.kind == Capture::Kind::accessor &&
             operation.arguments.captured<detail::buffer_binding>(capture.offset).accessor == need.accessor;
    };
    if (std::ranges::none_of(operation.kernel->facts.captures, is_its_capture) &&
        closure.find({reinterpret_cast<const char*>(&need.accessor), sizeof need.accessor}) != std::string_view::npos)
      raise(
          operation.about(Report(Code::bad_capture, "an accessor is captured inside a union, an optional or a variant")
                              .fix("capture the accessor itself; a default-constructed one stands for none")));
  }
}

[[noreturn, gnu::noinline]] void refuse_arguments(const Operation& operation) {
  raise(operation.about(Report(Code::bad_argument, "set_arg is for a sycl::kernel, not for a lambda or a functor")
                            .fix("capture the values instead")));
}

[[gnu::noinline]] void check_accessors(const Operation& operation, const LaunchBuilder& launch) {
  const KernelFacts& facts = operation.kernel->facts;
  for (const Capture& capture : facts.captures) {
    if (capture.kind == Capture::Kind::local_accessor &&
        (facts.kind != KernelKind::nd_range || launch.request.user_dimensions != 0) &&
        operation.arguments.captured<detail::local_binding>(capture.offset).accessor != 0)
      raise(operation.about(
          Report(Code::bad_capture, "the local_accessor `{}` is used in a kernel that has no work-groups", capture.name)
              .fact("capture", capture.name)
              .fix("launch an nd_range, or use a plain array inside the kernel")));
    if (capture.kind != Capture::Kind::accessor) continue;
    const uint64_t accessor = operation.arguments.captured<detail::buffer_binding>(capture.offset).accessor;
    if (accessor != 0 && !operation.requirement_of(accessor))
      raise(operation.about(
          Report(Code::bad_capture, "the accessor `{}` does not belong to this command group", capture.name)
              .fact("capture", capture.name)
              .fix("make it with this handler or, if it is a placeholder, call require({}) on the handler",
                   capture.name)));
  }
}

DeviceSpan device_span_of(const Operation& operation, const Capture& capture) {
  if (capture.kind == Capture::Kind::pointer) {
    const std::optional<UsmAllocation> usm = find_usm(operation.arguments.captured<const void*>(capture.offset));
    const bool is_own = usm && usm->kind == sycl::usm::alloc::device && usm->device == operation.device;
    return is_own ? DeviceSpan{usm->address, usm->bytes} : DeviceSpan{};
  }
  const uint64_t accessor = operation.arguments.captured<detail::buffer_binding>(capture.offset).accessor;
  if (accessor == 0) return {};
  const Requirement& need = *operation.requirement_of(accessor);
  const bool is_own = need.location == operation.device && !need.is_users_memory;
  return is_own ? DeviceSpan{reinterpret_cast<uintptr_t>(need.address), need.bytes()} : DeviceSpan{};
}

uint64_t local_scratch_offset(const Operation& operation, const LaunchBuilder& launch) {
  if (operation.kernel->facts.kind != KernelKind::nd_range || launch.request.user_dimensions != 0)
    raise(operation.about(
        Report(Code::invalid_argument, "get_work_group_scratch_memory is called in a kernel that has no work-groups")
            .fix("launch an nd_range, or use a plain array inside the kernel")));
  if (!launch.local_scratch_offset)
    raise(operation.about(
        Report(Code::invalid_argument, "the kernel calls get_work_group_scratch_memory, and its launch gives no size")
            .fix("add work_group_scratch_size(bytes) to the properties of the launch")));
  return *launch.local_scratch_offset;
}

} // namespace

[[gnu::noinline, gnu::hot]] void check_bindings(const Operation& operation, const LaunchBuilder& launch) {
  if (!launch.arguments.empty()) refuse_arguments(operation);
  if (operation.kernel->has_accessors) check_accessors(operation, launch);
  if (operation.device->takes_parameters()) [[unlikely]]
    refuse_hidden_accessors(operation);
}

void bind_captures(Operation& operation) {
  const bool has_parameters = operation.device->takes_parameters();
  if (!has_parameters && operation.requirements.empty()) return;
  std::vector<candor_parameter>& parameters = operation.parameters;
  if (has_parameters) parameters.assign({{CANDOR_PARAMETER_VALUE}, {CANDOR_PARAMETER_LOCAL}});
  for (const Capture& capture : operation.kernel->facts.captures) {
    if (capture.kind != Capture::Kind::accessor) continue;
    const auto binding = operation.arguments.captured<detail::buffer_binding>(capture.offset);
    if (has_parameters) parameters.push_back({CANDOR_PARAMETER_MEMORY});
    if (binding.accessor == 0) continue;
    const Requirement* need = operation.requirement_of(binding.accessor);
    const uint64_t data = has_parameters ? need->place.offset : reinterpret_cast<uintptr_t>(need->address);
    operation.arguments.set_capture(capture.offset + offsetof(detail::buffer_binding, data), data);
    if (has_parameters) parameters.back().memory = {need->place.memory, 0};
  }
}

void bind_implicit_arguments(Operation& operation, LaunchBuilder& launch, std::span<const Specialization> constants) {
  launch.implicit_arguments_position = operation.arguments.size();
  for (const ImplicitArgument& argument : launch.binary->lowered.implicit_arguments) {
    uint64_t word = 0;
    if (argument.kind == ImplicitArgument::Kind::scratch_offset) word = local_scratch_offset(operation, launch);
    if (argument.kind == ImplicitArgument::Kind::architecture)
      word = static_cast<uint64_t>(architecture_of(operation.device->info));
    if (argument.kind == ImplicitArgument::Kind::wait_observer)
      word = reinterpret_cast<uintptr_t>(wait_observer_for(*operation.device));
    if (argument.kind == ImplicitArgument::Kind::constant) {
      const auto rest = std::span(std::ranges::find(constants, argument.key, &Specialization::key)->bytes)
                            .subspan(argument.word * sizeof word);
      std::memcpy(&word, rest.data(), std::min(rest.size(), sizeof word));
    }
    operation.arguments.append(word);
  }
}

void bind_device_spans(Operation& operation, const Binary& binary) {
  for (const uint32_t capture : binary.lowered.atomic_captures)
    operation.arguments.append(device_span_of(operation, operation.kernel->facts.captures[capture]));
}

} // namespace candor::runtime
