# Lets a Cython extension `cimport dpctl.memory`.

from .._backend cimport DPCTLSyclUSMRef


cdef extern from *:
    ctypedef class candor.memory._usm._Memory [object PyObject, check_size ignore]:
        cdef inline DPCTLSyclUSMRef get_data_ptr(self) except? NULL:
            return <DPCTLSyclUSMRef><size_t>self._pointer
