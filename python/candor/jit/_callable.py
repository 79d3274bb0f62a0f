"""What kernels, elementwise functions and reductions share: compiling, saving and waiting."""

from collections.abc import Hashable, Sequence
from contextlib import suppress
from typing import Any, Generic, TypeVar

from .. import _core
from .._errors import CandorError, SyclKernelSubmitError, raised_as, require
from .._sycl_event import SyclEvent
from .._sycl_queue import SyclQueue
from ..compiler import SyclKernel, SyclKernelBundle, create_kernel_bundle_from_sycl_source
from ..enum_types import backend_type
from ._declarations import read_function
from ._writer import Launch, Writer

Plan = TypeVar("Plan")

_MOST_PLANS = 256


class Callable(Generic[Plan]):
    """A plan holds all that a call with arguments of the same types, shapes and strides needs."""

    def __init__(self, source: str, options: Sequence[str]) -> None:
        require("source", source, str)
        self._function = read_function(source)
        self._source, self._options = source, options
        self._images: dict[str, bytes] = {}
        self._kernels: dict[tuple[str, SyclQueue], SyclKernel] = {}
        self._plans: dict[Hashable, Plan] = {}
        self.__name__ = self._function.name

    def _remember(self, key: Hashable, plan: Plan) -> Plan:
        if len(self._plans) >= _MOST_PLANS:
            self._plans.clear()
        self._plans[key] = plan
        return plan

    def _launch(
        self,
        writer: Writer,
        queue: SyclQueue,
        size: Sequence[int],
        group: Sequence[int] | None = None,
        has_groups: bool = False,
    ) -> Launch:
        source = writer.source(len(size), has_groups or group is not None)
        if (source, queue) not in self._kernels:
            if source in self._images:
                images = self._images[source]
                bundle = SyclKernelBundle(_core.load_images(queue.sycl_context, queue.sycl_device, images, []))
            else:
                bundle = create_kernel_bundle_from_sycl_source(queue, source, copts=self._options)
                self._images[source] = bundle._images()
            self._kernels[source, queue] = bundle.get_sycl_kernel(writer.name)
        kernel = self._kernels[source, queue]
        return Launch(
            kernel, writer.positions, writer.extents, writer.numbers, list(size), list(group) if group else None
        )

    def _arguments(self) -> tuple[Any, ...]:
        """Those of the constructor."""
        return self._source, self._options

    def __reduce__(self) -> tuple[object, ...]:
        """A pickle holds the source, and what Clang has made of it so far."""
        return type(self), self._arguments(), {"version": _core.version, "images": self._images}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if state["version"] == _core.version:
            self._images.update(state["images"])

    def __repr__(self) -> str:
        return f"<candor.jit.{type(self).__name__} {self.__name__}>"


def wait(queue: SyclQueue, done: SyclEvent) -> None:
    """Waits for a call. After Ctrl-C, a kernel on the CPU must not go on writing to the caller's arrays."""
    try:
        done.wait()
    except CandorError:
        with raised_as(SyclKernelSubmitError):
            raise
    except KeyboardInterrupt:
        if queue.backend == backend_type.cpu:
            queue.cancel()
            with suppress(CandorError):
                done.wait()
        raise
