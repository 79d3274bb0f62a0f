"""The folders of candor-lower form layers, and shared code names neither a target nor a built-in's symbol."""

import re
from pathlib import Path

SOURCES = Path(__file__).parents[2] / "src"
LOWER = SOURCES / "compiler/lower"

# Each folder may include itself and these.
SHARED = ["ir", "analysis", "passes", "checks"]
ALLOWED = {folder: SHARED[:index] for index, folder in enumerate(SHARED)}
ALLOWED |= {"targets/cpu": SHARED, "targets/gpu": SHARED}
ALLOWED |= {f"targets/{family}": [*SHARED, "targets/gpu"] for family in ("ptx", "amdgcn", "spirv")}


def test_includes_follow_the_order_of_the_folders():
    sources = list(LOWER.glob("*/**/*.[ch]pp"))
    assert {str(source.parent.relative_to(LOWER)) for source in sources} == set(ALLOWED)
    for source in sources:
        folder = str(source.parent.relative_to(LOWER))
        included = set(re.findall(r'#include "compiler/lower/(.*?)/?\w+\.hpp"', source.read_text()))
        assert included <= {folder, *ALLOWED[folder]}, source


def test_shared_passes_ask_the_target_interface():
    sources = [source for folder in SHARED for source in (LOWER / folder).iterdir()]
    assert sources
    for source in sources:
        assert not re.search(r"TargetFamily|target\.(family|processor)|\bis(NVPTX|AMDG|SPIR)", source.read_text()), (
            source
        )


def test_only_the_table_spells_the_symbol_of_a_builtin():
    names = re.findall(r"^CANDOR_BUILTIN\((\w+),", (SOURCES / "format/builtins.def").read_text(), re.MULTILINE)
    assert "barrier" in names
    symbol = re.compile(rf'"__candor_({"|".join(names)})"')
    assert [source for source in SOURCES.rglob("*.[ch]pp") if symbol.search(source.read_text())] == []
