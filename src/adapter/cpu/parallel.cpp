#include "adapter/cpu/parallel.hpp"

#include "adapter/cpu/team.hpp"
#include "adapter/cpu/threads.hpp"
#include "adapter/float_environment.hpp"

#include <cstring>

namespace candor::adapter::cpu {
namespace {

/// A copy or a fill gives each thread at least this many bytes.
constexpr uint64_t copy_grain_bytes = 1 << 18;

} // namespace

void KernelRun::operator()(Team& team, const void* arguments) const {
  const uint64_t local_offset = (work_bytes + abi::local_alignment - 1) / abi::local_alignment * abi::local_alignment;
  candor_host_run launch{arguments, argument_bytes, stream, reinterpret_cast<const void*>(kernel)};
  team.parallel_for(count, grain, even, [&](uint64_t begin, uint64_t end) {
    if (std::atomic_ref(launch.on_stopped).load(std::memory_order_relaxed)) return;
    KernelThread& thread = KernelThread::own();
    std::byte* work = thread.scratch(local_offset + local_bytes);
    const DefaultFloatEnvironment environment;
    thread.run(launch, [&] { kernel(arguments, begin, end, work + local_offset, work); });
  });
  if (launch.on_stopped) launch.on_stopped(&launch);
}

void Copy::operator()(Team& team, const void*) const {
  for (uint64_t row = 0; row < rows; ++row)
    team.parallel_for(row_bytes, copy_grain_bytes, true, [&](uint64_t begin, uint64_t end) {
      std::memmove(to + row * to_pitch + begin, from + row * from_pitch + begin, end - begin);
    });
}

void Fill::operator()(Team& team, const void* pattern) const {
  team.parallel_for(count, copy_grain_bytes / pattern_bytes + 1, true, [&](uint64_t begin, uint64_t end) {
    std::byte* part = to + begin * pattern_bytes;
    const uint64_t bytes = (end - begin) * pattern_bytes;
    if (pattern_bytes == 1) return void(std::memset(part, *static_cast<const unsigned char*>(pattern), bytes));
    // Copy the filled part onto the rest. The part doubles for as long as it fits in the cache.
    std::memcpy(part, pattern, pattern_bytes);
    for (uint64_t filled = pattern_bytes, step = pattern_bytes; filled < bytes; filled += step) {
      if (filled <= 16384) step = filled;
      std::memcpy(part + filled, part, std::min(step, bytes - filled));
    }
  });
}

} // namespace candor::adapter::cpu
