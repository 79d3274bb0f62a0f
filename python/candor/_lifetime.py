"""What happens to running commands when the interpreter forks or ends."""

import atexit
import os

from . import _core


def _finish_commands() -> None:
    """Waits for running commands, which use Python's objects and may still fail. It does not wait after Ctrl-C."""
    if _core.is_interrupted_command_running():
        return _core.abandon_work()
    try:
        _core.wait_for_all()
    except KeyboardInterrupt:
        _core.abandon_work()


def register() -> None:
    atexit.register(_finish_commands)
    os.register_at_fork(
        before=_core.prepare_fork,
        after_in_parent=lambda: _core.finish_fork(False),
        after_in_child=lambda: _core.finish_fork(True),
    )
