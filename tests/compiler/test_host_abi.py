"""Flags that change the layout of what passes to the runtime are refused by name."""

import pytest

HEADERS = ["sycl/khr/split_headers/device.hpp", "candor/diagnostic.hpp"]


@pytest.mark.parametrize("header", HEADERS)
@pytest.mark.parametrize(
    ("flag", "named"),
    [
        ("-D_GLIBCXX_DEBUG", "_GLIBCXX_DEBUG"),
        ("-D_GLIBCXX_USE_CXX11_ABI=0", "_GLIBCXX_USE_CXX11_ABI=0"),
        ("-fpack-struct=4", "-fpack-struct"),
    ],
)
def test_a_flag_that_changes_the_abi_is_an_error(shop, header, flag, named):
    source = shop.write("a.cpp", "", f"#include <{header}>\n")
    result = shop.attempt(shop.compiler, "-fsyntax-only", flag, source)
    errors = [line for line in result.stderr.splitlines() if "error:" in line]
    assert result.returncode == 1
    assert named in errors[0]
