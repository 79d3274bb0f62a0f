// The CPU backend. Its kernels are shared objects that candor-lower made.
#include "adapter/cpu/host.hpp"
#include "adapter/cpu/parallel.hpp"
#include "adapter/cpu/stream.hpp"
#include "adapter/cpu/team.hpp"
#include "adapter/cpu/threads.hpp"
#include "adapter/support.hpp"

#include <dlfcn.h>
#include <filesystem>
#include <memory>
#include <sys/mman.h>
#include <sys/sysinfo.h>
#include <system_error>
#include <unistd.h>

struct candor_session_t : candor::adapter::cpu::Team {
  using Team::Team;
};

struct candor_stream_t : candor::adapter::cpu::Stream {
  using Stream::Stream;
};

struct candor_event_t {
  candor_stream stream;
  uint64_t position = 0;
  uint64_t time = 0;
  std::atomic<int> owners = 1; ///< the runtime, and also the stream until it has written the time

  void release() {
    candor::tsan::release(this);
    if (candor::tsan::acquired(this, --owners) == 0) delete this;
  }
};

namespace candor::adapter::cpu {
namespace {

static_assert(Stream::payload_alignment >= abi::argument_alignment);

std::byte* first_byte(candor_place place) { return static_cast<std::byte*>(pointer_to(place)); }

std::span<const std::byte> bytes_at(const void* data, uint64_t size) {
  return {static_cast<const std::byte*>(data), size};
}

void start(uint32_t* platform_count) { *platform_count = 1; }

void platform_info(uint32_t, candor_platform_info* info) { *info = {"Candor CPU", "Candor", CANDOR_VERSION, 1}; }

void device_info(uint32_t, uint32_t, candor_device_info* info) { *info = describe_host(); }

void device_open(uint32_t, uint32_t, candor_session* session) { *session = new candor_session_t; }

void session_part(candor_session, const uint32_t* units, uint32_t count, candor_session* part) {
  *part = new candor_session_t({units, count});
}

void numa_node_of(uint32_t unit, uint32_t* node) { *node = node_of(usable_cores().at(unit)); }

void free_memory(candor_session, uint64_t* bytes) {
  *bytes = static_cast<uint64_t>(get_avphys_pages()) * getpagesize();
}

void usm_allocate(candor_session, candor_usm_kind, uint64_t bytes, void** address) {
  if (const int error = posix_memalign(address, CANDOR_ALLOCATION_ALIGNMENT, bytes))
    throw Error{CANDOR_ERROR_OUT_OF_MEMORY, "", error, "ENOMEM", "posix_memalign"};
  constexpr uintptr_t huge_page = 2 << 20;
  if (bytes < 2 * huge_page) return;
  const uintptr_t skip = -reinterpret_cast<uintptr_t>(*address) % huge_page;
  // This is only a hint.
  madvise(static_cast<std::byte*>(*address) + skip, (bytes - skip) / huge_page * huge_page, MADV_HUGEPAGE);
}

void usm_free(candor_session, candor_usm_kind, void* address) { std::free(address); }

void buffer_allocate(candor_session session, uint64_t bytes, candor_memory* memory, void** address) {
  usm_allocate(session, CANDOR_USM_DEVICE, bytes, address);
  *memory = static_cast<candor_memory>(*address);
}

void buffer_free(candor_session, candor_memory memory) { std::free(memory); }

/// Loads a library from memory. The dynamic loader would return the old library for a path that it has seen, so each
/// call spells the path differently.
void* load_from_memory(const void* binary, uint64_t bytes) {
  static std::atomic<uint64_t> count = 0;
  std::string path = std::filesystem::canonical("/proc/self/fd"); // This has the process id, so a debugger can open it.
  for (uint64_t digits = ++count; digits != 0; digits /= 2) path += digits % 2 != 0 ? "/." : "/";
  const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(fdopen(memfd_create("candor-kernel", MFD_CLOEXEC), "w"),
                                                             std::fclose);
  if (!file || std::fwrite(binary, 1, bytes, file.get()) != bytes || std::fflush(file.get()) != 0)
    throw std::system_error(errno, std::generic_category(), "cannot put the kernel into a memory file");
  return dlopen((path + "/" + std::to_string(fileno(file.get()))).c_str(), RTLD_NOW);
}

void kernel_load(candor_session, const void* binary, uint64_t bytes, const char* path, const char* entry,
                 candor_kernel* kernel, candor_kernel_info* info) {
  // Prefer the file, which debuggers and profilers can read. It may have been evicted, or be on a `noexec` mount.
  void* library = path ? dlopen(path, RTLD_NOW) : nullptr;
  if (!library) library = load_from_memory(binary, bytes);
  *kernel = static_cast<candor_kernel>(library ? dlsym(library, entry) : nullptr);
  if (!*kernel) throw Error{CANDOR_ERROR_BUILD, dlerror()};
  *info = {.max_group_size = UINT32_MAX};
}

void restart_after_fork() {
  give_up_tbb();
  KernelThread::restart_all();
  Stream::restart_all();
}

void stream_create(candor_session session, uint32_t, candor_stream* stream) {
  [[maybe_unused]] static const int is_registered = pthread_atfork(nullptr, nullptr, restart_after_fork);
  *stream = new candor_stream_t(*session);
}

void stream_wait(candor_stream stream) {
  stream->wait_until(stream->end());
  stream->rethrow_failure();
}

void stream_is_idle(candor_stream stream, int* idle) {
  *idle = stream->poll(stream->end());
  stream->rethrow_failure();
}

void launch(candor_stream stream, const candor_launch* launch) {
  stream->push(KernelRun{reinterpret_cast<abi::CpuKernel*>(launch->kernel), stream,
                         launch->groups[0] * launch->groups[1] * launch->groups[2], launch->work_bytes,
                         static_cast<uint32_t>(launch->grain), static_cast<uint32_t>(launch->local_bytes),
                         static_cast<uint32_t>(launch->argument_bytes), launch->even != 0},
               bytes_at(launch->arguments, launch->argument_bytes));
}

void copy(candor_stream stream, const candor_copy* copy) {
  stream->push(Copy{first_byte(copy->to), first_byte(copy->from), copy->row_bytes, copy->rows, copy->to_pitch,
                    copy->from_pitch});
}

void fill(candor_stream stream, candor_place to, const void* pattern, uint64_t pattern_bytes, uint64_t count) {
  stream->push(Fill{first_byte(to), pattern_bytes, count}, bytes_at(pattern, pattern_bytes));
}

void prefetch(candor_stream, const void*, uint64_t) {} // All memory is host memory.

void await_event(candor_stream stream, candor_event event) {
  stream->push(
      [other = event->stream, position = event->position](Team&, const void*) { other->wait_until(position); });
}

void event_record(candor_stream stream, int timed, candor_event* event) {
  auto fresh = std::make_unique<candor_event_t>(stream, stream->end(), 0, timed ? 2 : 1);
  if (timed)
    fresh->position = stream->push([stamped = fresh.get()](Team&, const void*) {
      stamped->time = monotonic_nanoseconds();
      stamped->release();
    });
  *event = fresh.release();
}

void event_wait(candor_event event) {
  event->stream->wait_until(event->position);
  event->stream->rethrow_failure();
}

void event_is_done(candor_event event, int* done) {
  *done = event->stream->poll(event->position);
  event->stream->rethrow_failure();
}

void event_times(candor_event first, candor_event second, uint64_t* first_time, uint64_t* second_time) {
  *first_time = first->time;
  *second_time = second->time;
}

void event_release(candor_event event) { event->release(); }

} // namespace
} // namespace candor::adapter::cpu

CANDOR_DEFINE_ADAPTER(candor::adapter::cpu, nullptr, &KernelThread::entries, entry<session_part>, entry<numa_node_of>)
