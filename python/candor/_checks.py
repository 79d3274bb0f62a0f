"""Checked mode, from inside the interpreter."""

from collections.abc import Iterator
from contextlib import contextmanager

from . import _core

is_checking = _core.is_checking


def set_checking(on: bool) -> None:
    """Turns checked mode on or off for the kernels that are launched from now on. CANDOR_CHECK=1 keeps it on."""
    _core.set_checking(bool(on))


@contextmanager
def checked() -> Iterator[None]:
    """Turns checked mode on for a `with` block, in all threads."""
    before = is_checking()
    set_checking(True)
    try:
        yield
    finally:
        set_checking(before)
