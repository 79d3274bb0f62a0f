// The CUDA part of cuda_like/adapter.cpp, which uses the driver API.
#pragma once

#include "adapter/cuda/api.hpp"
#include "adapter/vendor_library.hpp"

namespace candor::adapter::cuda {

#include "adapter/cuda_like/vendor_contract.hpp"

Error error_for(Result result, const char* call);

#define CANDOR_CUDA_FUNCTION(name, suffix, ...)                                                                        \
  inline constinit VendorFunction<error_for, Result, __VA_ARGS__> name{#name};
CANDOR_CUDA_FUNCTIONS(CANDOR_CUDA_FUNCTION)
CANDOR_CUDA_NEWER_FUNCTIONS(CANDOR_CUDA_FUNCTION)
#undef CANDOR_CUDA_FUNCTION

void load_driver();
int attribute(Device device, int which);

inline constexpr bool assembles = true;

namespace call {
inline constexpr auto& memory_info = cuMemGetInfo;
inline constexpr auto& stream_create = cuStreamCreate;
inline constexpr auto& stream_create_with_priority = cuStreamCreateWithPriority;
inline constexpr auto& priority_range = cuCtxGetStreamPriorityRange;
inline constexpr auto& stream_wait = cuStreamSynchronize;
inline constexpr auto& stream_query = cuStreamQuery;
inline constexpr auto& stream_await = cuStreamWaitEvent;
inline constexpr auto& event_create = cuEventCreate;
inline constexpr auto& event_record = cuEventRecord;
inline constexpr auto& event_wait = cuEventSynchronize;
inline constexpr auto& event_query = cuEventQuery;
inline constexpr auto& event_distance = cuEventElapsedTime;
inline constexpr auto& capture_begin = cuStreamBeginCapture;
inline constexpr auto& capture_end = cuStreamEndCapture;
inline constexpr auto& graph_instantiate = cuGraphInstantiateWithFlags;
inline constexpr auto& graph_launch = cuGraphLaunch;
inline constexpr auto& graph_destroy = cuGraphDestroy;
inline constexpr auto& executable_destroy = cuGraphExecDestroy;
inline constexpr auto& can_access_peer = cuDeviceCanAccessPeer;
inline constexpr auto& peer_attribute = cuDeviceGetP2PAttribute;
} // namespace call

/// Makes a context current, and afterwards restores the one that the user's own CUDA code had chosen.
class ActiveScope {
public:
  explicit ActiveScope(const Scope& scope) {
    cuCtxGetCurrent(&previous_);
    if (previous_ == scope.context)
      previous_ = nullptr;
    else
      activate(scope);
  }

  ActiveScope(const ActiveScope&) = delete;
  ActiveScope& operator=(const ActiveScope&) = delete;

  ~ActiveScope() {
    if (previous_) cuCtxSetCurrent.unchecked(previous_);
  }

private:
  Context previous_ = nullptr;
};

} // namespace candor::adapter::cuda
