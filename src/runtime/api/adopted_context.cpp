#include "runtime/api/adopted_context.hpp"

#include "runtime/memory/deferred_free.hpp"
#include "runtime/scheduling/scheduler.hpp"
#include "runtime/scheduling/transfer_queue.hpp"

#include <algorithm>

namespace candor::runtime {
namespace {

/// This keeps one thread from closing a device that another has just adopted, before it is in a context.
std::mutex adoption_mutex;

bool is_idle(const Device& device) {
  return std::ranges::all_of(Stream::ends_since(0), [&](const Stream::Mark& end) {
    return &end.stream->device != &device || end.is_passed();
  });
}

void close_unused_adopted_devices(Device& primary, candor_native wanted) {
  if (!primary.adapter.interop->session_release) return;
  for (Device* adopted : primary.adopted_devices()) {
    if (adopted->adopted_context == wanted || adopted->holders != 0 || !is_idle(*adopted)) continue;
    close_transfer_queue(*adopted);
    primary.close_adopted(*adopted);
  }
}

/// Where the driver counts no references, the user may destroy the native context as soon as the SYCL context is gone.
/// So the memory that has been freed in it has to be released first.
void destroy_context(Context* context) {
  context->device_globals.reset();
  for (const Device* device : context->devices) {
    const bool is_borrowed = device->adopted_context != 0 && !device->adapter.interop->retain;
    AllocationRetry retry;
    while (is_borrowed && !is_forked() && device->deferred_frees != 0) {
      complete_before_waiting();
      if (!retry.wait_for_memory()) break;
    }
  }
  delete context;
}

} // namespace

std::shared_ptr<Context> adopt_context(const std::vector<Device*>& devices, candor_native native,
                                       const sycl::async_handler& handler) {
  const LockedSection section;
  const std::lock_guard lock(adoption_mutex);
  std::vector<Device*> members;
  for (Device* device : devices) {
    close_unused_adopted_devices(*device, native);
    if (Device* member = device->in_context(native)) members.push_back(member);
  }
  if (members.empty()) return nullptr;
  return destroyed_outside_locks(std::shared_ptr<Context>(new Context(std::move(members), handler), destroy_context));
}

} // namespace candor::runtime
