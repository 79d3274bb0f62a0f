// The functions that cuda_like/adapter.cpp needs from a vendor. Each vendor.hpp includes this file inside its
// namespace, after its types.

/// The device and the context that run a session's work.
struct Scope {
  Device device;
  Context context;
};

/// Returns a parameter's size. A buffer is passed as its address, and local memory as a 32-bit offset into the launch's
/// local memory.
inline uint64_t value_bytes(const candor_parameter& parameter) {
  if (parameter.kind == CANDOR_PARAMETER_VALUE) return parameter.bytes;
  return parameter.kind == CANDOR_PARAMETER_MEMORY ? sizeof(void*) : sizeof(uint32_t);
}

void start(uint32_t* platform_count);
void platform_info(uint32_t platform, candor_platform_info* info);
void device_info(uint32_t platform, uint32_t ordinal, candor_device_info* info);

Scope primary_scope(uint32_t ordinal);
bool context_holds(Context context, uint32_t ordinal);

/// Implements `context_id` of adapter/table.h.
uint64_t id_of(Context context);
void activate(const Scope& scope);

// These are called with the scope active.
void set_peer_access(const Scope& peer, bool enabled);
void* allocate(candor_usm_kind kind, uint64_t bytes);
void deallocate(candor_usm_kind kind, void* address);
/// Returns the number of bytes from the address to the end of its allocation.
uint64_t bytes_from(void* address);

/// Returns what `load` would make of a binary, or an empty string if that fails. It is called only if `assembles`.
std::string machine_code_of(const std::string& binary);
Function load(const std::string& binary, const char* entry, Module& module);
candor_kernel_info prepare(const Scope& scope, Function function);
bool is_stream_of(const Scope& scope, Stream stream);
void launch_with_block(Stream stream, const candor_launch& launch);
/// Launches a kernel. `values` has a pointer to each of its parameters.
void launch_with_values(Stream stream, const candor_launch& launch, void** values);
void copy_bytes(Stream stream, void* to, const void* from, uint64_t bytes);
void copy_rows(Stream stream, const candor_copy& copy);
/// Whether `set_words` works on that memory.
bool can_set(void* address);
/// Sets `count` words of 1, 2 or 4 bytes.
void set_words(Stream stream, void* to, uint32_t word, uint64_t word_bytes, uint64_t count);
void migrate(const Scope& scope, Stream stream, const void* shared, uint64_t bytes);
