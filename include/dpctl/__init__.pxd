# Lets a Cython extension `cimport dpctl`. A handle from a `get_` method belongs to its object, and `_create` takes over
# the handle that it is given.
cimport cython

from dpctl._backend cimport (
    DPCTLContext_Copy,
    DPCTLContext_Delete,
    DPCTLDevice_Copy,
    DPCTLDevice_Delete,
    DPCTLEvent_Copy,
    DPCTLEvent_Delete,
    DPCTLPlatform_Copy,
    DPCTLPlatform_Delete,
    DPCTLQueue_Copy,
    DPCTLQueue_Delete,
    DPCTLSyclContextRef,
    DPCTLSyclDeviceRef,
    DPCTLSyclEventRef,
    DPCTLSyclKernelBundleRef,
    DPCTLSyclKernelRef,
    DPCTLSyclPlatformRef,
    DPCTLSyclQueueRef,
    DPCTLSyclUSMRef,
)


cdef extern from "dpctl_capi.h":
    void* candor_handle_of(void* owner, const char* attribute) except NULL
    object candor_import(const char* module, const char* name)


cdef inline object _object_of(object kind, void* handle):
    return candor_import("candor._c_functions", "make_object")(kind, <size_t>handle)


@cython.final
cdef api class SyclContext [object CandorSyclContextObject, type CandorSyclContextType, check_size ignore]:
    cdef inline DPCTLSyclContextRef get_context_ref(self) except NULL:
        return <DPCTLSyclContextRef>candor_handle_of(<void*>self, NULL)

    @staticmethod
    cdef inline SyclContext _create(DPCTLSyclContextRef handle):
        try:
            return _object_of(SyclContext, handle)
        finally:
            DPCTLContext_Delete(handle)


@cython.final
cdef api class SyclDevice [object CandorSyclDeviceObject, type CandorSyclDeviceType, check_size ignore]:
    cdef inline DPCTLSyclDeviceRef get_device_ref(self) except NULL:
        return <DPCTLSyclDeviceRef>candor_handle_of(<void*>self, NULL)

    @staticmethod
    cdef inline SyclDevice _create(DPCTLSyclDeviceRef handle):
        try:
            return _object_of(SyclDevice, handle)
        finally:
            DPCTLDevice_Delete(handle)


@cython.final
cdef api class SyclEvent [object CandorSyclEventObject, type CandorSyclEventType, check_size ignore]:
    cdef inline DPCTLSyclEventRef get_event_ref(self) except NULL:
        return <DPCTLSyclEventRef>candor_handle_of(<void*>self, NULL)

    @staticmethod
    cdef inline SyclEvent _create(DPCTLSyclEventRef handle):
        try:
            return _object_of(SyclEvent, handle)
        finally:
            DPCTLEvent_Delete(handle)


@cython.final
cdef api class SyclPlatform [object CandorSyclPlatformObject, type CandorSyclPlatformType, check_size ignore]:
    cdef inline DPCTLSyclPlatformRef get_platform_ref(self) except NULL:
        return <DPCTLSyclPlatformRef>candor_handle_of(<void*>self, NULL)

    @staticmethod
    cdef inline SyclPlatform _create(DPCTLSyclPlatformRef handle):
        try:
            return _object_of(SyclPlatform, handle)
        finally:
            DPCTLPlatform_Delete(handle)


@cython.final
cdef api class SyclQueue [object CandorSyclQueueObject, type CandorSyclQueueType, check_size ignore]:
    cdef inline DPCTLSyclQueueRef get_queue_ref(self) except NULL:
        return <DPCTLSyclQueueRef>candor_handle_of(<void*>self, NULL)

    @staticmethod
    cdef inline SyclQueue _create(DPCTLSyclQueueRef handle):
        try:
            return _object_of(SyclQueue, handle)
        finally:
            DPCTLQueue_Delete(handle)
