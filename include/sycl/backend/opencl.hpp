// This header has the functions that the standard defines only for the OpenCL backend. It needs OpenCL's headers, and
// `get_reference_count` also needs OpenCL's library.
#pragma once

#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 300
#endif

#include <CL/cl.h>
#include <sycl/sycl.hpp>

namespace sycl::opencl {

/// Returns whether a platform or a device has the OpenCL extension.
template <class Object> bool has_extension(const Object& object, const std::string& name, CANDOR_CALLER) {
  get_native<backend::opencl>(object, where); // This throws if the object belongs to another backend.
  return object.has_extension(name);
}

/// Returns the error code of the OpenCL call that failed, or CL_SUCCESS if none did.
inline ::cl_int get_error_code(const exception& error) {
  const candor::Diagnostic& failure = error.diagnostic();
  return failure.backend == "opencl" ? static_cast<::cl_int>(failure.native.number) : CL_SUCCESS;
}

#define CANDOR_REFERENCE_COUNT(Handle, query, property)                                                                \
  inline ::cl_uint get_reference_count(Handle object) {                                                                \
    ::cl_uint count = 0;                                                                                               \
    query(object, property, sizeof count, &count, nullptr);                                                            \
    return count;                                                                                                      \
  }
CANDOR_REFERENCE_COUNT(cl_device_id, clGetDeviceInfo, CL_DEVICE_REFERENCE_COUNT)
CANDOR_REFERENCE_COUNT(cl_context, clGetContextInfo, CL_CONTEXT_REFERENCE_COUNT)
CANDOR_REFERENCE_COUNT(cl_command_queue, clGetCommandQueueInfo, CL_QUEUE_REFERENCE_COUNT)
CANDOR_REFERENCE_COUNT(cl_event, clGetEventInfo, CL_EVENT_REFERENCE_COUNT)
CANDOR_REFERENCE_COUNT(cl_mem, clGetMemObjectInfo, CL_MEM_REFERENCE_COUNT)
CANDOR_REFERENCE_COUNT(cl_program, clGetProgramInfo, CL_PROGRAM_REFERENCE_COUNT)
CANDOR_REFERENCE_COUNT(cl_kernel, clGetKernelInfo, CL_KERNEL_REFERENCE_COUNT)
#undef CANDOR_REFERENCE_COUNT

template <bundle_state State>
kernel_bundle<State> create_bundle(const context& owner, const std::vector<device>& devices,
                                   const std::vector<cl_program>& programs, CANDOR_CALLER) {
  return candor::detail::in_state<State>(candor::detail::bundle_of_programs(
      backend::opencl, owner, devices, candor::detail::to_input(programs), State, where));
}

inline kernel_bundle<bundle_state::executable> create_bundle(const context& owner, const std::vector<device>& devices,
                                                             const std::vector<cl_kernel>& kernels, CANDOR_CALLER) {
  std::vector<candor::detail::any_bundle> bundles;
  bundles.reserve(kernels.size());
  for (cl_kernel each : kernels)
    bundles.push_back(make_kernel<backend::opencl>(each, owner, where).get_kernel_bundle());
  return candor::detail::in_state<bundle_state::executable>(candor::detail::join_bundles(bundles, &devices, where));
}

} // namespace sycl::opencl
