"""`candor.compiler` under its older name, with the older names of its members."""

from ..compiler import (
    SpecializationConstant,
    SyclKernel,
    SyclKernelBundle,
    SyclKernelBundleCompilationError,
    create_kernel_bundle_from_source,
    create_kernel_bundle_from_spirv,
    create_kernel_bundle_from_sycl_source,
    is_sycl_source_compilation_available,
)
from . import utils

__all__ = [
    "SpecializationConstant",
    "SyclKernel",
    "SyclKernelBundle",
    "SyclKernelBundleCompilationError",
    "SyclProgram",
    "SyclProgramCompilationError",
    "create_kernel_bundle_from_source",
    "create_kernel_bundle_from_spirv",
    "create_kernel_bundle_from_sycl_source",
    "create_program_from_source",
    "create_program_from_spirv",
    "is_sycl_source_compilation_available",
    "utils",
]

SyclProgram = SyclKernelBundle
SyclProgramCompilationError = SyclKernelBundleCompilationError
create_program_from_source = create_kernel_bundle_from_source
create_program_from_spirv = create_kernel_bundle_from_spirv
