#include "runtime/memory/allocation_failure.hpp"

#include "runtime/memory/deferred_free.hpp"
#include "runtime/memory/usm.hpp"

namespace candor::runtime {

Report allocation_failure(const Device& device, candor_status error, uint64_t bytes, std::string_view purpose) {
  const candor_device_info& info = device.info;
  Report failure = error ? device.report(*error)
                         : device.about(Report(Code::out_of_memory, "cannot allocate {}", describe_bytes(bytes)));
  failure.fact("given", bytes).note("asked", "{} for {}", describe_bytes(bytes), purpose);
  if (error && error->kind != CANDOR_ERROR_OUT_OF_MEMORY) return failure;
  if (const std::optional<uint64_t> free = device.free_memory_if_open())
    failure.fact("free", *free)
        .note("free", "{} of {}", describe_bytes(*free), describe_bytes(info.global_memory_bytes));
  uint64_t in_usm = 0;
  for (const UsmAllocation& allocation : live_usm())
    if (&allocation.device->primary == &device.primary) in_usm += allocation.bytes;
  const uint64_t in_buffers = device.primary.buffer_bytes;
  failure.fact("held", in_usm + in_buffers)
      .note("held", "{} of USM and {} of buffers, by this process", describe_bytes(in_usm), describe_bytes(in_buffers));
  if (const uint64_t deferred = deferred_bytes())
    failure.fact("deferred", deferred)
        .note("deferred", "{} are freed, and wait for commands that could use them", describe_bytes(deferred));
  if (bytes > info.max_allocation_bytes)
    return failure.fact("allowed", info.max_allocation_bytes)
        .fix("ask for at most {} at once", describe_bytes(info.max_allocation_bytes));
  return failure.fix("free other allocations, or work on less at a time");
}

} // namespace candor::runtime
