"""Timing a block of commands."""

import time
from collections.abc import Callable
from typing import NamedTuple, Self

from ._errors import SyclValueError, failure, require, wrong_choice
from ._sycl_event import SyclEvent
from ._sycl_queue import SyclQueue
from .utils import SequentialOrderManager

_DEVICE_TIMERS = ("queue_barrier", "order_manager")


class HostDeviceDuration(NamedTuple):
    """The time that has passed on the host and on the device."""

    host_dt: float
    device_dt: float


class SyclTimer:
    """Adds up the time of blocks, on the host and on a queue that has the property "enable_profiling".

        timer = SyclTimer()
        with timer(queue):
            queue.submit_async(...)
        host_seconds, device_seconds = timer.dt

    With `device_timer="order_manager"`, its marks also follow the events of the queue's SequentialOrderManager.
    `time_scale` multiplies the seconds.
    """

    def __init__(
        self,
        host_timer: Callable[[], float] = time.perf_counter,
        device_timer: str | None = None,
        time_scale: float = 1,
    ) -> None:
        if device_timer is not None and device_timer not in _DEVICE_TIMERS:
            raise wrong_choice("device_timer", device_timer, _DEVICE_TIMERS)
        self.timer = host_timer
        self.time_scale = time_scale
        self.queue: SyclQueue | None = None
        self.host_times: list[tuple[float, float]] = []
        self.bracketing_events: list[tuple[SyclEvent, SyclEvent]] = []
        self._is_managed = device_timer == "order_manager"
        self._starts: list[tuple[SyclEvent, float]] = []

    def __call__(self, queue: SyclQueue | None = None) -> Self:
        require("queue", queue, SyclQueue)
        if queue and not queue.has_enable_profiling:
            fix = 'make the queue with property="enable_profiling"'
            raise failure(SyclValueError, "the queue does not time its commands", fix, code="no-profiling")
        self.queue = queue
        return self

    def _mark(self) -> SyclEvent:
        if self.queue is None:
            raise failure(SyclValueError, "the timer has no queue", "write `with timer(queue):`")
        if not self._is_managed:
            return self.queue.submit_barrier()
        manager = SequentialOrderManager[self.queue]
        mark = self.queue.submit_barrier(manager.submitted_events)
        manager.add_event_pair(mark, mark)
        return mark

    def __enter__(self) -> Self:
        self._starts.append((self._mark(), self.timer()))
        return self

    def __exit__(self, *details: object) -> None:
        mark, start = self._starts.pop()
        self.host_times.append((start, self.timer()))
        self.bracketing_events.append((mark, self._mark()))

    @property
    def dt(self) -> HostDeviceDuration:
        """The sums over all blocks. It waits for their commands."""
        host = sum(end - start for start, end in self.host_times)
        nanoseconds = sum(end.profiling_info_start - start.profiling_info_end for start, end in self.bracketing_events)
        return HostDeviceDuration(host * self.time_scale, nanoseconds * 1e-9 * self.time_scale)
