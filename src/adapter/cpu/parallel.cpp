#include "adapter/cpu/parallel.hpp"

#include "adapter/cpu/team.hpp"
#include "adapter/float_environment.hpp"
#include "adapter/support.hpp"

#include <pthread.h>
#include <system_error>
#include <utility>

namespace candor::adapter::cpu {
namespace {

/// A copy or a fill gives each thread at least this many bytes.
constexpr uint64_t copy_grain_bytes = 1 << 18;

/// Creates the key for each thread's scratch memory. A thread_local would be destroyed before static objects, which may
/// still wait for kernels. A key's destructor does not run at exit.
pthread_key_t scratch_key() {
  pthread_key_t key{};
  if (const int error = pthread_key_create(&key, std::free))
    throw std::system_error(error, std::generic_category(), "pthread_key_create");
  return key;
}

std::byte* thread_scratch(uint64_t bytes) {
  if (bytes == 0) return nullptr;
  static const pthread_key_t key = scratch_key();
  thread_local uint64_t capacity = 0;
  void* memory = pthread_getspecific(key);
  if (!memory || capacity < bytes) {
    void* larger = nullptr;
    if (posix_memalign(&larger, abi::work_alignment, bytes) != 0)
      throw Error{CANDOR_ERROR_OUT_OF_MEMORY,
                  "a work-group needs " + std::to_string(bytes) + " bytes for its private and local memory"};
    std::free(std::exchange(memory, larger));
    pthread_setspecific(key, memory);
    capacity = bytes;
  }
  return static_cast<std::byte*>(memory);
}

/// This uses static thread-local storage, since a signal handler must not make the dynamic loader allocate.
[[gnu::tls_model("initial-exec")]] thread_local struct {
  const void* arguments;
  uint64_t bytes;
} running{};

} // namespace

const void* running_arguments(uint64_t* bytes) {
  *bytes = running.bytes;
  return running.arguments;
}

void KernelRun::operator()(Team& team, const void* arguments) const {
  const uint64_t local_offset = (work_bytes + abi::local_alignment - 1) / abi::local_alignment * abi::local_alignment;
  team.parallel_for(count, grain, even, [&](uint64_t begin, uint64_t end) {
    std::byte* work = thread_scratch(local_offset + local_bytes);
    const DefaultFloatEnvironment environment;
    running = {arguments, argument_bytes};
    kernel(arguments, begin, end, work + local_offset, work);
    running = {};
  });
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
