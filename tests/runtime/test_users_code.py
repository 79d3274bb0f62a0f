"""Deleters, destructors, host tasks, allocators and mutexes may use SYCL."""

import pytest

ON_EVERY_DEVICE = [
    "deleter_of_a_copy",
    "deleter_without_a_wait",
    "allocator",
    "buffer_in_a_task",
    "buffer_in_a_capture",
    "use_mutex",
    "use_mutex_of_constant_data",
    "own_host_accessor",
]


@pytest.mark.parametrize("drivers", ["cpu", "intel", "cuda"])
@pytest.mark.parametrize("case", ON_EVERY_DEVICE)
def test_with_a_device(session_shop, case_program, driver, drivers, case):
    session_shop.run(case_program("users_code"), case, **driver(drivers))


@pytest.mark.parametrize(
    "case",
    ["capture_of_a_handler", "capture_of_a_task", "last_copy_in_a_task", "task_waits_for_itself", "many_waiting_tasks"],
)
def test_among_host_tasks(session_shop, case_program, driver, case):
    session_shop.run(case_program("users_code"), case, **driver("cpu"))
