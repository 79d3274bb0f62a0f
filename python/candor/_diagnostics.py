"""dpctl's switch for its C library's messages."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ._errors import SyclValueError, failure, wrong_choice


@contextmanager
def setting(name: str, value: str) -> Iterator[None]:
    before = os.environ.get(name)
    os.environ[name] = value
    try:
        yield
    finally:
        if before is None:
            del os.environ[name]
        else:
            os.environ[name] = before


@contextmanager
def syclinterface_diagnostics(verbosity: str = "warning", log_dir: str | None = None) -> Iterator[None]:
    """Sets DPCTL_VERBOSITY inside the block, so that the C interface prints its failures.

    Python's exceptions have their reasons without it. Nothing is written to `log_dir`.
    """
    if verbosity not in (choices := ("warning", "error")):
        raise wrong_choice("verbosity", verbosity, choices)
    if log_dir is not None and not Path(log_dir).is_dir():
        raise failure(SyclValueError, f"`log_dir` is {log_dir!r}, which is not a folder")
    with setting("DPCTL_VERBOSITY", verbosity):
        yield
