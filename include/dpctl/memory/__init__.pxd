# Lets a Cython extension `cimport dpctl.memory`.
cimport cython

from dpctl._backend cimport DPCTLSyclUSMRef


@cython.final
cdef api class _Memory [object Candor_MemoryObject, type Candor_MemoryType, check_size ignore]:
    cdef inline DPCTLSyclUSMRef get_data_ptr(self) except? NULL:
        return <DPCTLSyclUSMRef><size_t>self._pointer
