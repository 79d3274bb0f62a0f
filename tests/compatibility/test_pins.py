"""What built programs and adapters rely on. The lists in pins/ only grow: UPDATE_SNAPSHOTS=1 adds what is new."""

import os
import re
from pathlib import Path

import pytest

PINS = Path(__file__).parent / "pins"
SOURCES = Path(__file__).parents[2] / "src"


def check_pinned(name, lines):
    path = PINS / f"{name}.txt"
    pinned = set(path.read_text().splitlines())
    assert sorted(pinned - set(lines)) == [], "these are gone or have changed"
    if os.environ.get("UPDATE_SNAPSHOTS"):
        path.write_text("".join(f"{line}\n" for line in lines))
    else:
        assert sorted(set(lines) - pinned) == [], "these are new"


def exports_of(shop, library):
    listing = shop.run("nm", "--dynamic", "--defined-only", "--extern-only", "--format=posix", library)
    return sorted(name for name, kind, *_ in map(str.split, listing.splitlines()) if kind != "A")


def layouts(shop, records, *headers):
    """A line for each member of the records whose names match, and one for each one's size."""
    source = shop.write("all.cpp", "".join(f"#include <{header}>\n" for header in headers), prelude="")
    dump = shop.compile(
        "-std=c++20", f"-I{SOURCES}", "-fsyntax-only", "-Xclang", "-fdump-record-layouts-complete", source
    )
    lines = []
    for name, body in re.findall(rf"^ +0 \| (?:struct|class) ({records})\n(.*?)^$", dump, re.MULTILINE | re.DOTALL):
        lines += [f"{name} at {at}: {member}" for at, member in re.findall(r"^ +(\S+) \|   (\S.*)", body, re.MULTILINE)]
        lines.append(f"{name} has {re.search('sizeof=([0-9]+)', body)[1]} bytes")
    return list(dict.fromkeys(lines))


@pytest.mark.parametrize("library", ["libcandor", "libcandor_c"])
def test_exported_symbols(shop, library):
    symbols = exports_of(shop, shop.build / f"lib/{library}.so.0")
    assert [symbol for symbol in symbols if "@CANDOR_" not in symbol] == []
    check_pinned(library, symbols)


def test_an_adapter_exports_only_its_table(shop):
    exports = [exports_of(shop, path) for path in shop.build.glob("lib/candor/adapter-*.so")]
    assert exports == [["candor_adapter_table@@CANDOR_ADAPTER_1"]] * 6


def test_the_adapter_table(shop):
    names = dict.fromkeys(re.findall(r"\bCANDOR_[A-Z0-9_]+", (SOURCES / "adapter/table.h").read_text()))
    prints = "".join(f'printf("{name} is %d\\n", {name});' for name in names)
    shop.write("values.c", f"int main(void) {{ {prints} }}", prelude='#include "adapter/table.h"\n#include <stdio.h>\n')
    shop.run("cc", "-std=c99", "-pedantic", f"-I{SOURCES}", "values.c", "-o", "values")
    members = [
        line for line in layouts(shop, r"candor_\w+", "adapter/table.h") if not line.startswith("candor_adapter has")
    ]
    check_pinned("adapter-table", shop.run("./values").splitlines() + members)


def test_the_image_and_the_launch_of_precompiled_code(shop):
    records = r"candor::(?:Hash|abi::\w+|image::(?:Extent|Header|\w+Record))"
    check_pinned("formats", layouts(shop, records, "compiler/format/image.hpp", "compiler/format/launch_abi.hpp"))


def test_the_public_classes(shop):
    check_pinned("classes", layouts(shop, r"(?:candor|sycl)::[\w:]+", "sycl/sycl.hpp"))
