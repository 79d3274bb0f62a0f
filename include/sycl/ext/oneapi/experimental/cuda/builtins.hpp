// sycl_ext_oneapi_cuda_tex_cache_read.
#pragma once

namespace sycl::ext::oneapi::experimental::cuda {

/// Reads memory that the kernel does not write. Lowering uses NVIDIA's read-only cache for every load that it proves to
/// be of that kind, so this is a plain load.
template <class T> T ldg(const T* address) { return *address; }

} // namespace sycl::ext::oneapi::experimental::cuda
