// The HIP part of cuda_like/adapter.cpp.
#pragma once

#include "adapter/hip/api.hpp"
#include "adapter/vendor_library.hpp"

namespace candor::adapter::hip {

#include "adapter/cuda_like/vendor_contract.hpp"

Error error_for(Result result, const char* call);

#define CANDOR_HIP_FUNCTION(name, ...) inline constinit VendorFunction<error_for, Result, __VA_ARGS__> name{#name};
CANDOR_HIP_FUNCTIONS(CANDOR_HIP_FUNCTION)
CANDOR_HIP_NEWER_FUNCTIONS(CANDOR_HIP_FUNCTION)
#undef CANDOR_HIP_FUNCTION

void load_driver();

inline constexpr bool assembles = false;

namespace call {
inline constexpr auto& memory_info = hipMemGetInfo;
inline constexpr auto& stream_create = hipStreamCreateWithFlags;
inline constexpr auto& stream_create_with_priority = hipStreamCreateWithPriority;
inline constexpr auto& priority_range = hipDeviceGetStreamPriorityRange;
inline constexpr auto& stream_wait = hipStreamSynchronize;
inline constexpr auto& stream_query = hipStreamQuery;
inline constexpr auto& stream_await = hipStreamWaitEvent;
inline constexpr auto& event_create = hipEventCreateWithFlags;
inline constexpr auto& event_record = hipEventRecord;
inline constexpr auto& event_wait = hipEventSynchronize;
inline constexpr auto& event_query = hipEventQuery;
inline constexpr auto& event_distance = hipEventElapsedTime;
inline constexpr auto& capture_begin = hipStreamBeginCapture;
inline constexpr auto& capture_end = hipStreamEndCapture;
inline constexpr auto& graph_instantiate = hipGraphInstantiateWithFlags;
inline constexpr auto& graph_launch = hipGraphLaunch;
inline constexpr auto& graph_destroy = hipGraphDestroy;
inline constexpr auto& executable_destroy = hipGraphExecDestroy;
inline constexpr auto& can_access_peer = hipDeviceCanAccessPeer;
inline constexpr auto& peer_attribute = hipDeviceGetP2PAttribute;
} // namespace call

/// Makes a device current, and afterwards restores the one that the user's own HIP code had chosen.
class ActiveScope {
public:
  explicit ActiveScope(const Scope& scope) : own_(scope.device) {
    hipGetDevice(&previous_);
    if (previous_ != own_) activate(scope);
  }

  ActiveScope(const ActiveScope&) = delete;
  ActiveScope& operator=(const ActiveScope&) = delete;

  ~ActiveScope() {
    if (previous_ != own_) hipSetDevice.unchecked(previous_);
  }

private:
  Device own_;
  Device previous_ = 0;
};

} // namespace candor::adapter::hip
