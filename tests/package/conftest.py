from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def checkout():
    return Path(__file__).parents[2]


@pytest.fixture(scope="session")
def packages(checkout, session_shop):
    """What `make package` has made, by suffix."""
    result = session_shop.attempt("make", "-C", checkout, "package", f"BUILD={session_shop.build}", MAKEFLAGS="")
    assert result.returncode == 0, result.stdout + result.stderr
    return {path.suffix: path for path in (session_shop.build / "packages").iterdir()}


@pytest.fixture
def prefix(shop, packages):
    shop.run("tar", "-xf", packages[".gz"])
    return next(shop.folder.glob("candor-*")).rename(shop.folder / "moved here")
