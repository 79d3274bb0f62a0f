// A stand-in for libamdhip64. Its memory is the host's, copies happen at once, and kernels do not run.
// The models follow AMD's clr. $STAND_IN_PROCESSOR gives one another GPU.
#include "adapter/hip/api.hpp"
#include "stand_ins/capture.hpp"

#include <cstring>
#include <elf.h>
#include <set>
#include <span>
#include <utility>

using namespace candor::adapter::hip;
using namespace stand_in;

Calls& stand_in::calls() {
  static auto* const state = new Calls;
  return *state;
}

/// The start of a kernel's descriptor in a code object.
struct ihipModuleSymbol_t {
  uint32_t local_bytes;
  uint32_t private_bytes;
  uint32_t argument_bytes;
};

struct ihipStream_t {
  Device device;
  bool busy = false; ///< a kernel counts as running until the host next asks about the stream
};

struct ihipEvent_t {
  Device device;
  bool timed;
  bool recorded = false;
};

namespace {

struct Model {
  const char* name;
  const char* processor;
  int rocm; ///< as hipRuntimeGetVersion has it
  bool has_hmm;
  bool has_xnack;
};

constexpr Model models[] = {{"mi200", "gfx90a", 60342134, true, false},
                            {"mi300", "gfx942", 70051831, true, true},
                            {"radeon-without-hmm", "gfx1100", 50731921, false, false}};

constexpr Result error_invalid_value = 1;
constexpr Result error_no_binary = 209;
constexpr Result error_peer_not_enabled = 705;
constexpr unsigned local_memory = 64 << 10;

thread_local Device current = 0;
thread_local Result last_error = 0;

const Model& model() {
  static const Model& chosen = chosen_from(models);
  return chosen;
}

bool is_rocm_7() { return model().rocm >= 70000000; }

/// In earlier releases, the next call that succeeds clears the last error.
Result failed(Result error) {
  if (is_rocm_7()) last_error = error;
  return error;
}

Capture& capture() {
  static auto* const own = new Capture;
  return *own;
}

std::set<std::pair<int, int>>& peers() {
  static auto* const all = new std::set<std::pair<int, int>>;
  return *all;
}

Memory& memory() {
  static auto* const all = new Memory;
  return *all;
}

std::string processor() { return text_from("STAND_IN_PROCESSOR", model().processor); }

Result allocate(void** address, size_t bytes, Kind kind) {
  *address = memory().allocate(bytes, kind);
  return *address ? 0 : failed(error_out_of_memory);
}

void use(Stream stream) { require(!stream || stream->device == current, "a stream is used with its device current"); }

void wait_for(Stream stream) {
  if (stream && std::exchange(stream->busy, false)) note_blocking();
}

/// ROCm 7 waits for a copy between any two kinds of fine-grained memory, which managed memory is.
void copy(void* to, const void* from, size_t bytes, Stream stream) {
  use(stream);
  const std::optional<Allocation> target = memory().find(to);
  const std::optional<Allocation> source = memory().find(from);
  if (!target || !source || (is_rocm_7() && target->kind != Kind::device && source->kind != Kind::device))
    wait_for(stream);
  std::memcpy(to, from, bytes);
}

template <class Word> Result set(void* to, Word value, size_t count, Stream stream) {
  use(stream);
  if (!memory().find(to)) return failed(error_invalid_value);
  capture().enqueue(stream, [=] { set_words(to, value, count); });
  return 0;
}

void describe(Properties& device) {
  device = {.name = "Stand-in GPU",
            .total_global_mem = Memory::capacity,
            .shared_mem_per_block = local_memory,
            .max_threads_per_block = 1024,
            .max_threads_dim = {1024, 1024, 1024},
            .max_grid_size = {INT32_MAX, 65536, 65536},
            .multi_processor_count = 104,
            .managed_memory = model().has_hmm,
            .concurrent_managed_access = model().has_hmm,
            .pageable_memory_access = model().has_xnack};
  (processor() + (model().has_xnack ? ":sramecc+:xnack+" : ":sramecc+:xnack-"))
      .copy(device.gcn_arch_name, sizeof device.gcn_arch_name);
}

Result load(Module* module, const Elf64_Ehdr* file) {
  static const std::map<std::string, unsigned> machines{{"gfx90a", 0x3f}, {"gfx942", 0x4c}, {"gfx1100", 0x41}};
  require(std::memcmp(file->e_ident, ELFMAG, SELFMAG) == 0 && file->e_machine == EM_AMDGPU && file->e_type == ET_DYN,
          "a module is a linked code object");
  constexpr int code_object_v4 = 2;
  if (model().rocm < 60000000 && file->e_ident[EI_ABIVERSION] > code_object_v4) return error_no_binary;
  *module = reinterpret_cast<Module>(const_cast<Elf64_Ehdr*>(file));
  return (file->e_flags & 0xff) == machines.at(processor()) ? 0 : error_no_binary;
}

Result find_kernel(Function* function, char* file, const std::string& name) {
  const auto& header = *reinterpret_cast<const Elf64_Ehdr*>(file);
  const std::span sections(reinterpret_cast<const Elf64_Shdr*>(file + header.e_shoff), header.e_shnum);
  const Elf64_Shdr& table = *std::ranges::find(sections, Elf64_Word{SHT_DYNSYM}, &Elf64_Shdr::sh_type);
  for (const Elf64_Sym& symbol :
       std::span(reinterpret_cast<const Elf64_Sym*>(file + table.sh_offset), table.sh_size / sizeof(Elf64_Sym))) {
    if (file + sections[table.sh_link].sh_offset + symbol.st_name != name + ".kd") continue;
    const Elf64_Shdr& holder = sections[symbol.st_shndx];
    *function = reinterpret_cast<Function>(file + holder.sh_offset + symbol.st_value - holder.sh_addr);
    return 0;
  }
  return error_not_found;
}

std::string& last_arguments() {
  static auto* const bytes = new std::string;
  return *bytes;
}

void check_block(Function function, void** extra) {
  const auto is = [&](int index, uintptr_t tag) { return reinterpret_cast<uintptr_t>(extra[index]) == tag; };
  require(is(0, launch_buffer) && is(2, launch_buffer_size) && is(4, launch_end), "`extra` has a buffer and its size");
  require(*static_cast<size_t*>(extra[3]) == function->argument_bytes,
          "the buffer has the size of the kernel's arguments");
  last_arguments().assign(static_cast<const char*>(extra[1]), function->argument_bytes);
}

} // namespace

/// For tests, which find it with `dlsym`: the argument block of the latest launch.
extern "C" const std::string* stand_in_last_arguments() { return &last_arguments(); }

extern "C" const char* hipGetErrorName(Result result) {
  static const std::map<int, const char*> names{{1, "hipErrorInvalidValue"},
                                                {2, "hipErrorOutOfMemory"},
                                                {209, "hipErrorNoBinaryForGpu"},
                                                {700, "hipErrorIllegalAddress"},
                                                {719, "hipErrorLaunchFailure"}};
  return names.contains(result) ? names.at(result) : "hipErrorUnknown";
}

extern "C" const char* hipGetErrorString(Result result) { return hipGetErrorName(result); }

extern "C" Result hipGetLastError() { return std::exchange(last_error, 0); }

STAND_IN(hipInit, (unsigned flags), require(flags == 0, "hipInit has no flags"));
STAND_IN(hipRuntimeGetVersion, (int* version), *version = model().rocm);
STAND_IN(hipGetDeviceCount, (int* count), *count = number_from("STAND_IN_DEVICES", 1));
STAND_IN(hipGetDeviceProperties, (Properties * device, int), describe(*device));
STAND_IN(hipDeviceGetUuid, (Uuid * uuid, Device device), *uuid = {'G', 'P', 'U', static_cast<char>(device)});
STAND_IN(hipDeviceCanAccessPeer, (int* can, int device, int peer), *can = device != peer);
STAND_IN(hipDeviceGetP2PAttribute, (int* value, int, int, int), *value = 1);
STAND_IN(hipDeviceEnablePeerAccess, (int peer, unsigned flags), {
  require(current != peer && flags == 0, "a peer is another device");
  if (!peers().emplace(current, peer).second) return failed(error_peer_enabled);
});
STAND_IN(hipDeviceDisablePeerAccess, (int peer),
         if (!peers().erase({current, peer})) return failed(error_peer_not_enabled));
STAND_IN(hipGetDevice, (int* device), *device = current);
STAND_IN(hipSetDevice, (int device), current = device);
STAND_IN(hipDevicePrimaryCtxRetain, (Context * context, Device device),
         *context = reinterpret_cast<Context>(uintptr_t{0x1000} + device));

STAND_IN(hipMemGetInfo, (size_t* free, size_t* total), *free = (*total = Memory::capacity) / 2);
STAND_IN(hipMalloc, (void** address, size_t bytes), return allocate(address, bytes, Kind::device));
STAND_IN(hipMallocManaged, (void** address, size_t bytes, unsigned), return allocate(address, bytes, Kind::shared));
STAND_IN(hipHostMalloc, (void** address, size_t bytes, unsigned), return allocate(address, bytes, Kind::host));
STAND_IN(hipMemGetAddressRange, (void** start, size_t* bytes, void* address), {
  const std::optional<Allocation> found = memory().find(address);
  if (!found) return failed(error_not_found);
  *start = found->start;
  *bytes = found->bytes;
});
STAND_IN(hipFree, (void* address), memory().free(address));
STAND_IN(hipHostFree, (void* address), memory().free(address));
STAND_IN(hipMemcpyAsync, (void* to, const void* from, size_t bytes, int, Stream stream),
         capture().enqueue(stream, [=] { copy(to, from, bytes, stream); }));
STAND_IN(hipMemcpy2DAsync,
         (void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height, int,
          Stream stream),
         use(stream), copy_rows(to, to_pitch, from, from_pitch, width, height));
STAND_IN(hipMemsetD8Async, (void* to, unsigned char value, size_t count, Stream stream),
         return set(to, value, count, stream));
STAND_IN(hipMemsetD16Async, (void* to, unsigned short value, size_t count, Stream stream),
         return set(to, value, count, stream));
STAND_IN(hipMemsetD32Async, (void* to, int value, size_t count, Stream stream), return set(to, value, count, stream));
STAND_IN(hipMemPrefetchAsync, (const void*, size_t, int, Stream stream), use(stream);
         if (model().has_hmm) wait_for(stream));

STAND_IN(hipModuleLoadData, (Module * module, const void* file),
         return load(module, static_cast<const Elf64_Ehdr*>(file)));
STAND_IN(hipModuleGetFunction, (Function * function, Module module, const char* name),
         return find_kernel(function, reinterpret_cast<char*>(module), name));
STAND_IN(hipFuncGetAttribute, (int* value, int which, Function), *value = which == function_max_threads ? 1024 : 0);
STAND_IN(hipModuleLaunchKernel,
         (Function function, unsigned gx, unsigned gy, unsigned gz, unsigned bx, unsigned by, unsigned bz,
          unsigned local_bytes, Stream stream, void** values, void** extra),
         {
           use(stream);
           require(!values || !extra, "arguments come in one way");
           require(std::max({uint64_t{gx} * bx, uint64_t{gy} * by, uint64_t{gz} * bz}) <= UINT32_MAX,
                   "an axis has fewer than 2^32 work-items");
           require(bx * by * bz <= 1024 && function->local_bytes + local_bytes <= local_memory,
                   "a group fits a compute unit");
           if (extra) check_block(function, extra);
           if (stream) stream->busy = true;
         });

STAND_IN(hipStreamCreateWithFlags, (Stream * stream, unsigned), *stream = new ihipStream_t{current});
STAND_IN(hipDeviceGetStreamPriorityRange, (int* lowest, int* highest), *lowest = 1, *highest = -1);
STAND_IN(hipStreamCreateWithPriority, (Stream * stream, unsigned, int priority), {
  require(priority == 1 || priority == -1, "a stream has the lowest or the highest priority");
  *stream = new ihipStream_t{current};
});
STAND_IN(hipStreamGetDevice, (Stream stream, Device* device), *device = stream ? stream->device : current);
STAND_IN(hipStreamSynchronize, (Stream stream), if (stream) stream->busy = false);
STAND_IN(hipStreamQuery, (Stream stream), if (stream) stream->busy = false);
STAND_IN(hipStreamWaitEvent, (Stream stream, Event event, unsigned),
         require(event->recorded, "a stream waits for a recorded event");
         capture().await(stream, event));
STAND_IN(hipEventCreateWithFlags, (Event * event, unsigned flags),
         *event = new ihipEvent_t{current, !(flags & event_disable_timing)});
STAND_IN(hipEventRecord, (Event event, Stream stream), {
  require(event->device == stream->device, "an event is recorded on its own device");
  event->recorded = true;
  capture().record(event, stream);
});
STAND_IN(hipEventSynchronize, (Event), );
STAND_IN(hipEventQuery, (Event), );
STAND_IN(hipEventElapsedTime, (float* milliseconds, Event first, Event second), {
  require(first->timed && second->timed && first->recorded && second->recorded,
          "only recorded, timed events have times");
  *milliseconds = 1;
});

STAND_IN_GRAPHS(hip, hipStreamBeginCapture);
