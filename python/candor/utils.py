"""Helpers for ordering commands and for Intel's tools."""

import os
import sys
import threading
import warnings
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ._diagnostics import setting
from ._errors import require
from ._sycl_device import SyclDevice
from ._sycl_event import SyclEvent
from ._sycl_queue import SyclQueue
from .enum_types import event_status_type

__all__ = ["SequentialOrderManager", "intel_device_info", "onetrace_enabled"]


def _unfinished(events: list[SyclEvent], more: SyclEvent | Sequence[SyclEvent]) -> list[SyclEvent]:
    added = list(more) if isinstance(more, Sequence) else [more]
    for event in added:
        require("event", event, SyclEvent)
    return [event for event in events if event.execution_status != event_status_type.complete] + added


class _OrderManager:
    """The events that the next command of a queue is to follow."""

    def __init__(self) -> None:
        self._host_tasks: list[SyclEvent] = []
        self._submitted: list[SyclEvent] = []

    def add_event_pair(
        self, host_task_ev: SyclEvent | Sequence[SyclEvent], comp_ev: SyclEvent | Sequence[SyclEvent]
    ) -> None:
        """Adds the events of a command and of the task that keeps its arguments, and forgets finished ones."""
        self._host_tasks, self._submitted = (
            _unfinished(self._host_tasks, host_task_ev),
            _unfinished(self._submitted, comp_ev),
        )

    @property
    def host_task_events(self) -> list[SyclEvent]:
        """Those of the tasks that keep arguments."""
        return list(self._host_tasks)

    @property
    def submitted_events(self) -> list[SyclEvent]:
        """Those of the commands."""
        return list(self._submitted)

    @property
    def num_host_task_events(self) -> int:
        """The length of `host_task_events`."""
        return len(self._host_tasks)

    @property
    def num_submitted_events(self) -> int:
        """The length of `submitted_events`."""
        return len(self._submitted)

    def wait(self) -> None:
        """Waits for all its events."""
        SyclEvent.wait_for(self._submitted + self._host_tasks)

    def __del__(self) -> None:
        """Waits, as dpctl's does. So a thread's commands have finished once the thread has ended."""
        if not sys.is_finalizing():
            self.wait()

    def __copy__(self) -> "_OrderManager":
        twin = _OrderManager()
        twin.add_event_pair(self._host_tasks, self._submitted)
        return twin


class _OrderManagers(threading.local):
    """`SequentialOrderManager[queue]` is this thread's list of events for that queue."""

    def __init__(self) -> None:
        self._by_queue = weakref.WeakKeyDictionary[SyclQueue, _OrderManager]()

    def __getitem__(self, queue: SyclQueue) -> _OrderManager:
        require("queue", queue, SyclQueue)
        return self._by_queue.setdefault(queue, _OrderManager())

    def clear(self) -> None:
        """Waits for all events, and forgets all queues."""
        for manager in self._by_queue.values():
            manager.wait()
        self._by_queue.clear()


SequentialOrderManager = _OrderManagers()


def intel_device_info(dev: SyclDevice, /) -> dict[str, int]:
    """The answers of DPC++'s extension for Intel's devices. It is empty, since no backend has that extension."""
    require("dev", dev, SyclDevice)
    return {}


@contextmanager
def onetrace_enabled() -> Iterator[None]:
    """Lets Intel's onetrace or unitrace collect data inside the block, if it was started to wait for that."""
    if os.environ.get("PTI_ENABLE") != "1":
        message = "nothing is traced: start Python under `onetrace --conditional-collection`"
        warnings.warn(message, RuntimeWarning, stacklevel=3)
    with setting("PTI_ENABLE_COLLECTION", "1"):
        yield
