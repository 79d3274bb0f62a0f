"""Gives the native module the Python code that it calls. The module imports nothing of the package itself."""

import os
from pathlib import Path

from . import _array_protocols, _arrays, _core, _errors, _records
from ._sycl_event import SyclEvent


def register() -> None:
    _core.set_callbacks(
        package_folder=os.fsencode(Path(__file__).parent) + b"/",
        event_class=SyclEvent,
        make_exception=_errors.from_runtime,
        class_of=_errors.class_of,
        family_of=_arrays.family_of,
        element_of=_arrays.element_of,
        read_by_protocol=_array_protocols.read_by_protocol,
        find_mismatch=_records.find_mismatch,
        pack_record=_records.pack_record,
    )
