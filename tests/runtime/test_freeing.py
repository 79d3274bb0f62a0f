"""sycl::free, and the end of a buffer, with work in flight."""

import itertools

import pytest


@pytest.mark.parametrize(
    ("drivers", "case"),
    [*itertools.product(["cpu", "intel"], ["held_commands", "running_kernel"]), ("cuda", "held_commands")],
)
def test_memory_is_not_reused_while_earlier_work_could_touch_it(session_shop, case_program, driver, drivers, case):
    session_shop.run(case_program("freeing"), case, **driver(drivers))


@pytest.mark.parametrize(
    "case", ["usm_in_a_loop", "buffers_in_a_loop", "beside_an_old_task", "much_behind_a_gate", "failing_allocation"]
)
def test_deferred_memory_comes_back(session_shop, case_program, driver, case):
    session_shop.run(case_program("freeing"), case, **driver("cpu"), MALLOC_ARENA_MAX=1)
