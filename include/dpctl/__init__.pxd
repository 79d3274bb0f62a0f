# Lets a Cython extension `cimport dpctl`. A handle from a `get_` method belongs to its object, and `_create` takes over
# the handle that it is given.

from ._backend cimport *


cdef extern from "dpctl_capi.h":
    void* candor_handle_of(void* owner, const char* attribute) except NULL
    object candor_import(const char* module, const char* name)


cdef inline object _object_of(object kind, void* handle):
    return candor_import("candor._c_functions", "make_object")(kind, <size_t>handle)


cdef extern from *:
    ctypedef class candor.SyclContext [object PyObject, check_size ignore]:
        cdef inline DPCTLSyclContextRef get_context_ref(self) except NULL:
            return <DPCTLSyclContextRef>candor_handle_of(<void*>self, NULL)

        @staticmethod
        cdef inline SyclContext _create(DPCTLSyclContextRef handle):
            try:
                return _object_of(SyclContext, handle)
            finally:
                DPCTLContext_Delete(handle)

    ctypedef class candor.SyclDevice [object PyObject, check_size ignore]:
        cdef inline DPCTLSyclDeviceRef get_device_ref(self) except NULL:
            return <DPCTLSyclDeviceRef>candor_handle_of(<void*>self, NULL)

        @staticmethod
        cdef inline SyclDevice _create(DPCTLSyclDeviceRef handle):
            try:
                return _object_of(SyclDevice, handle)
            finally:
                DPCTLDevice_Delete(handle)

    ctypedef class candor.SyclEvent [object PyObject, check_size ignore]:
        cdef inline DPCTLSyclEventRef get_event_ref(self) except NULL:
            return <DPCTLSyclEventRef>candor_handle_of(<void*>self, NULL)

        @staticmethod
        cdef inline SyclEvent _create(DPCTLSyclEventRef handle):
            try:
                return _object_of(SyclEvent, handle)
            finally:
                DPCTLEvent_Delete(handle)

    ctypedef class candor.SyclPlatform [object PyObject, check_size ignore]:
        cdef inline DPCTLSyclPlatformRef get_platform_ref(self) except NULL:
            return <DPCTLSyclPlatformRef>candor_handle_of(<void*>self, NULL)

        @staticmethod
        cdef inline SyclPlatform _create(DPCTLSyclPlatformRef handle):
            try:
                return _object_of(SyclPlatform, handle)
            finally:
                DPCTLPlatform_Delete(handle)

    ctypedef class candor.SyclQueue [object PyObject, check_size ignore]:
        cdef inline DPCTLSyclQueueRef get_queue_ref(self) except NULL:
            return <DPCTLSyclQueueRef>candor_handle_of(<void*>self, NULL)

        @staticmethod
        cdef inline SyclQueue _create(DPCTLSyclQueueRef handle):
            try:
                return _object_of(SyclQueue, handle)
            finally:
                DPCTLQueue_Delete(handle)
