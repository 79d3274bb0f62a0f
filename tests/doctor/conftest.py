import pytest
from computer import HIDER, Computer


@pytest.fixture(scope="module")
def hider(shared_shop):
    shared_shop.write("hider.c", HIDER, prelude="")
    shared_shop.run("cc", "-shared", "-fPIC", "hider.c", "-o", "hider.so")
    return shared_shop.folder / "hider.so"


@pytest.fixture
def pc(shop, hider, driver):
    return Computer(shop, hider, driver)


@pytest.fixture
def expect(pc):
    """Checks that a healthy computer has no finding, and that it has this one after `damage`."""

    def check(damage, cause, words, certainty="established", command="ls"):
        def findings():
            # The CUDA and HIP stand-ins run no kernels.
            return [each for each in pc.report(command)["findings"] if each["cause"] != "kernel-fails"]

        assert findings() == []
        damage(pc)
        found = findings()
        assert cause in [each["cause"] for each in found], found
        finding = next(each for each in found if each["cause"] == cause)
        assert finding["certainty"] == certainty, finding
        assert bool(finding["settle"]) == (certainty != "established")
        assert finding["fixes"] or certainty == "unknown"
        assert words in "\n".join([finding["summary"], *finding["evidence"], *finding["fixes"], finding["settle"]])

    return check
