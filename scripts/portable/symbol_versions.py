"""Holds binaries to the symbol versions that every manylinux_2_28 system has."""

import struct
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from elftools.elf.elffile import ELFFile

# The newest version of each family that manylinux_2_28 allows.
NEWEST = {"GLIBC": (2, 28), "GLIBCXX": (3, 4, 24), "CXXABI": (1, 3, 11), "GCC": (7, 0, 0)}

UNVERSIONED = 1
HIDDEN = 0x8000


class Export(NamedTuple):
    name: str
    version: str
    is_default: bool
    kind: str  # the ELF type, such as STT_FUNC
    address: int
    size: int


def _numbers(version: str) -> tuple[int, ...]:
    return tuple(int(part) for part in version.rpartition("_")[2].split(".") if part.isdigit())


def is_allowed(version: str) -> bool:
    family = version.partition("_")[0]
    return version != "GLIBC_PRIVATE" and (family not in NEWEST or _numbers(version) <= NEWEST[family])


def _section(elf: Any, name: str) -> Any:
    return elf.get_section_by_name(name)


def _symbols(elf: Any) -> Iterator[tuple[int, Any, int]]:
    """Yields the position, the entry and the version index of each dynamic symbol."""
    indices = struct.iter_unpack("<H", _section(elf, ".gnu.version").data())
    for position, (symbol, (index,)) in enumerate(zip(_section(elf, ".dynsym").iter_symbols(), indices, strict=True)):
        yield position, symbol, index


def _exports(library: Path) -> list[Export]:
    """Returns the newest allowed version of each symbol. A symbol that has been withdrawn is left out."""
    with library.open("rb") as file:
        elf = ELFFile(file)
        versions = {each["vd_ndx"]: next(names).name for each, names in _section(elf, ".gnu.version_d").iter_versions()}
        found = [
            Export(
                each.name,
                versions[index & ~HIDDEN],
                not index & HIDDEN,
                each["st_info"]["type"],
                each["st_value"],
                each["st_size"],
            )
            for _, each, index in _symbols(elf)
            if each["st_shndx"] not in ("SHN_UNDEF", "SHN_ABS") and index & ~HIDDEN > UNVERSIONED
        ]
    current = {each.name for each in found if each.is_default}
    allowed = sorted((each for each in found if is_allowed(each.version)), key=lambda each: _numbers(each.version))
    return list({each.name: each for each in allowed if each.name in current}.values())


def stub_sources(library: Path) -> tuple[str, str]:
    """Returns the assembly and the version script of a library that has the allowed symbols of `library`, and no code.

    Variables keep their sizes and their aliases, since a program that uses one gets a copy of it.
    """
    lines, by_version, place = [], dict[str, list[str]](), None
    for each in sorted(_exports(library), key=lambda each: (each.kind, each.address)):
        section, kind = {"STT_OBJECT": (".bss", "object"), "STT_TLS": (".tbss", "tls_object")}.get(
            each.kind, (".text", "function")
        )
        if place != (section, each.address):
            lines += [f".section {section}", ".byte 0", *([] if kind == "function" else [".balign 32"])]
        place = section, each.address
        lines += [f".globl {each.name}", f".type {each.name}, @{kind}", f"{each.name}:"]
        lines += [f".size {each.name}, {each.size}"]
        by_version.setdefault(each.version, []).append(f"{each.name};")
    script = "".join(f"{version} {{ global: {' '.join(names)} }};\n" for version, names in by_version.items())
    return "\n".join(lines) + "\n", script


def drop_new_versions(binary: Path) -> set[str]:
    """Lets any library provide the symbols that `binary` needs in too new a version, and returns their names."""
    with binary.open("r+b") as file:
        elf = ELFFile(file)
        needs, too_new, edits = _section(elf, ".gnu.version_r"), set(), []
        offset = needs["sh_offset"]
        for library, versions in needs.iter_versions():
            entries, at = [], offset + library["vn_aux"]
            for each in versions:
                entries.append((at, each))
                at += each["vna_next"]
            offset += library["vn_next"]
            # An entry cannot be taken out in place, so it repeats an allowed one.
            for at, each in entries:
                if not is_allowed(each.name):
                    old = next(other for _, other in entries if is_allowed(other.name))
                    edits += [(at, struct.pack("<I", old["vna_hash"])), (at + 8, struct.pack("<I", old["vna_name"]))]
                    edits.append((_section(elf, ".dynstr")["sh_offset"] + each["vna_name"], bytes(len(each.name))))
                    too_new.add(each["vna_other"])
        affected = {symbol.name: position for position, symbol, index in _symbols(elf) if index in too_new}
        table = _section(elf, ".gnu.version")["sh_offset"]
        edits += [(table + 2 * position, struct.pack("<H", UNVERSIONED)) for position in affected.values()]
        for at, content in edits:
            file.seek(at)
            file.write(content)
    return set(affected)


def weaken_imports(binary: Path, prefix: str) -> None:
    """Lets `binary` load although no library provides its functions whose names have this prefix."""
    weak_function = bytes([0x22])
    with binary.open("r+b") as file:
        elf = ELFFile(file)
        table = _section(elf, ".dynsym")
        imports = [at for at, each, _ in _symbols(elf) if each.name.startswith(prefix) and not each["st_value"]]
        for position in imports:
            file.seek(table["sh_offset"] + position * table["sh_entsize"] + 4)
            file.write(weak_function)
