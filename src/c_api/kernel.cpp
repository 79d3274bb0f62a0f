#include "c_api/values.hpp"

using namespace candor::c_api;

namespace {

namespace on_device = sycl::info::kernel_device_specific;

template <class Descriptor> auto query(DPCTLSyclKernelRef kernel) {
  return get(kernel).get_info<Descriptor>(get(kernel).get_kernel_bundle().get_devices().at(0));
}

} // namespace

DPCTLSyclKernelRef DPCTLKernel_Copy(DPCTLSyclKernelRef kernel) { RETURN_GUARDED(new_handle(get(kernel))); }

void DPCTLKernel_Delete(DPCTLSyclKernelRef kernel) { RETURN_GUARDED(destroy(kernel)); }

size_t DPCTLKernel_GetNumArgs(DPCTLSyclKernelRef kernel) {
  return guarded<size_t>(__func__, SIZE_MAX, [&] { return get(kernel).get_info<sycl::info::kernel::num_args>(); });
}

size_t DPCTLKernel_GetWorkGroupSize(DPCTLSyclKernelRef kernel) {
  RETURN_GUARDED(query<on_device::work_group_size>(kernel));
}

size_t DPCTLKernel_GetPreferredWorkGroupSizeMultiple(DPCTLSyclKernelRef kernel) {
  RETURN_GUARDED(query<on_device::preferred_work_group_size_multiple>(kernel));
}

size_t DPCTLKernel_GetPrivateMemSize(DPCTLSyclKernelRef kernel) {
  RETURN_GUARDED(query<on_device::private_mem_size>(kernel));
}

uint32_t DPCTLKernel_GetMaxNumSubGroups(DPCTLSyclKernelRef kernel) {
  RETURN_GUARDED(query<on_device::max_num_sub_groups>(kernel));
}

uint32_t DPCTLKernel_GetMaxSubGroupSize(DPCTLSyclKernelRef kernel) {
  RETURN_GUARDED(query<on_device::max_sub_group_size>(kernel));
}

uint32_t DPCTLKernel_GetCompileNumSubGroups(DPCTLSyclKernelRef kernel) {
  RETURN_GUARDED(query<on_device::compile_num_sub_groups>(kernel));
}

uint32_t DPCTLKernel_GetCompileSubGroupSize(DPCTLSyclKernelRef kernel) {
  RETURN_GUARDED(query<on_device::compile_sub_group_size>(kernel));
}

DPCTLSyclWorkGroupMemoryRef DPCTLWorkGroupMemory_Create(size_t bytes) {
  RETURN_GUARDED(new_handle(RawWorkGroupMemory{bytes}));
}

void DPCTLWorkGroupMemory_Delete(DPCTLSyclWorkGroupMemoryRef memory) { RETURN_GUARDED(destroy(memory)); }

DPCTLSyclRawKernelArgRef DPCTLRawKernelArg_Create(void* bytes, size_t count) {
  return guarded(__func__, [&] {
    const std::span all = array_of(static_cast<unsigned char*>(bytes), count, "bytes");
    return new_handle(std::vector(all.begin(), all.end()));
  });
}

void DPCTLRawKernelArg_Delete(DPCTLSyclRawKernelArgRef argument) { RETURN_GUARDED(destroy(argument)); }

bool DPCTLWorkGroupMemory_Available() { return true; }

bool DPCTLRawKernelArg_Available() { return true; }

bool DPCTLIPCMem_Available() { return false; }
