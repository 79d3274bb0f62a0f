// What cuda_like/adapter.cpp needs of a vendor. Each vendor.hpp includes this inside its namespace, after its types.

/// Where a session's work goes.
struct Scope {
  Device device;
  Context context;
};

/// A buffer is passed as its address, and local memory as its offset in the launch's, in 32 bits.
inline uint64_t value_bytes(const candor_parameter& parameter) {
  if (parameter.kind == CANDOR_PARAMETER_VALUE) return parameter.bytes;
  return parameter.kind == CANDOR_PARAMETER_MEMORY ? sizeof(void*) : sizeof(uint32_t);
}

void start(uint32_t* platform_count);
void platform_info(uint32_t platform, candor_platform_info* info);
void device_info(uint32_t platform, uint32_t ordinal, candor_device_info* info);

Scope primary_scope(uint32_t ordinal);
bool context_holds(Context context, uint32_t ordinal);

/// See `context_id` in the table.
uint64_t id_of(Context context);
void activate(const Scope& scope);

// These are called with the scope active.
void set_peer_access(const Scope& peer, bool enabled);
void* allocate(candor_usm_kind kind, uint64_t bytes);
void deallocate(candor_usm_kind kind, void* address);
/// How much of its allocation is left from an address on.
uint64_t bytes_from(void* address);
Function load(const std::string& binary, const char* entry, Module& module);
candor_kernel_info prepare(const Scope& scope, Function function);
bool is_stream_of(const Scope& scope, Stream stream);
void launch_with_block(Stream stream, const candor_launch& launch);
/// `values` has a pointer to each of the launch's parameters.
void launch_with_values(Stream stream, const candor_launch& launch, void** values);
void copy_bytes(Stream stream, void* to, const void* from, uint64_t bytes);
void copy_rows(Stream stream, const candor_copy& copy);
/// Whether `set_words` takes that memory.
bool can_set(void* address);
/// Sets `count` words of 1, 2 or 4 bytes.
void set_words(Stream stream, void* to, uint32_t word, uint64_t word_bytes, uint64_t count);
void migrate(const Scope& scope, Stream stream, const void* shared, uint64_t bytes);
