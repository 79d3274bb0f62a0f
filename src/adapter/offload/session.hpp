// Defines an opened device of liboffload, and declares the table's entries that memory.cpp defines.
#pragma once

#include "adapter/offload/library.hpp"

namespace offload = candor::adapter::offload;

struct candor_session_t {
  offload::Device device;
  bool is_amd;
};

struct candor_stream_t {
  const candor_session_t& session;
  offload::Queue queue = nullptr;
};

namespace candor::adapter::offload {

void usm_allocate(candor_session session, candor_usm_kind kind, uint64_t bytes, void** address);
void usm_free(candor_session session, candor_usm_kind kind, void* address);
void buffer_allocate(candor_session session, uint64_t bytes, candor_memory* memory, void** address);
void buffer_free(candor_session session, candor_memory memory);
void copy(candor_stream stream, const candor_copy* copy);
void fill(candor_stream stream, candor_place to, const void* pattern, uint64_t pattern_bytes, uint64_t count);

} // namespace candor::adapter::offload
