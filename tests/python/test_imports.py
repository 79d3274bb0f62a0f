"""The package's modules import one another without a cycle, counting imports inside functions and for types."""

import ast
import graphlib
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parents[2] / "python/candor"


def import_graph(package):
    """For each module of the package, the modules of the package that it imports."""
    files = {
        ".".join(path.relative_to(package.parent).with_suffix("").parts).removesuffix(".__init__"): path
        for path in [*package.rglob("*.py"), *package.rglob("*.pyi")]
    }
    graph = {module: set() for module in files}
    for module, path in files.items():
        if path.suffix == ".pyi":
            continue  # A stub stands for a native module, which imports nothing.
        folders = path.relative_to(package.parent).parts[:-1]
        for node in ast.walk(ast.parse(path.read_text())):
            if isinstance(node, ast.Import):
                graph[module] |= {alias.name for alias in node.names} & files.keys()
            elif isinstance(node, ast.ImportFrom):
                base = folders[: len(folders) + 1 - node.level] if node.level else ()
                source = ".".join([*base, *filter(None, [node.module])])
                members = {f"{source}.{alias.name}" for alias in node.names}
                graph[module] |= {member if member in files else source for member in members} & files.keys()
    return graph


def test_the_package_has_no_import_cycle():
    graph = import_graph(PACKAGE)
    assert {"candor._core", "candor._errors"} <= graph["candor.memory._usm"]
    graphlib.TopologicalSorter(graph).prepare()


@pytest.mark.parametrize("statement", ["from . import a", "from .a import name", "import package.a"])
def test_a_cycle_through_a_function_is_found(tmp_path, statement):
    package = tmp_path / "package"
    package.mkdir()
    (package / "a.py").write_text("from .b import function\n")
    (package / "b.py").write_text(f"def function():\n    {statement}\n")
    with pytest.raises(graphlib.CycleError):
        graphlib.TopologicalSorter(import_graph(package)).prepare()
