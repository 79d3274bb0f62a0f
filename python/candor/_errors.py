"""The exceptions. Each carries the Diagnostic that C++ and C get for the same failure."""

import json
import operator
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, Self, TypeVar

from . import _core
from ._advice import for_python


class NativeError(NamedTuple):
    """What a vendor's driver returned."""

    number: int
    name: str
    call: str


class CandorError(Exception):
    """The base of Candor's exceptions. A field that does not apply is empty.

    Attributes:
        code: a stable name, such as "too-many-groups", which `candor explain` takes.
        errc: the name of the `sycl::errc`.
        message: what happened, in one line.
        backend, device, kernel: where it happened.
        file, line: the Python line that failed, or that submitted the work that failed.
        facts: values for programs, such as "given" and "allowed".
        notes: the labelled lines of the text.
        native: the driver's error, if a driver is at fault.
        fixes: what to do.
        causes: the failures beneath this one.
    """

    def __init__(self, *args: object) -> None:
        super().__init__(*args)
        self.code = self.errc = self.backend = self.device = self.kernel = self.file = ""
        self.message = str(self)
        self.line = 0
        self.facts: dict[str, str] = {}
        self.notes: list[tuple[str, str]] = []
        self.native: NativeError | None = None
        self.fixes: list[str] = []
        self.causes: list[CandorError] = []

    @classmethod
    def _of(cls, fields: dict[str, Any], text: str) -> Self:
        error = cls(text)
        vars(error).update(fields)
        error.notes = [(note["label"], note["text"]) for note in fields["notes"]]
        error.native = fields["native"] and NativeError(**fields["native"])
        error.causes = [CandorError._of(cause, cause["message"]) for cause in fields["causes"]]
        return error


class SyclRuntimeError(CandorError, RuntimeError):
    """A failure that has no class of its own, such as one that a device reports later."""


class SyclTypeError(CandorError, TypeError):
    """An argument is of the wrong type."""


class SyclValueError(CandorError, ValueError):
    """An argument has the right type and a wrong value."""


class SyclBufferError(CandorError, BufferError):
    """Memory cannot be handed out in the way that is asked for."""


class NotABufferError(SyclBufferError, ValueError, TypeError):
    """Device memory is asked for a buffer. dpctl raises a ValueError there, and its examples expect a TypeError."""


class SyclDeviceCreationError(CandorError):
    """No device fits. The text tells why each device was passed over, and why a backend has none."""


class SyclSubDeviceCreationError(CandorError):
    """The device cannot be partitioned in that way."""


class SyclContextCreationError(CandorError):
    """The context cannot be made."""


class SyclQueueCreationError(CandorError):
    """The queue cannot be made."""


class SyclKernelSubmitError(CandorError):
    """A kernel cannot be launched, or `submit` has seen it fail."""


class SyclKernelArgumentError(SyclKernelSubmitError, TypeError):
    """An argument does not suit the kernel's parameter."""


class SyclKernelInvalidRangeError(SyclKernelSubmitError, ValueError):
    """A range is not a list of one to three sizes, or the two ranges differ in length."""


class SyclKernelBundleCompilationError(CandorError):
    """The source does not build. `facts["log"]` is the compiler's output."""


class USMAllocationError(CandorError, MemoryError):
    """The memory cannot be allocated."""


_WHILE_SUBMITTING = {"bad-argument": SyclKernelArgumentError, "bad-range": SyclKernelInvalidRangeError}
_OTHERWISE = {
    "bad-argument": SyclTypeError,
    "bad-bundle": SyclValueError,
    "bad-handle": SyclValueError,
    "bad-selector": SyclDeviceCreationError,
    "invalid-argument": SyclValueError,
    "no-device": SyclDeviceCreationError,
    "outside-allocation": SyclValueError,
}

Error = TypeVar("Error", bound=CandorError)


def from_runtime(diagnostic: tuple[str, bytes], submitting: bool) -> CandorError:
    """The exception for a Diagnostic, given as JSON and as text. A failed launch has classes of its own."""
    fields, text = json.loads(diagnostic[0]), for_python(diagnostic[1].decode(errors="replace"))
    fields["fixes"] = [for_python(fix) for fix in fields["fixes"]]
    if submitting:
        kind = _WHILE_SUBMITTING.get(fields["code"], SyclKernelSubmitError)
        return kind._of(fields, f"Kernel submission to Sycl queue failed: {text}")
    return _OTHERWISE.get(fields["code"], SyclRuntimeError)._of(fields, text)


def failure(kind: type[Error], message: str, *fixes: str, code: str = "invalid-argument") -> Error:
    """The exception, for the caller to raise, of a mistake that Python code has found. It names the user's line."""
    fields, text = _core.diagnose(code, message.encode(errors="replace").decode(), fixes)
    return kind._of(json.loads(fields), text.decode(errors="replace"))


def class_of(given: object) -> str:
    """Names an object's class for a message, as in "an int" or "a numpy.ndarray"."""
    kind = type(given)
    package = kind.__module__.partition(".")[0]
    name = kind.__name__ if package in ("builtins", "candor", "__main__") else f"{package}.{kind.__name__}"
    return "None" if given is None else f"{'an' if name[0] in 'aeioAEIO' else 'a'} {name}"


def wrong_type(name: str, given: object, wanted: str) -> SyclTypeError:
    return failure(SyclTypeError, f"`{name}` is {class_of(given)}, and must be {wanted}")


def wrong_choice(name: str, given: object, choices: Iterable[str]) -> SyclValueError:
    return failure(SyclValueError, f"`{name}` is {given!r}, and must be one of {', '.join(choices)}")


def require(name: str, given: object, kind: type) -> None:
    if not isinstance(given, kind):
        raise wrong_type(name, given, f"a {kind.__name__}")


def as_size(name: str, given: Any, least: int = 0) -> int:
    if not hasattr(given, "__index__"):
        raise wrong_type(name, given, "an integer")
    if not least <= (size := operator.index(given)) < 1 << 63:
        raise failure(SyclValueError, f"`{name}` is {size}, and must be at least {least} and less than 2**63")
    return size


@contextmanager
def raised_as(kind: type[CandorError]) -> Iterator[None]:
    """Raises the block's failures as `kind`, the class that dpctl raises there. A SyclTypeError stays as it is."""
    try:
        yield
    except SyclTypeError:
        raise
    except CandorError as error:
        renamed = kind(*error.args)
        vars(renamed).update(vars(error))
        raise renamed from None
