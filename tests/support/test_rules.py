"""How the test programs report a case that skips, and one that asserts nothing. The cases are in rules_test.cpp."""

import re

import pytest


@pytest.mark.parametrize(
    ("cases", "status", "counts", "words"),
    [
        ("passes", 0, (1, 0, 0), "SUCCESS"),
        ("passes,skips", 0, (1, 0, 1), "SKIPPED skips: the device lacks something"),
        ("skips", 77, (0, 0, 1), "SKIPPED skips: the device lacks something"),
        ("fails before it skips", 1, (0, 1, 0), "1 + 1 == 3"),
        ("skips,throws", 1, (0, 1, 1), "THREW exception"),
        ("passes,asserts nothing", 1, (1, 1, 0), "the case ran no assertion"),
        ("misspelt", 1, (0, 0, 0), "no case matches"),
    ],
)
def test_a_case_counts_as_passed_only_if_it_ran_an_assertion(shop, cases, status, counts, words):
    result = shop.attempt(shop.build / "tests/rules_tests", f"--test-case={cases}")
    summary = re.search(r"(\d+) passed \| +(\d+) failed \| +(\d+) skipped", result.stdout)
    assert (result.returncode, tuple(map(int, summary.groups()))) == (status, counts)
    assert words in result.stdout
