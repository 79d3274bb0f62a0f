"""Reading `__sycl_usm_array_interface__`."""

import re
from math import prod
from typing import Any, NamedTuple, Self, cast

from .. import _core
from .._arrays import Order, c_strides, order_of
from .._errors import SyclValueError, class_of, failure
from .._info import from_capsule
from .._sycl_device import SyclContext, SyclDevice
from .._sycl_queue import SyclQueue
from .._sycl_queue_manager import get_device_cached_queue

KINDS = ("host", "device", "shared", "unknown")  # in the order of sycl::usm::alloc


def _malformed(key: str, value: object, wanted: str) -> SyclValueError:
    return failure(SyclValueError, f"`{key}` of __sycl_usm_array_interface__ is {value!r}, and must be {wanted}")


def _are_integers(value: object) -> bool:
    return isinstance(value, tuple | list) and all(hasattr(each, "__index__") for each in value)


def _queue_for(address: int, owner: Any) -> SyclQueue:
    if isinstance(owner, SyclQueue):
        return owner
    if isinstance(owner, str):
        return get_device_cached_queue(owner)
    capsule = owner._get_capsule() if hasattr(owner, "_get_capsule") else owner
    if queue := from_capsule(_core.Queue, capsule):
        return SyclQueue(queue)
    if not (native := from_capsule(_core.Context, capsule)):
        raise _malformed("syclobj", owner, "Candor's queue or context, its capsule, or a filter string")
    context = SyclContext(native)
    is_host = KINDS[_core.pointer_kind(address, context)] == "host"
    device = context.get_devices()[0] if is_host else SyclDevice(_core.pointer_device(address, context))
    return get_device_cached_queue((context, device))


class UsmInterface(NamedTuple):
    """The bytes from an array's lowest element to its highest."""

    address: int
    nbytes: int
    element: str
    writable: bool
    order: Order
    queue: SyclQueue
    shape: tuple[int, ...]
    strides: tuple[int, ...]  # in bytes

    @classmethod
    def of(cls, array: Any) -> Self:
        fields = array.__sycl_usm_array_interface__
        if not isinstance(fields, dict):
            raise failure(SyclValueError, f"__sycl_usm_array_interface__ is {class_of(fields)}, not a dict")
        data, shape, strides, offset = (cast(Any, fields.get(key)) for key in ("data", "shape", "strides", "offset"))
        if fields.get("version") != 1:
            raise _malformed("version", fields.get("version"), "1")
        if not (_are_integers(data) and len(data) == 2 and 0 < data[0] < 1 << 64):
            raise _malformed("data", data, "an address and a flag")
        if not _are_integers(shape) or any(size < 0 for size in shape):
            raise _malformed("shape", shape, "a tuple of sizes")
        if strides is not None and not (_are_integers(strides) and len(strides) == len(shape)):
            raise _malformed("strides", strides, "None, or an integer for each size")
        if not _are_integers([offset := offset or 0]):
            raise _malformed("offset", offset, "an integer")
        if not (element := re.fullmatch(r"[<|=]?([biufc]([1-9]\d?))", str(fields.get("typestr")))):
            raise _malformed("typestr", fields.get("typestr"), 'that of a number, such as "<f4"')

        spans = (
            [stride * (size - 1) for size, stride in zip(shape, strides, strict=True)] if strides else [prod(shape) - 1]
        )
        count = 1 + sum(map(abs, spans)) if prod(shape) else 0
        lowest = offset + sum(min(span, 0) for span in spans) if count else 0
        size = int(element[2])
        queue = _queue_for(data[0], fields.get("syclobj"))
        layout = tuple(shape), tuple(size * stride for stride in strides) if strides else c_strides(shape, size)
        order = order_of(shape, strides)
        return cls(data[0] + lowest * size, count * size, element[1], not data[1], order, queue, *layout)
