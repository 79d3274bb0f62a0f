# SYCL's classes, and the casts between them and the handles of the C interface.
from dpctl._backend cimport DPCTLSyclContextRef, DPCTLSyclDeviceRef, DPCTLSyclEventRef, DPCTLSyclQueueRef


cdef extern from "sycl/sycl.hpp" namespace "sycl":
    cdef cppclass context:
        pass

    cdef cppclass device:
        pass

    cdef cppclass event:
        void wait() except + nogil

    cdef cppclass kernel:
        pass

    cdef cppclass executable_kernel_bundle "sycl::kernel_bundle<sycl::bundle_state::executable>":
        pass

    cdef cppclass queue:
        void wait() except + nogil


cdef extern from "syclinterface/dpctl_sycl_type_casters.hpp":
    DPCTLSyclContextRef wrap_context "dpctl::syclinterface::wrap<sycl::context>"(const context*)
    context* unwrap_context "dpctl::syclinterface::unwrap<sycl::context>"(DPCTLSyclContextRef)
    DPCTLSyclDeviceRef wrap_device "dpctl::syclinterface::wrap<sycl::device>"(const device*)
    device* unwrap_device "dpctl::syclinterface::unwrap<sycl::device>"(DPCTLSyclDeviceRef)
    DPCTLSyclEventRef wrap_event "dpctl::syclinterface::wrap<sycl::event>"(const event*)
    event* unwrap_event "dpctl::syclinterface::unwrap<sycl::event>"(DPCTLSyclEventRef)
    DPCTLSyclQueueRef wrap_queue "dpctl::syclinterface::wrap<sycl::queue>"(const queue*)
    queue* unwrap_queue "dpctl::syclinterface::unwrap<sycl::queue>"(DPCTLSyclQueueRef)
