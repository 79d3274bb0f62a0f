"""The doctor, from inside the interpreter."""

import json
from typing import Any, NamedTuple

from . import _core


class DoctorReport(NamedTuple):
    """What `doctor` has found. `details` is what `candor doctor --json` prints."""

    healthy: bool
    text: str
    details: dict[str, Any]

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<candor.DoctorReport: {'all is well' if self.healthy else 'there are problems'}>"


def doctor(*, quiet: bool = False) -> DoctorReport:
    """Prints which devices work, why any GPU is missing, and how to fix that.

    Unlike the `candor doctor` command, it sees the libraries and the settings of this very process, such as those that
    another package has loaded. `quiet` only returns the report.
    """
    healthy, text, details = _core.examine_machine()
    if not quiet:
        print(text, end="")
    return DoctorReport(healthy, text, json.loads(details))
