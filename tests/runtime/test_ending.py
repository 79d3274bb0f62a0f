"""Work during `exit`, the exit status, and the program's children."""

import pytest


@pytest.mark.parametrize("drivers", ["cpu", "intel", "cuda"])
@pytest.mark.parametrize(
    "case",
    [
        "static_destructor",
        "first_use_in_static_destructor",
        "exit_handler",
        "thread_local_destructor",
        "destructor_in_another_thread",
        "no_wait_in_static_destructor",
    ],
)
def test_kernels_run_to_the_very_end(session_shop, case_program, driver, drivers, case):
    assert session_shop.run(case_program("ending"), case, **driver(drivers)) == "12"


def test_the_cpu_outlasts_its_threading_library(session_shop, case_program, driver):
    """With the C library first, Candor cannot postpone oneTBB's exit handlers."""
    assert (
        session_shop.run(case_program("ending"), "static_destructor", **driver("cpu"), LD_PRELOAD="libc.so.6") == "12"
    )


@pytest.mark.parametrize(
    ("case", "status"),
    [
        ("uncollected", 1),
        ("uncollected_in_leaked_queue", 1),
        ("uncollected_in_static_destructor", 1),
        ("uncollected_with_own_status", 7),
        ("rethrown_at_end_of_queue", 1),
    ],
)
def test_a_failure_that_nobody_collects_fails_the_process(session_shop, case_program, case, status):
    result = session_shop.attempt(case_program("ending"), case)
    assert (result.returncode, result.stderr.count("[kernel-trap]")) == (status, 1)


def test_a_static_destructor_may_still_collect_a_failure(session_shop, case_program):
    assert session_shop.run(case_program("ending"), "collected_in_static_destructor") == "kernel-trap"


@pytest.mark.parametrize("case", ["wait_for_children", "subreaper", "child_signal_ignored", "child_signal_handled"])
def test_the_program_sees_no_helper_process(session_shop, case_program, case):
    assert session_shop.run(case_program("ending"), case) == "1"
