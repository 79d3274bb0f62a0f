// A stand-in for libamdhip64. Its memory is the host's, copies happen at once, and kernels do not run.
// $STAND_IN_PROCESSOR is its GPU, by default gfx90a.
#include "adapter/hip/api.hpp"
#include "stand_ins/common.hpp"

#include <cstring>
#include <elf.h>
#include <span>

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
};

struct ihipEvent_t {
  Device device;
  bool timed;
  bool recorded = false;
};

namespace {

constexpr Result error_no_binary = 209;
constexpr Result error_not_found = 500;
constexpr unsigned local_memory = 64 << 10;

thread_local Device current = 0;

Memory& memory() {
  static auto* const all = new Memory;
  return *all;
}

std::string processor() { return text_from("STAND_IN_PROCESSOR", "gfx90a"); }

Result allocate(void** address, size_t bytes) {
  *address = memory().allocate(bytes);
  return *address ? 0 : error_out_of_memory;
}

void use(Stream stream) { require(!stream || stream->device == current, "a stream is used with its device current"); }

void describe(Properties& device) {
  device = {.name = "Stand-in GPU",
            .total_global_mem = Memory::capacity,
            .shared_mem_per_block = local_memory,
            .max_threads_per_block = 1024,
            .max_threads_dim = {1024, 1024, 1024},
            .max_grid_size = {INT32_MAX, 65536, 65536},
            .multi_processor_count = 104,
            .managed_memory = 1};
  (processor() + ":sramecc+:xnack-").copy(device.gcn_arch_name, sizeof device.gcn_arch_name);
}

Result load(Module* module, const Elf64_Ehdr* file) {
  static const std::map<std::string, unsigned> machines{{"gfx90a", 0x3f}, {"gfx942", 0x4c}, {"gfx1100", 0x41}};
  require(std::memcmp(file->e_ident, ELFMAG, SELFMAG) == 0 && file->e_machine == EM_AMDGPU && file->e_type == ET_DYN,
          "a module is a linked code object");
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

void check_block(Function function, void** extra) {
  const auto is = [&](int index, uintptr_t tag) { return reinterpret_cast<uintptr_t>(extra[index]) == tag; };
  require(is(0, launch_buffer) && is(2, launch_buffer_size) && is(4, launch_end), "`extra` has a buffer and its size");
  require(*static_cast<size_t*>(extra[3]) == function->argument_bytes,
          "the buffer has the size of the kernel's arguments");
}

} // namespace

extern "C" const char* hipGetErrorName(Result result) {
  static const std::map<int, const char*> names{{1, "hipErrorInvalidValue"},
                                                {2, "hipErrorOutOfMemory"},
                                                {209, "hipErrorNoBinaryForGpu"},
                                                {700, "hipErrorIllegalAddress"},
                                                {719, "hipErrorLaunchFailure"}};
  return names.contains(result) ? names.at(result) : "hipErrorUnknown";
}

extern "C" const char* hipGetErrorString(Result result) { return hipGetErrorName(result); }

STAND_IN(hipInit, (unsigned flags), require(flags == 0, "hipInit has no flags"));
STAND_IN(hipRuntimeGetVersion, (int* version), *version = 60342134);
STAND_IN(hipGetDeviceCount, (int* count), *count = number_from("STAND_IN_DEVICES", 1));
STAND_IN(hipGetDeviceProperties, (Properties * device, int), describe(*device));
STAND_IN(hipDeviceGetUuid, (Uuid * uuid, Device device), *uuid = {'G', 'P', 'U', static_cast<char>(device)});
STAND_IN(hipDeviceCanAccessPeer, (int* can, int device, int peer), *can = device != peer);
STAND_IN(hipDeviceGetP2PAttribute, (int* value, int, int, int), *value = 1);
STAND_IN(hipDeviceEnablePeerAccess, (int peer, unsigned flags),
         require(current != peer && flags == 0, "a peer is another device"));
STAND_IN(hipDeviceDisablePeerAccess, (int peer), require(current != peer, "a peer is another device"));
STAND_IN(hipGetDevice, (int* device), *device = current);
STAND_IN(hipSetDevice, (int device), current = device);
STAND_IN(hipDevicePrimaryCtxRetain, (Context * context, Device device),
         *context = reinterpret_cast<Context>(uintptr_t{0x1000} + device));

STAND_IN(hipMemGetInfo, (size_t* free, size_t* total), *free = (*total = Memory::capacity) / 2);
STAND_IN(hipMalloc, (void** address, size_t bytes), return allocate(address, bytes));
STAND_IN(hipMallocManaged, (void** address, size_t bytes, unsigned), return allocate(address, bytes));
STAND_IN(hipHostMalloc, (void** address, size_t bytes, unsigned), return allocate(address, bytes));
STAND_IN(hipMemGetAddressRange, (void** start, size_t* bytes, void* address),
         *bytes = memory().size_of(*start = address));
STAND_IN(hipFree, (void* address), memory().free(address));
STAND_IN(hipHostFree, (void* address), memory().free(address));
STAND_IN(hipMemcpyAsync, (void* to, const void* from, size_t bytes, int, Stream stream), use(stream),
         std::memcpy(to, from, bytes));
STAND_IN(hipMemcpy2DAsync,
         (void* to, size_t to_pitch, const void* from, size_t from_pitch, size_t width, size_t height, int,
          Stream stream),
         use(stream), copy_rows(to, to_pitch, from, from_pitch, width, height));
STAND_IN(hipMemsetD8Async, (void* to, unsigned char value, size_t count, Stream stream), use(stream),
         set_words(to, value, count));
STAND_IN(hipMemsetD16Async, (void* to, unsigned short value, size_t count, Stream stream), use(stream),
         set_words(to, value, count));
STAND_IN(hipMemsetD32Async, (void* to, int value, size_t count, Stream stream), use(stream),
         set_words(to, value, count));
STAND_IN(hipMemPrefetchAsync, (const void*, size_t, int, Stream stream), use(stream));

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
         });

STAND_IN(hipStreamCreateWithFlags, (Stream * stream, unsigned), *stream = new ihipStream_t{current});
STAND_IN(hipStreamGetDevice, (Stream stream, Device* device), *device = stream ? stream->device : current);
STAND_IN(hipStreamSynchronize, (Stream), );
STAND_IN(hipStreamQuery, (Stream), );
STAND_IN(hipStreamWaitEvent, (Stream, Event event, unsigned),
         require(event->recorded, "a stream waits for a recorded event"));
STAND_IN(hipEventCreateWithFlags, (Event * event, unsigned flags),
         *event = new ihipEvent_t{current, !(flags & event_disable_timing)});
STAND_IN(hipEventRecord, (Event event, Stream stream), {
  require(event->device == stream->device, "an event is recorded on its own device");
  event->recorded = true;
});
STAND_IN(hipEventSynchronize, (Event), );
STAND_IN(hipEventQuery, (Event), );
STAND_IN(hipEventElapsedTime, (float* milliseconds, Event first, Event second), {
  require(first->timed && second->timed && first->recorded && second->recorded,
          "only recorded, timed events have times");
  *milliseconds = 1;
});
