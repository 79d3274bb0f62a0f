"""Checks that the includes of src/ follow the layers that docs/architecture.md and docs/compiler-internals.md draw."""

import graphlib
import re
from collections import Counter
from pathlib import Path

import pytest

SOURCES = Path(__file__).resolve().parents[2] / "src"
INCLUDE = re.compile(r'^\s*#\s*include\s+"([^"]+)"', re.MULTILINE)
SUFFIXES = {".cpp", ".hpp", ".h", ".def"}
MOST_FILES_IN_A_FOLDER = 22

# A file may include files of its own folder, and of the folders in earlier rows. Folders in one row are independent.
LAYERS = {
    "": [
        ["support"],
        ["diagnostic"],
        ["format"],
        ["toolchain", "adapter"],
        ["compiler"],
        ["doctor"],
        ["runtime", "c_api", "cli"],
    ],
    "runtime": [
        ["base"],
        ["devices"],
        ["memory", "cache"],
        ["kernels"],
        ["operations"],
        ["streams"],
        ["scheduling"],
        ["tools"],
        ["api"],
    ],
    "compiler": [["driver", "plugin", "lower", "device_library"]],
    "compiler/lower": [["ir"], ["analysis"], ["passes"], ["checks"], ["targets"]],
    "compiler/lower/targets": [["gpu"], ["cpu", "ptx", "amdgcn", "spirv"]],
}


def includes_in(root):
    """Returns the pairs of a file and a file that it includes, both relative to `root`."""
    pairs = []
    for file in sorted(root.rglob("*")):
        if file.suffix not in SUFFIXES:
            continue
        for name in INCLUDE.findall(file.read_text()):
            for folder in (file.parent, root):
                if (folder / name).exists():
                    pairs.append((file.relative_to(root), (folder / name).resolve().relative_to(root)))
                    break
    return pairs


def folder_below(parent, file):
    """Returns the name of the folder of `parent` that holds the file, or None."""
    if not file.is_relative_to(parent):
        return None
    parts = file.relative_to(parent).parts
    return parts[0] if len(parts) > 1 else None


def wrong_includes(includes, parent, rows):
    row_of = {folder: index for index, row in enumerate(rows) for folder in row}
    wrong = []
    for file, included in includes:
        user, used = folder_below(parent, file), folder_below(parent, included)
        if user and used and user != used and row_of[used] >= row_of[user]:
            wrong.append(f"{file} includes {included}")
    return wrong


def cycle_of_modules(includes):
    """Returns a cycle, or None. A module is a header together with the source file of the same name."""
    order = graphlib.TopologicalSorter()
    for file, included in includes:
        if file.with_suffix("") != included.with_suffix(""):
            order.add(str(file.with_suffix("")), str(included.with_suffix("")))
    try:
        order.prepare()
    except graphlib.CycleError as error:
        return error.args[1]
    return None


@pytest.fixture(scope="module")
def includes():
    return includes_in(SOURCES)


@pytest.mark.parametrize("parent", LAYERS)
def test_each_folder_has_a_layer(parent):
    folders = {entry.name for entry in (SOURCES / parent).iterdir() if entry.is_dir()}
    assert folders == {folder for row in LAYERS[parent] for folder in row}


@pytest.mark.parametrize("parent", LAYERS)
def test_includes_point_to_earlier_layers(includes, parent):
    assert wrong_includes(includes, parent, LAYERS[parent]) == []


def test_the_runtime_has_no_cycle_of_modules(includes):
    inside = [(file, included) for file, included in includes if file.is_relative_to("runtime")]
    assert inside
    assert cycle_of_modules(inside) is None


def test_the_folders_of_the_runtime_are_small():
    counts = Counter(file.parent for file in (SOURCES / "runtime").rglob("*") if file.suffix in SUFFIXES)
    assert {folder: count for folder, count in counts.items() if count > MOST_FILES_IN_A_FOLDER} == {}


def test_a_wrong_include_and_its_cycle_are_found(tmp_path):
    for name, text in {
        "low/a.hpp": "",
        "low/a.cpp": '#include "low/a.hpp"\n#include "../high/b.hpp"\n',
        "high/b.hpp": '#include "low/a.hpp"\n',
    }.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    found = includes_in(tmp_path.resolve())
    assert wrong_includes(found, "", [["low"], ["high"]]) == ["low/a.cpp includes high/b.hpp"]
    assert set(cycle_of_modules(found)) == {"low/a", "high/b"}
