"""Kernels, and the bundles that are built from source."""

from collections.abc import Mapping, Sequence
from typing import Any

from .. import _core
from .._errors import SyclKernelBundleCompilationError, SyclTypeError, failure, raised_as, require, wrong_type
from .._kernel_arguments import bytes_of
from .._sycl_queue import SyclQueue
from .._sycl_queue_manager import get_device_cached_queue
from ._constants import SpecializationConstant

_OPENCL_C, _SYCL = 0, 2  # the values of C++'s source_language


class SyclKernel(_core.Kernel):
    """A kernel for `SyclQueue.submit`, from `SyclKernelBundle.get_sycl_kernel`."""

    def __init__(self, native: _core.Kernel, name: str, bundle: "SyclKernelBundle | None" = None) -> None:
        super().__init__(native)
        self._name, self._bundle = name, bundle

    def __reduce__(self) -> tuple[object, ...]:
        if self._bundle is None:
            raise _not_from_source()
        return SyclKernelBundle.get_sycl_kernel, (self._bundle, self._name)

    def __deepcopy__(self, memo: object) -> "SyclKernel":
        return self

    def get_function_name(self) -> str:
        """The name by which it was found."""
        return self._name

    def get_num_args(self) -> int:
        """The same as `num_args`."""
        return self.num_args

    def __repr__(self) -> str:
        return f"<candor.compiler.SyclKernel {self._name}>"


class SyclKernelBundle(_core.Bundle):
    """Kernels that have been built for a device. `build_log` has the compiler's warnings."""

    def __init__(self, native: _core.Bundle, log: bytes = b"", recipe: tuple[Any, ...] | None = None) -> None:
        super().__init__(native)
        self.build_log = log.decode(errors="replace")
        self._recipe = recipe

    def __reduce__(self) -> tuple[object, ...]:
        """A pickle holds the device, the source, and what Clang has made of that."""
        if self._recipe is None:
            raise _not_from_source()
        return _restore, (self._recipe, _core.version, self._images(), self.build_log)

    def __deepcopy__(self, memo: object) -> "SyclKernelBundle":
        return self

    def has_sycl_kernel(self, kernel_name: str) -> bool:
        """Whether `get_sycl_kernel` finds that name."""
        require("kernel_name", kernel_name, str)
        return self._has(kernel_name)

    def get_sycl_kernel(self, kernel_name: str) -> SyclKernel:
        """The kernel that is `extern "C"`, or registered, under that name. Raises ValueError with the known names."""
        require("kernel_name", kernel_name, str)
        return SyclKernel(self._kernel(kernel_name), kernel_name, self)


def _strings(name: str, given: Any) -> list[str]:
    if given is not None and not isinstance(given, list | tuple):
        raise wrong_type(name, given, "a list of str")
    for index, word in enumerate(given or ()):
        require(f"{name}[{index}]", word, str)
    return list(given or ())


def _headers(given: Any) -> list[tuple[str, str]]:
    if given is None:
        return []
    pairs = list(given.items()) if isinstance(given, Mapping) else given
    if not isinstance(pairs, list | tuple):
        raise wrong_type("headers", given, "a dict, or a list of pairs of a name and its text")
    for index, pair in enumerate(pairs):
        if len(_strings(f"headers[{index}]", pair)) != 2:
            raise wrong_type(f"headers[{index}]", pair, "a pair of a name and its text")
    return [(name, text) for name, text in pairs]


def _build(
    q: SyclQueue, language: int, source: str, headers: list[tuple[str, str]], names: list[str], options: list[str]
) -> SyclKernelBundle:
    require("q", q, SyclQueue)
    require("source", source, str)
    with raised_as(SyclKernelBundleCompilationError):
        recipe = q.sycl_device, language, source, headers, names, options
        return SyclKernelBundle(*_core.build_source(q.sycl_context, *recipe), recipe)


def _restore(recipe: tuple[Any, ...], version: str, images: bytes, log: str) -> SyclKernelBundle:
    """Restores a pickled bundle. Stored pickles refer to this function by its module and name, so both must stay."""
    q = get_device_cached_queue(recipe[0])
    if version != _core.version or not images:
        return _build(q, *recipe[1:])
    return SyclKernelBundle(_core.load_images(q.sycl_context, q.sycl_device, images, recipe[4]), log.encode(), recipe)


def _not_from_source() -> SyclTypeError:
    return failure(SyclTypeError, "only kernels that were built from source can be pickled", "build it in each process")


def create_kernel_bundle_from_sycl_source(
    q: SyclQueue,
    source: str,
    headers: Sequence[tuple[str, str]] | Mapping[str, str] | None = None,
    registered_names: Sequence[str] | None = None,
    copts: Sequence[str] | None = None,
) -> SyclKernelBundle:
    """Compiles SYCL source, whose kernels are free functions, for the queue's device. The result is cached on disk.

    Args:
        q: a queue of any backend.
        source: the text.
        headers: the name and the text of each header that the source may include.
        registered_names: expressions that name kernels, such as "scale<float>". One that is `extern "C"` needs none.
        copts: flags of candor++, one in each item. `-fsycl-id-queries-range` limits the work-items of a launch:
            `=size_t`, the default, sets no limit; `=int` allows 2**31 - 1, and `=uint` 2**32 - 1. A larger launch is
            refused with the flag that would allow it. `-fsycl-id-queries-fit-in-int` stands for `=int`, and
            `-fno-sycl-id-queries-fit-in-int` for `=size_t`. No flag is needed for speed: a launch that fits gets
            32-bit indices anyway.

    Raises:
        SyclKernelBundleCompilationError: with Clang's log, whose line numbers are those of `source`.
    """
    return _build(
        q, _SYCL, source, _headers(headers), _strings("registered_names", registered_names), _strings("copts", copts)
    )


def create_kernel_bundle_from_source(q: SyclQueue, src: str, copts: str = "") -> SyclKernelBundle:
    """Compiles OpenCL C, for a queue of the opencl backend. `copts` goes to the driver.

    Raises SyclKernelBundleCompilationError with the driver's log.
    """
    require("copts", copts, str)
    return _build(q, _OPENCL_C, src, [], [], [copts])


def create_kernel_bundle_from_spirv(
    q: SyclQueue, IL: Any, copts: str = "", specializations: Sequence[SpecializationConstant] | None = None
) -> SyclKernelBundle:
    """Builds the bytes of a SPIR-V module, for a queue of the opencl or level_zero backend. `copts` goes to the driver.

    Raises SyclKernelBundleCompilationError with the driver's log.
    """
    require("q", q, SyclQueue)
    require("copts", copts, str)
    for constant in specializations or ():
        require("specializations", constant, SpecializationConstant)
    values = [(constant.id, constant._value) for constant in specializations or ()]
    with raised_as(SyclKernelBundleCompilationError):
        return SyclKernelBundle(_core.build_spirv(q.sycl_context, q.sycl_device, bytes_of(IL), copts, values))


def is_sycl_source_compilation_available() -> bool:
    """True: every backend builds SYCL source. If Clang is missing, the build says how to install it."""
    return True
