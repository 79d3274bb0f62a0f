"""An access outside an array is found before the launch, with no setting."""

import pytest

MISTAKES = {
    "plain": ("write past the end of `p`: index 1000, size 1000", "work-item {1000} of {1024}"),
    "loose-guard": ("write past the end of `p`: index 1000, size 1000", "work-item {1000} of {1024}"),
    "stencil": ("read before the start of `in`: index -40, size 1000", "work-item {0, 0} of {32, 64}"),
    "rows": ("read past the end of `in`: index 1000, size 1000", "work-item {9} of {10}"),
    "grid-stride": ("write past the end of `p`: index 1000, size 1000", "work-item {40} of {64}"),
    "inner-pointer": ("write past the end of `p`: index 10, size 10", "it points 3960 bytes into"),
    "accessor": ("read past the end of accessor `a`: index 1000, size 1000", "work-item {499} of {500}"),
    "reduction": ("read past the end of `in`: index 1000, size 1000", "overruns.cpp:"),
    "late": ("write past the end of `p`: index 999, size 999", "work-item {999} of {1000}"),
}


@pytest.mark.parametrize("on", ["cpu", "cuda-stand-in", pytest.param("intel", marks=pytest.mark.extended)])
@pytest.mark.parametrize("case", MISTAKES)
def test_a_mistake_gets_one_warning_and_its_twin_none(session_shop, case_program, driver, case, on):
    result = session_shop.attempt(case_program("overruns"), case, "wrong", **driver(on))
    assert result.returncode == 0
    assert result.stderr.count("[out-of-bounds]") == 1
    for text in MISTAKES[case]:
        assert text in result.stderr
    assert session_shop.run(case_program("overruns"), case, "right", **driver(on)) == ""


def test_an_access_that_may_not_happen_gets_no_warning(session_shop, case_program, driver):
    assert session_shop.run(case_program("overruns"), "never", "right", **driver("cpu")) == ""


def test_a_small_overrun_leaves_the_heap_whole(session_shop, case_program, driver):
    result = session_shop.attempt(case_program("overruns"), "heap", "wrong", **driver("cpu"))
    assert (result.returncode, result.stderr.count("[out-of-bounds]")) == (0, 1)
