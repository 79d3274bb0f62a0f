"""The queue that each device gets when a caller gives none."""

from ._errors import wrong_type
from ._sycl_device import SyclContext, SyclDevice
from ._sycl_queue import SyclQueue

Key = str | SyclDevice | tuple[SyclContext, SyclDevice]


class _DeviceDefaultQueueCache(dict[tuple[SyclContext, SyclDevice], SyclQueue]):
    def get_or_create(self, key: Key) -> SyclQueue:
        match key:
            case str() | SyclDevice():
                device = SyclDevice(key)
                context = SyclContext(device)
            case (SyclContext() as context, SyclDevice() as device):
                pass
            case _:
                raise wrong_type("key", key, "a filter string, a SyclDevice, or a SyclContext and a SyclDevice")
        return self.get((context, device)) or self.setdefault((context, device), SyclQueue(context, device))


_global_device_queue_cache = _DeviceDefaultQueueCache()


def get_device_cached_queue(key: Key) -> SyclQueue:
    """The same queue each time for a filter string, a device, or a pair of a context and a device."""
    return _global_device_queue_cache.get_or_create(key)
