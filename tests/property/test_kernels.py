"""Random kernels give what plain C++ gives. PROPERTY_SEED is the first one's seed, and PROPERTY_CASES their number."""

import os

import pytest
from kernels import program

FIRST = int(os.environ.get("PROPERTY_SEED", "1"))
CASES = int(os.environ.get("PROPERTY_CASES", "24"))
BATCH = 24


@pytest.fixture(scope="module", params=range(FIRST, FIRST + CASES, BATCH))
def batch(request, shared_shop):
    count = min(BATCH, FIRST + CASES - request.param)
    shared_shop.compile("-w", shared_shop.write("kernels.cpp", program(request.param, count), prelude=""))
    return count


@pytest.mark.parametrize("name", ["cpu", "intel", "cuda"])
def test_random_kernels(shared_shop, driver, batch, name):
    assert shared_shop.run("./a.out", **driver(name)) == f"{batch} are right\n"
