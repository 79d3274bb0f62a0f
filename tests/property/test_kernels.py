"""Random kernels give what the host gives. PROPERTY_SEED is the first one's seed, and PROPERTY_CASES their number."""

import os

import pytest
from random_kernels.kernel import Kernel
from random_kernels.runner import RIGHT, SKIPPED, Runner, run

FIRST = int(os.environ.get("PROPERTY_SEED", "1"))
CASES = int(os.environ.get("PROPERTY_CASES", "24"))
BATCH = 24


@pytest.fixture(scope="module", params=range(FIRST, FIRST + CASES, BATCH))
def batch(request, shared_shop):
    seeds = range(request.param, min(request.param + BATCH, FIRST + CASES))
    sources = {str(seed): Kernel(seed).source(seed) for seed in seeds}
    return Runner(shared_shop.build, {}).compile(sources, shared_shop.folder), [*sources]


@pytest.mark.parametrize("specialize", ["1", "0"])
@pytest.mark.parametrize("name", ["cpu", "intel", "cuda"])
def test_random_kernels(driver, batch, name, specialize):
    verdicts = run(*batch, driver(name) | {"CANDOR_SPECIALIZE": specialize})
    allowed = {RIGHT} if name == "cpu" else {RIGHT, SKIPPED}
    assert {seed: verdict for seed, verdict in verdicts.items() if verdict not in allowed} == {}
