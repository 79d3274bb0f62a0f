"""Events."""

from collections.abc import Sequence

from . import _core
from ._errors import require, wrong_type
from ._info import BACKENDS, from_capsule
from .enum_types import backend_type, event_status_type


class SyclEvent(_core.Event):
    """A command that a queue has been given. Without an argument, one that is complete.

    Dropping an event does not wait for its command, which keeps its arguments alive by itself.
    """

    __slots__ = ()
    __name__ = "SyclEvent"

    def __init__(self, arg: object = None) -> None:
        if arg is None:
            arg = _core.Event._complete()
        native = arg if isinstance(arg, _core.Event) else from_capsule(_core.Event, arg)
        if native is None:
            raise wrong_type("arg", arg, "a SyclEvent, its capsule or None")
        super().__init__(native)

    @staticmethod
    def wait_for(event: "SyclEvent | Sequence[SyclEvent]") -> None:
        """Waits for an event, or for each of a list."""
        events = event if isinstance(event, Sequence) else [event]
        for each in events:
            require("event", each, SyclEvent)
        for each in events:
            each.wait()

    @property
    def execution_status(self) -> event_status_type:
        """How far the command has come."""
        return event_status_type(self._status + event_status_type.submitted.value)

    @property
    def backend(self) -> backend_type:
        """The backend of its queue."""
        return BACKENDS[self._backend]
