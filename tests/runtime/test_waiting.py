"""On the CPU device, a kernel ends, or says why it cannot."""

from pathlib import Path

import pytest

SOURCE = (Path(__file__).parent / "programs/waiting.cpp").read_text()


@pytest.mark.parametrize("checked", [0, 1])
@pytest.mark.parametrize("case", ["lock-with-flag", "plain-lock", "lock-that-reads-first", "two-locks"])
def test_a_lock_works_with_and_without_barriers(session_shop, case_program, driver, case, checked):
    assert session_shop.run(case_program("waiting"), case, **driver("cpu"), CANDOR_CHECK=checked) == ""


def test_a_wait_that_cannot_end_is_an_error_at_its_line(session_shop, case_program, driver):
    line = SOURCE[: SOURCE.index(".load() < 4096")].count("\n") + 1
    report = session_shop.run(case_program("waiting"), "grid-barrier", **driver("cpu"))
    assert "[endless-wait]" in report
    assert f"waiting.cpp:{line}," in report


@pytest.mark.extended
def test_a_wait_for_the_host_only_warns(session_shop, case_program, driver):
    result = session_shop.attempt(case_program("waiting"), "wait-for-host", **driver("cpu"))
    assert (result.returncode, result.stderr.count("[endless-wait]")) == (0, 1)


def test_a_fault_is_an_exception(session_shop, case_program, driver):
    assert session_shop.run(case_program("waiting"), "faults", **driver("cpu")) == ""
