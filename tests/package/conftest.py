from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def checkout():
    return Path(__file__).parents[2]


@pytest.fixture(scope="session")
def make(checkout, session_shop):
    def run(*arguments):
        result = session_shop.attempt("make", "-C", checkout, *arguments, f"BUILD={session_shop.build}", MAKEFLAGS="")
        assert result.returncode == 0, result.stdout + result.stderr

    return run


@pytest.fixture
def prefix(shop, make):
    """An installation that has been moved."""
    make("install", f"PREFIX={shop.folder}/first")
    return (shop.folder / "first").rename(shop.folder / "moved here")
