"""Each adapter's own declarations against the vendor's header: constants, errors, functions and structures."""

import os
import re
import shutil
from pathlib import Path

import pytest

SOURCES = Path(__file__).parents[2] / "src"
LLVM = Path(os.environ.get("CANDOR_LLVM_DIR", "/usr/lib/llvm-22"))

# Two types agree if a call cannot tell them apart.
SHAPES = """
#include <cstddef>
#include <string_view>
#include <type_traits>
template <size_t Bytes, bool Record> struct Value {};
template <class T, class = void> struct shape_of { using type = T; };  // void, float, or a structure that is only named
template <class T> using shape = typename shape_of<std::remove_const_t<T>>::type;
template <class T>
struct shape_of<T, std::enable_if_t<sizeof(T) && !std::is_floating_point_v<T> && !std::is_pointer_v<T>>> {
  using type = Value<sizeof(T), std::is_class_v<T>>;
};
template <class T> struct shape_of<T*> { using type = shape<T>*; };
template <class R, class... P> struct shape_of<R(P...)> { using type = shape<R>(shape<P>...); };

#define AGREES(name, ...) static_assert(std::is_same_v<shape<decltype(::name)>, shape<__VA_ARGS__>>, #name);
#define FUNCTION(name, ...) AGREES(name, Result(__VA_ARGS__))
#define OTHER(name, Returned, ...) AGREES(name, Returned(__VA_ARGS__))
#define ERROR(name, value) static_assert(name == value, #name);
#define FOLDED(value) (__builtin_constant_p(value) ? (value) : (value))  // a few constants are pointers
#define CONSTANT(name, vendor_name, value) static_assert(name == FOLDED((long long)(vendor_name)), #name);
#define FIELD(Ours, field, Theirs, their_field) \\
  static_assert(offsetof(Ours, field) == offsetof(Theirs, their_field) && sizeof(Ours) == sizeof(Theirs), #field);
"""


def check(shop, backend, header, checks, *flags):
    text = f'#include "adapter/{backend}/api.hpp"\n{header}\n{SHAPES}\n'
    text += f"namespace candor::adapter::{backend} {{\n{checks}\n}}"
    shop.run(
        LLVM / "bin/clang++",
        "-std=c++20",
        "-w",
        "-fsyntax-only",
        f"-I{SOURCES}",
        *flags,
        shop.write("check.cpp", text, prelude=""),
    )


def structures(file):
    """Each structure with a vendor's name in its comment, and its fields."""
    found = re.findall(
        r"/// (\w+)[^\n]*\nstruct (\w+) \{\n(.*?)\n\};", (SOURCES / "adapter" / file).read_text(), re.DOTALL
    )
    return [(ours, theirs, re.findall(r"(\w+)(?:\[\d+\])?(?:\{\}| = \w+)?;", body)) for theirs, ours, body in found]


def fields(file, header_text, renamed=None):
    """Our fields have the vendor's names, but for case and underscores."""
    checks = []
    for ours, theirs, names in structures(file):
        body = re.search(rf"typedef struct _?{theirs}\s*\{{(.*?)\n\}}", header_text, re.DOTALL)[1]
        known = {re.sub("^p(?=[A-Z])", "", name).lower(): name for name in re.findall(r"(\w+)(?:\[\w+\])?;", body)}
        known |= renamed or {}
        checks += [
            f"FIELD({ours}, {name}, {theirs}, {known[name.replace('_', '')]})" for name in names if "unused" not in name
        ]
    assert checks
    return "\n".join(checks)


def header(path):
    if not Path(path).exists():
        pytest.skip(f"{path} is not installed")
    return Path(path).read_text()


@pytest.mark.skipif(not shutil.which("nvcc"), reason="CUDA's toolkit is not installed")
def test_cuda(shop):
    include = """
    #include <cuda.h>
    // CUDA 13's header maps these to newer entries. The driver keeps the old symbols, which all its releases have.
    #undef cuEventElapsedTime
    #undef cuMemPrefetchAsync
    CUresult cuEventElapsedTime(float*, CUevent, CUevent);
    CUresult cuMemPrefetchAsync(CUdeviceptr, size_t, CUdevice, CUstream);
    """
    checks = """
    #define QUOTE(name) #name
    #define SYMBOL(name, suffix, ...) \
      FUNCTION(name, __VA_ARGS__) static_assert(std::string_view(QUOTE(name)) == #name #suffix);
    CANDOR_CUDA_CONSTANTS(CONSTANT) CANDOR_CUDA_FUNCTIONS(SYMBOL) CANDOR_CUDA_NEWER_FUNCTIONS(SYMBOL)
    FIELD(Copy2d, from.memory_type, CUDA_MEMCPY2D, srcMemoryType) FIELD(Copy2d, to.device, CUDA_MEMCPY2D, dstDevice)
    FIELD(Copy2d, to.pitch, CUDA_MEMCPY2D, dstPitch) FIELD(Copy2d, width, CUDA_MEMCPY2D, WidthInBytes)
    """
    check(shop, "cuda", include, checks, f"-I{Path(shutil.which('nvcc')).resolve().parents[1]}/include")


def test_opencl(shop):
    header("/usr/include/CL/cl_ext.h")
    checks = """
    #define MAKER(name, Made, ...) AGREES(name, Made(__VA_ARGS__, Result*))
    CANDOR_OPENCL_CONSTANTS(CONSTANT) CANDOR_OPENCL_ERRORS(ERROR) CANDOR_OPENCL_FUNCTIONS(FUNCTION)
    CANDOR_OPENCL_CREATE_FUNCTIONS(MAKER) CANDOR_OPENCL_OTHERS(OTHER)
    CANDOR_OPENCL_USM_FUNCTIONS(FUNCTION) CANDOR_OPENCL_USM_MAKERS(MAKER)
    """
    check(shop, "opencl", "#include <CL/cl_ext.h>", checks, "-DCL_TARGET_OPENCL_VERSION=300")


def test_level_zero(shop):
    """Debian's header is of version 1.4. $LEVEL_ZERO_HEADER may name a newer one, for what came after."""
    path = os.environ.get("LEVEL_ZERO_HEADER", "/usr/include/level_zero/ze_api.h")
    text = header(path)
    checks = (
        "CANDOR_LEVEL_ZERO_CONSTANTS(CONSTANT) CANDOR_LEVEL_ZERO_ERRORS(ERROR) CANDOR_LEVEL_ZERO_FUNCTIONS(FUNCTION)\n"
    )
    checks += fields("level_zero/structures.hpp", text, {"structure": "stype"})
    for ours, theirs, names in structures("level_zero/structures.hpp"):
        if "structure" in names:
            checks += f"\nstatic_assert({ours}().structure == ZE_STRUCTURE_TYPE_{theirs[3:-2].upper()});"
    if "zeCommandListHostSynchronize" in text:
        checks += "\nCANDOR_LEVEL_ZERO_NEWER_FUNCTIONS(FUNCTION) CANDOR_LEVEL_ZERO_NEWER_CONSTANTS(CONSTANT)"
    check(shop, "level_zero", f'#include "{path}"', checks)


def test_hip(shop):
    """Debian's header is of ROCm 5.2. $HIP_INCLUDE may name the folder of a newer one."""
    folder = os.environ.get("HIP_INCLUDE", "/usr/include")
    text = header(f"{folder}/hip/hip_runtime_api.h")
    include = "#define __HIP_DISABLE_CPP_FUNCTIONS__\n#include <hip/hip_runtime_api.h>"
    checks = "CANDOR_HIP_CONSTANTS(CONSTANT) CANDOR_HIP_FUNCTIONS(FUNCTION) CANDOR_HIP_OTHERS(OTHER)\n"
    if "hipGetDevicePropertiesR0600" in text:
        text = header(f"{folder}/hip/hip_deprecated.h").replace("hipDeviceProp_tR0000", "hipDeviceProp_t")
        include += """
        #include <hip/hip_deprecated.h>
        #undef hipGetDeviceProperties
        #define hipDeviceProp_t hipDeviceProp_tR0000
        hipError_t hipGetDeviceProperties(hipDeviceProp_t*, int);
        """
        checks += "CANDOR_HIP_NEWER_FUNCTIONS(FUNCTION)\n"
    check(shop, "hip", include, checks + fields("hip/api.hpp", text), "-D__HIP_PLATFORM_AMD__", f"-I{folder}")


def test_offload(shop):
    text = header(LLVM / "include/offload/OffloadAPI.h")
    checks = "CANDOR_OFFLOAD_CONSTANTS(CONSTANT) CANDOR_OFFLOAD_ERRORS(ERROR) CANDOR_OFFLOAD_FUNCTIONS(FUNCTION)\n"
    check(
        shop,
        "offload",
        "#include <offload/OffloadAPI.h>",
        checks + fields("offload/api.hpp", text),
        f"-I{LLVM}/include",
    )


def test_a_wrong_declaration_is_caught(shop):
    header("/usr/include/CL/cl.h")
    with pytest.raises(AssertionError, match=r"static assertion failed.*clFlush"):
        check(shop, "opencl", "#include <CL/cl.h>", "FUNCTION(clFlush, Context)", "-DCL_TARGET_OPENCL_VERSION=300")
