"""Rewrites the runtime's advice, which is about C++, for a Python program."""

import re

_REWRITES = {
    r"start the child with exec or posix_spawn": 'start workers with multiprocessing.get_context("spawn")',
    r"run with CANDOR_CHECK=1": "call candor.set_checking(True), or run with CANDOR_CHECK=1,",
    r"with sycl::property::queue::enable_profiling\{\}": 'with property="enable_profiling"',
    r"choose the device with sycl::aspect_selector": "choose the device with candor.select_device_with_aspects",
    r"ask has\(sycl::aspect::(\w+)\) first": r"ask the device's has_aspect_\1 first",
    r"ask device::ext_oneapi_can_build": "ask the device's can_compile",
    r"call wait_and_throw first": "call the event's wait first",
    r"launch it with an nd_range<(\d)>": r"give the global range \1 sizes",
    r"launch it with single_task": "launch it with the range [1]",
    r"with sycl::malloc_shared or sycl::malloc_device": "with candor.empty or candor.memory.MemoryUSMShared",
}


def for_python(text: str) -> str:
    for pattern, replacement in _REWRITES.items():
        text = re.sub(pattern, replacement, text)
    return text
