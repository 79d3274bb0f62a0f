"""Runs the examples of each page in order, with an installation on the PATH and examples/saxpy.cpp as `app.cpp`.

The language of a code block decides what happens to it:
- An `sh` block is run.
- A `text` block lists lines that the previous `sh` block must print. `...` matches any text.
- A block with a file name after its language is saved under that name.
- Any other block with a language is a fragment, which fragments.py completes and runs.
- A block without a language is only an illustration.
"""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from fragments import FRAGMENTS

CHECKOUT = Path(__file__).parents[2]
PAGES = [CHECKOUT / "README.md", *sorted(CHECKOUT.glob("docs/*.md"))]
BUILDS_CANDOR = re.compile(r"^(make|pip|scripts/setup) .*", re.MULTILINE)  # .ci/run and tests/package do these
NEED_LARGE_PACKAGES = {"clusters", "debugging", "interop"}  # MPI, gdb and perf, and Intel's OpenCL runtime


def blocks_of(page):
    found = re.findall(r"^```(\w*) ?(\S*)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)
    return [block for block in found if block[0] and "FetchContent" not in block[2]]  # tests/fetch_content has that


def check_output(output, expected):
    lines = (".*".join(map(re.escape, line.split("..."))) for line in expected.splitlines())
    assert re.search("^" + r"$(?s:.*)^".join(lines) + "$", output, re.MULTILINE), f"{expected}\nis not in\n{output}"


@pytest.fixture(scope="module")
def installed(shared_shop):
    prefix = shared_shop.folder / "candor"
    shared_shop.run("cmake", "--install", shared_shop.build, "--prefix", prefix)
    return {
        "PATH": f"{prefix}/bin:{Path(sys.executable).parent}:{os.environ['PATH']}",
        "CMAKE_PREFIX_PATH": prefix,
        "PKG_CONFIG_PATH": prefix / "lib/pkgconfig",
        "PYTHONPATH": shared_shop.build / "python",
        "CHECKOUT": CHECKOUT,
        "ONEAPI_DEVICE_SELECTOR": "cpu:*",
        "OMPI_ALLOW_RUN_AS_ROOT": 1,
        "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": 1,
        "OMPI_MCA_rmaps_base_oversubscribe": 1,
        "OMPI_MCA_btl": "self,vader",
        "OMPI_MCA_pml": "ob1",
    }


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, id=page.stem, marks=[pytest.mark.extended] if page.stem in NEED_LARGE_PACKAGES else [])
        for page in PAGES
        if blocks_of(page)
    ],
)
def test_the_examples_work(shop, installed, page):
    def run(script):
        result = shop.attempt("bash", "-euc", f"exec 2>&1\n{script}", **installed)
        assert result.returncode == 0, script + result.stdout
        return result.stdout

    shutil.copytree(CHECKOUT / "examples", shop.folder / "examples")
    shutil.copy(CHECKOUT / "examples/saxpy.cpp", shop.folder / "app.cpp")
    for language, name, text in blocks_of(page):
        if language == "sh":
            output = "".join(run(line) for line in BUILDS_CANDOR.sub("", text).splitlines() if line)
        elif language == "text":
            check_output(output, text)
        elif name:
            shop.write(name, text, prelude="")
        else:
            file, around, commands, expected = FRAGMENTS[page.stem]
            shop.write(file, around.replace("EXAMPLE", text), prelude="")
            check_output(run(commands), expected)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    prose = re.sub(r"(?s)```.*?```|`.*?`", "", page.read_text())
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings]


def test_the_readme_takes_its_figures_from_the_performance_page():
    def figures(text):
        return set(re.findall(r"\d+\.\d+", text))

    headlines = figures(PAGES[0].read_text().partition("## Speed")[2].partition("\n## ")[0])
    assert headlines
    assert headlines <= figures((CHECKOUT / "docs/performance.md").read_text())


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"(docs/{page.name})" not in PAGES[0].read_text()] == []
