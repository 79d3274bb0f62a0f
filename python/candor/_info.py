"""What the classes of devices, platforms and contexts share."""

from collections.abc import Callable
from enum import Enum
from typing import Any, Generic, Self, TypeVar, overload

from . import _core
from ._errors import wrong_choice, wrong_type
from .enum_types import backend_type, device_type, memory_order, memory_scope

T = TypeVar("T")
Native = TypeVar("Native", bound="_core.Object")
Member = TypeVar("Member", bound=Enum)

# In the order of C++'s enumerations.
BACKENDS = tuple(backend_type[name] for name in _core.backend_names)
DEVICE_TYPES = tuple(device_type[name] for name in ("cpu", "gpu", "accelerator", "custom"))


class Info(Generic[T]):
    """A read-only attribute that asks the SYCL object. The descriptor has the attribute's name, unless it is given."""

    def __init__(self, convert: Callable[[Any], T], doc: str, descriptor: str = "") -> None:
        self._convert = convert
        self._descriptor = descriptor
        self.__doc__ = doc

    def __set_name__(self, owner: type, name: str) -> None:
        self._descriptor = self._descriptor or name

    @overload
    def __get__(self, instance: None, owner: type) -> Self: ...
    @overload
    def __get__(self, instance: object, owner: type) -> T: ...
    def __get__(self, instance: Any, owner: type) -> Self | T:
        return self if instance is None else self._convert(self._ask(instance))

    def __set__(self, instance: object, value: T) -> None:
        raise AttributeError(f"`{self._descriptor}` is read-only")

    def _ask(self, instance: Any) -> object:
        return instance._info(self._descriptor)


def member(kind: type[Member], first: int = 1) -> Callable[[int], Member]:
    """Converts the values of a C++ enumeration to `kind`, in which C++'s 0 has the value `first`."""
    return lambda number: kind(number + first)


def each(convert: Callable[[Any], T]) -> Callable[[Any], tuple[T, ...]]:
    return lambda values: tuple(map(convert, values))


def as_member(name: str, given: Member | str, kind: type[Member]) -> Member:
    if isinstance(given, kind):
        return given
    if not isinstance(given, str):
        raise wrong_type(name, given, f"a str or a {kind.__name__}")
    word = given.strip().lower()
    if (found := kind.__members__.get("cpu" if word == "native_cpu" else word)) is None:
        raise wrong_choice(name, given, kind.__members__)
    return found


def from_capsule(kind: type[Native], capsule: object) -> Native | None:
    """The object of a capsule from `_get_capsule`, if it is one of that kind."""
    address = _core.capsule_address(capsule, f"Sycl{kind.__name__}Ref")
    return getattr(kind, "_from_capsule_address", kind._from_ref)(address) if address else None


class AtomicCapabilities:
    __slots__ = ()

    atomic_memory_order_capabilities = Info(each(member(memory_order)), "The orders that atomics may have.")
    atomic_fence_order_capabilities = Info(each(member(memory_order)), "The orders that fences may have.")
    atomic_memory_scope_capabilities = Info(each(member(memory_scope)), "The scopes that atomics may have.")
    atomic_fence_scope_capabilities = Info(each(member(memory_scope)), "The scopes that fences may have.")
