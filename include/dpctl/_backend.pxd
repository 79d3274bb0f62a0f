# The handles of the C interface, and the functions that copy and delete them.

cdef extern from "dpctl_sycl_interface.h":
    cdef struct DPCTLOpaqueSyclContext
    ctypedef DPCTLOpaqueSyclContext* DPCTLSyclContextRef
    DPCTLSyclContextRef DPCTLContext_Copy(DPCTLSyclContextRef)
    void DPCTLContext_Delete(DPCTLSyclContextRef)

    cdef struct DPCTLOpaqueSyclDevice
    ctypedef DPCTLOpaqueSyclDevice* DPCTLSyclDeviceRef
    DPCTLSyclDeviceRef DPCTLDevice_Copy(DPCTLSyclDeviceRef)
    void DPCTLDevice_Delete(DPCTLSyclDeviceRef)

    cdef struct DPCTLOpaqueSyclEvent
    ctypedef DPCTLOpaqueSyclEvent* DPCTLSyclEventRef
    DPCTLSyclEventRef DPCTLEvent_Copy(DPCTLSyclEventRef)
    void DPCTLEvent_Delete(DPCTLSyclEventRef)

    cdef struct DPCTLOpaqueSyclKernel
    ctypedef DPCTLOpaqueSyclKernel* DPCTLSyclKernelRef
    DPCTLSyclKernelRef DPCTLKernel_Copy(DPCTLSyclKernelRef)
    void DPCTLKernel_Delete(DPCTLSyclKernelRef)

    cdef struct DPCTLOpaqueSyclKernelBundle
    ctypedef DPCTLOpaqueSyclKernelBundle* DPCTLSyclKernelBundleRef
    DPCTLSyclKernelBundleRef DPCTLKernelBundle_Copy(DPCTLSyclKernelBundleRef)
    void DPCTLKernelBundle_Delete(DPCTLSyclKernelBundleRef)

    cdef struct DPCTLOpaqueSyclPlatform
    ctypedef DPCTLOpaqueSyclPlatform* DPCTLSyclPlatformRef
    DPCTLSyclPlatformRef DPCTLPlatform_Copy(DPCTLSyclPlatformRef)
    void DPCTLPlatform_Delete(DPCTLSyclPlatformRef)

    cdef struct DPCTLOpaqueSyclQueue
    ctypedef DPCTLOpaqueSyclQueue* DPCTLSyclQueueRef
    DPCTLSyclQueueRef DPCTLQueue_Copy(DPCTLSyclQueueRef)
    void DPCTLQueue_Delete(DPCTLSyclQueueRef)

    cdef struct DPCTLOpaqueSyclUSM
    ctypedef DPCTLOpaqueSyclUSM* DPCTLSyclUSMRef
