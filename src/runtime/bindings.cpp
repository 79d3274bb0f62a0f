#include "runtime/bindings.hpp"

#include "format/launch_abi.hpp"
#include "runtime/kernel.hpp"
#include "runtime/storage.hpp"
#include "runtime/usm.hpp"

#include <sycl/detail/binding.hpp>

#include <algorithm>
#include <cstring>

namespace candor::runtime {
namespace {

/// The compiler cannot see into a union, so an accessor there would get no parameter.
void refuse_hidden_accessors(const Command& command) {
  const std::string_view closure(reinterpret_cast<const char*>(command.payload.data()), command.payload.size());
  for (const Requirement& need : command.requirements) {
    const auto is_its_capture = [&](const Capture& capture) {
      return capture.kind == Capture::Kind::accessor &&
             command.captured<detail::buffer_binding>(capture.offset).accessor == need.accessor;
    };
    if (std::ranges::none_of(command.launch.kernel->facts.captures, is_its_capture) &&
        closure.find({reinterpret_cast<const char*>(&need.accessor), sizeof need.accessor}) != std::string_view::npos)
      raise(command.about(Report(Code::bad_capture, "an accessor is captured inside a union, an optional or a variant")
                              .fix("capture the accessor itself; a default-constructed one stands for none")));
  }
}

[[noreturn, gnu::noinline]] void refuse_arguments(const Command& command) {
  raise(command.about(Report(Code::bad_argument, "set_arg is for a sycl::kernel, not for a lambda or a functor")
                          .fix("capture the values instead")));
}

[[gnu::noinline]] void check_accessors(const Command& command) {
  const KernelFacts& facts = command.launch.kernel->facts;
  for (const Capture& capture : facts.captures) {
    if (capture.kind == Capture::Kind::local_accessor &&
        (facts.kind != KernelKind::nd_range || command.launch.request.user_dimensions != 0) &&
        command.captured<detail::local_binding>(capture.offset).accessor != 0)
      raise(command.about(
          Report(Code::bad_capture, "the local_accessor `{}` is used in a kernel that has no work-groups", capture.name)
              .fact("capture", capture.name)
              .fix("launch an nd_range, or use a plain array inside the kernel")));
    if (capture.kind != Capture::Kind::accessor) continue;
    const uint64_t accessor = command.captured<detail::buffer_binding>(capture.offset).accessor;
    if (accessor != 0 && std::ranges::count(command.requirements, accessor, &Requirement::accessor) == 0)
      raise(command.about(
          Report(Code::bad_capture, "the accessor `{}` does not belong to this command group", capture.name)
              .fact("capture", capture.name)
              .fix("make it with this handler or, if it is a placeholder, call require({}) on the handler",
                   capture.name)));
  }
}

DeviceSpan device_span_of(const Command& command, const Capture& capture) {
  if (capture.kind == Capture::Kind::pointer) {
    const std::optional<UsmAllocation> usm = find_usm(command.captured<const void*>(capture.offset));
    const bool is_own = usm && usm->kind == sycl::usm::alloc::device && usm->device == command.device;
    return is_own ? DeviceSpan{usm->address, usm->bytes} : DeviceSpan{};
  }
  const uint64_t accessor = command.captured<detail::buffer_binding>(capture.offset).accessor;
  if (accessor == 0) return {};
  const Requirement& need = *std::ranges::find(command.requirements, accessor, &Requirement::accessor);
  // Memory from `make_buffer` may be of any kind.
  const bool is_own = need.location == command.device && !need.storage->home();
  return is_own ? DeviceSpan{reinterpret_cast<uintptr_t>(need.address), need.end - need.begin} : DeviceSpan{};
}

} // namespace

[[gnu::noinline, gnu::hot]] void check_bindings(const Command& command) {
  if (!command.launch.arguments.empty()) refuse_arguments(command);
  if (command.launch.kernel->has_accessors) check_accessors(command);
  if (command.device->takes_parameters()) [[unlikely]]
    refuse_hidden_accessors(command);
}

void bind_captures(Command& command) {
  const bool has_parameters = command.device->takes_parameters();
  if (!has_parameters && command.requirements.empty()) return;
  std::vector<candor_parameter>& parameters = command.launch.parameters;
  if (has_parameters) parameters.assign({{CANDOR_PARAMETER_VALUE}, {CANDOR_PARAMETER_LOCAL}});
  for (const Capture& capture : command.launch.kernel->facts.captures) {
    if (capture.kind != Capture::Kind::accessor) continue;
    const auto binding = command.captured<detail::buffer_binding>(capture.offset);
    if (has_parameters) parameters.push_back({CANDOR_PARAMETER_MEMORY});
    if (binding.accessor == 0) continue;
    const auto need = std::ranges::find(command.requirements, binding.accessor, &Requirement::accessor);
    const uint64_t data = has_parameters ? need->place.offset : reinterpret_cast<uintptr_t>(need->address);
    std::memcpy(&command.payload[abi::closure_offset + capture.offset + offsetof(detail::buffer_binding, data)], &data,
                sizeof data);
    if (has_parameters) parameters.back().memory = {need->place.memory, 0};
  }
}

void bind_device_spans(Command& command) {
  for (const uint32_t capture : command.launch.binary->lowered.atomic_captures) {
    const DeviceSpan span = device_span_of(command, command.launch.kernel->facts.captures[capture]);
    const size_t position = command.payload.size();
    command.payload.resize(position + sizeof span);
    std::memcpy(&command.payload[position], &span, sizeof span);
  }
}

} // namespace candor::runtime
