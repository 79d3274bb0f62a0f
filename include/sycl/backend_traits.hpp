// This header gives the native type of each SYCL class on each backend. It needs no vendor's header, since the handles
// are pointers to incomplete structures. Level Zero's types are in <sycl/ext/oneapi/backend/level_zero.hpp>.
#pragma once

#include <sycl/backend.hpp>
#include <sycl/detail/buffer_core.hpp>
#include <sycl/kernel.hpp>

struct _cl_command_queue;
struct _cl_context;
struct _cl_device_id;
struct _cl_event;
struct _cl_kernel;
struct _cl_mem;
struct _cl_platform_id;
struct _cl_program;

struct CUctx_st;
struct CUevent_st;
struct CUfunc_st;
struct CUmod_st;
struct CUstream_st;

struct ihipCtx_t;
struct ihipEvent_t;
struct ihipModule_t;
struct ihipModuleSymbol_t;
struct ihipStream_t;

namespace candor::detail {

/// This stays undefined where a backend has no native object for the class.
template <sycl::backend Backend, class Object> struct native_types;

template <class Input, class Returned = Input> struct native_type_pair {
  using input = Input;
  using returned = Returned;
};

#define CANDOR_NATIVE(name, Object, ...)                                                                               \
  template <> struct native_types<sycl::backend::name, sycl::Object> : native_type_pair<__VA_ARGS__> {};
#define CANDOR_NATIVE_BUFFER(name, ...)                                                                                \
  template <class T, int D, class A>                                                                                   \
  struct native_types<sycl::backend::name, sycl::buffer<T, D, A>> : native_type_pair<__VA_ARGS__> {};
#define CANDOR_NATIVE_BUNDLE(name, ...)                                                                                \
  template <sycl::bundle_state S>                                                                                      \
  struct native_types<sycl::backend::name, sycl::kernel_bundle<S>> : native_type_pair<__VA_ARGS__> {};

template <sycl::backend B, class T, int D, sycl::access_mode M, sycl::target G, sycl::access::placeholder P>
struct native_types<B, sycl::accessor<T, D, M, G, P>> : native_type_pair<T*> {};
template <sycl::backend B, class T, int D> struct native_types<B, sycl::local_accessor<T, D>> : native_type_pair<T*> {};

CANDOR_NATIVE(opencl, platform, _cl_platform_id*)
CANDOR_NATIVE(opencl, device, _cl_device_id*)
CANDOR_NATIVE(opencl, context, _cl_context*)
CANDOR_NATIVE(opencl, queue, _cl_command_queue*)
CANDOR_NATIVE(opencl, event, std::vector<_cl_event*>)
CANDOR_NATIVE(opencl, kernel, _cl_kernel*)
CANDOR_NATIVE_BUFFER(opencl, _cl_mem*, std::vector<_cl_mem*>)
CANDOR_NATIVE_BUNDLE(opencl, _cl_program*, std::vector<_cl_program*>)

CANDOR_NATIVE(cuda, device, int)
CANDOR_NATIVE(cuda, queue, CUstream_st*)
CANDOR_NATIVE(cuda, event, CUevent_st*)
CANDOR_NATIVE(cuda, kernel, CUfunc_st*)
CANDOR_NATIVE_BUNDLE(cuda, CUmod_st*, std::vector<CUmod_st*>)
// As in DPC++, this macro chooses the types of Khronos's draft for the CUDA backend.
#ifdef SYCL_EXT_ONEAPI_BACKEND_CUDA_EXPERIMENTAL
CANDOR_NATIVE(cuda, context, CUctx_st*, std::vector<CUctx_st*>)
CANDOR_NATIVE_BUFFER(cuda, T*)
#else
CANDOR_NATIVE(cuda, context, CUctx_st*)
CANDOR_NATIVE_BUFFER(cuda, unsigned long long)
#endif

CANDOR_NATIVE(hip, device, int)
CANDOR_NATIVE(hip, context, ihipCtx_t*)
CANDOR_NATIVE(hip, queue, ihipStream_t*)
CANDOR_NATIVE(hip, event, ihipEvent_t*)
CANDOR_NATIVE(hip, kernel, ihipModuleSymbol_t*)
CANDOR_NATIVE_BUFFER(hip, void*)
CANDOR_NATIVE_BUNDLE(hip, ihipModule_t*, std::vector<ihipModule_t*>)

} // namespace candor::detail

namespace sycl {

template <backend Backend> class backend_traits {
public:
  template <class T> using input_type = typename candor::detail::native_types<Backend, T>::input;
  template <class T> using return_type = typename candor::detail::native_types<Backend, T>::returned;
};

template <backend Backend, class T> using backend_input_t = typename backend_traits<Backend>::template input_type<T>;
template <backend Backend, class T> using backend_return_t = typename backend_traits<Backend>::template return_type<T>;

} // namespace sycl
