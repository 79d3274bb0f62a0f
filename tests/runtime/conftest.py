import functools
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def case_program(session_shop):
    """Builds one of the programs in the folder of that name. Each takes the name of a case."""

    @functools.cache
    def build(name):
        session_shop.compile("-std=c++20", "-O1", Path(__file__).parent / f"programs/{name}.cpp", "-o", name)
        return session_shop.folder / name

    return build
