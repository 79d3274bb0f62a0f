"""Building kernels from SYCL source, OpenCL C or SPIR-V while the program runs."""

from .._errors import SyclKernelBundleCompilationError
from . import utils
from ._bundles import (
    SyclKernel,
    SyclKernelBundle,
    create_kernel_bundle_from_source,
    create_kernel_bundle_from_spirv,
    create_kernel_bundle_from_sycl_source,
    is_sycl_source_compilation_available,
)
from ._constants import SpecializationConstant

__all__ = [
    "SpecializationConstant",
    "SyclKernel",
    "SyclKernelBundle",
    "SyclKernelBundleCompilationError",
    "create_kernel_bundle_from_source",
    "create_kernel_bundle_from_spirv",
    "create_kernel_bundle_from_sycl_source",
    "is_sycl_source_compilation_available",
    "utils",
]
