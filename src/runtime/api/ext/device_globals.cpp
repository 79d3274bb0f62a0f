#include "runtime/api/ext/device_globals.hpp"

#include "runtime/api/handles.hpp"
#include "runtime/kernels/registry.hpp"
#include "runtime/scheduling/buffer.hpp"
#include "runtime/scheduling/usm_lifetime.hpp"

#include <candor/checks.hpp>
#include <sycl/queue.hpp>

#include <map>

namespace candor::runtime {

class DeviceGlobals {
public:
  static DeviceGlobals& of(Context& context) {
    std::call_once(context.device_globals_made, [&] { context.device_globals = std::make_shared<DeviceGlobals>(); });
    return *context.device_globals;
  }

  /// Returns the variable's instance for the queue's device. `bytes` is the size of the whole object.
  void* instance_of(const detail::device_global_header& variable, size_t bytes, const Queue& queue,
                    source_location where) {
    const Key key{&queue.device, number_of(variable)};
    {
      const std::lock_guard lock(mutex_);
      if (const auto known = instances_.find(key); known != instances_.end()) return known->second.get();
    }
    // If another thread makes the instance meanwhile, this one is freed after the lock has been released.
    OwnUsm fresh = make_instance(&variable, bytes, queue, where);
    const std::lock_guard lock(mutex_);
    return instances_.try_emplace(key, std::move(fresh)).first->second.get();
  }

private:
  using Key = std::pair<const Device*, uint64_t>;

  static uint64_t number_of(const detail::device_global_header& variable) {
    const std::atomic_ref number(variable.number);
    if (uint64_t none = 0; number.load() == 0) number.compare_exchange_strong(none, unique_id());
    return number.load();
  }

  static OwnUsm make_instance(const void* initial, size_t bytes, const Queue& user, source_location where) {
    const UsmAllocation wanted{
        .kind = sycl::usm::alloc::device, .device = &user.device, .context = user.context.get(), .where = where};
    OwnUsm instance = with_context(
        [](Report& failure) { failure.note("cause", "the memory is for the instance of a device_global"); },
        [&] { return allocate_own_usm(wanted, CANDOR_ALLOCATION_ALIGNMENT, bytes); });
    allow_leak(instance.get()); // A default context never ends.
    // The user's queue may be held up by anything, so the copy has a queue of its own.
    const sycl::queue copier(detail::private_access::make<sycl::context>(user.context), handle(user.device), {}, where);
    copier.memcpy(instance.get(), initial, bytes, {}, where).wait(where);
    return instance;
  }

  std::mutex mutex_;
  std::map<Key, OwnUsm> instances_;
};

void bind_device_globals(const Queue& queue, Operation& operation, const LaunchBuilder& launch) {
  const auto& kernel = *reinterpret_cast<const image::KernelRecord*>(launch.request.kernel);
  size_t position = launch.implicit_arguments_position;
  for (const ImplicitArgument& argument : launch.binary->lowered.implicit_arguments) {
    if (argument.kind == ImplicitArgument::Kind::device_global) {
      const image::DeviceGlobalRecord* record = find_device_global(kernel, argument.key);
      if (!record)
        raise(operation.about(
            Report(Code::kernel_not_supported, "the device_global `{}` has no object on the host", argument.name)
                .fix("in a kernel from source, allocate device USM instead, and pass its address as an argument")));
      const auto& variable = *static_cast<const detail::device_global_header*>(record->variable);
      const void* instance =
          DeviceGlobals::of(*queue.context).instance_of(variable, record->bytes, queue, operation.where);
      operation.arguments.set_appended(position, reinterpret_cast<uintptr_t>(instance));
    }
    position += sizeof(uint64_t);
  }
}

void* address_of(const detail::device_global_part& part, const Queue& queue, source_location where) {
  const size_t size = part.value_bytes / part.element_bytes;
  if (part.first > size || part.count > size - part.first) {
    const std::string_view unit = part.element_bytes == 1 ? "bytes" : "elements";
    raise(queue.device
              .about(Report(Code::invalid_argument,
                            "a copy of {} {} from position {} does not fit in a device_global of {} {}", part.count,
                            unit, part.first, size, unit))
              .at(where)
              .fix("memcpy counts bytes, and copy counts elements; the count comes before the position"));
  }
  void* const instance =
      DeviceGlobals::of(*queue.context).instance_of(*part.variable, part.variable_bytes, queue, where);
  return static_cast<std::byte*>(instance) + part.value_offset + part.first * part.element_bytes;
}

} // namespace candor::runtime
