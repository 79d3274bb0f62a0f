"""Candor's own declarations of the driver API against NVIDIA's header."""

import shutil
from pathlib import Path

import pytest

CHECKS = """
#include "adapter/cuda/api.hpp"
#include <cuda.h>
#include <string_view>
#include <type_traits>
namespace ours = candor::adapter::cuda;

template <class T> struct plain { using type = std::conditional_t<std::is_enum_v<T>, int, T>; };
template <class T> struct plain<T*> { using type = typename plain<T>::type*; };
template <> struct plain<const CUDA_MEMCPY2D*> { using type = const ours::Copy2d*; };
template <class R, class... P> struct plain<R(P...)> {
  using type = typename plain<R>::type(typename plain<P>::type...);
};

#define CONSTANT(name, vendor_name, value) static_assert(ours::name == vendor_name);
CANDOR_CUDA_CONSTANTS(CONSTANT)

// CUDA 13's header maps these to newer entries. The driver keeps the old symbols, which all its releases have.
#undef cuEventElapsedTime
#undef cuMemPrefetchAsync
CUresult cuEventElapsedTime(float*, CUevent, CUevent);
CUresult cuMemPrefetchAsync(CUdeviceptr, size_t, CUdevice, CUstream);

namespace candor::adapter::cuda {
#define QUOTE(name) #name
#define FUNCTION(name, suffix, ...) \\
  static_assert(std::is_same_v<plain<decltype(::name)>::type, Result(__VA_ARGS__)>, #name); \\
  static_assert(std::string_view(QUOTE(name)) == #name #suffix, #name);
CANDOR_CUDA_FUNCTIONS(FUNCTION)
}

static_assert(sizeof(ours::Copy2d) == sizeof(CUDA_MEMCPY2D));
static_assert(offsetof(ours::Copy2d, from.memory_type) == offsetof(CUDA_MEMCPY2D, srcMemoryType));
static_assert(offsetof(ours::Copy2d, to.device) == offsetof(CUDA_MEMCPY2D, dstDevice));
static_assert(offsetof(ours::Copy2d, to.pitch) == offsetof(CUDA_MEMCPY2D, dstPitch));
static_assert(offsetof(ours::Copy2d, width) == offsetof(CUDA_MEMCPY2D, WidthInBytes));
"""


@pytest.mark.skipif(not shutil.which("nvcc"), reason="CUDA's toolkit is not installed")
def test_they_agree(shop):
    sources = Path(__file__).parents[2] / "src"
    shop.run("nvcc", "-std=c++20", f"-I{sources}", "-c", shop.write("check.cpp", CHECKS, prelude=""))
    assert (shop.folder / "check.o").exists()
