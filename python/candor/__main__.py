"""Lists the platforms, or tells a build where Candor's headers and libraries are."""

import argparse
import warnings

from . import get_include, lsplatform
from ._programs import PREFIX

_LISTS = {"full-list": 2, "long-list": 1, "summary": 0}
_ANSWERS = {
    "includes": ("the compiler's flag for the headers", f"-I {get_include()}"),
    "include-dir": ("the folder of the headers", get_include()),
    "cmakedir": ("the folder for find_package(Candor)", PREFIX / "lib/cmake/Candor"),
    "library": ("the linker's flags for the C interface", f"-L {PREFIX / 'lib'} -lcandor_c"),
    "library-dir": ("the folder of the libraries", PREFIX / "lib"),
}


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m candor", description=__doc__)
    for name, level in _LISTS.items():
        parser.add_argument(f"-{name[0]}", f"--{name}", dest=name, action="store_true", help=f"lsplatform({level})")
    for name, (meaning, _) in _ANSWERS.items():
        parser.add_argument(f"--{name}", dest=name, action="store_true", help=meaning)
    chosen = [name for name, is_set in vars(parser.parse_args()).items() if is_set]
    if not chosen:
        parser.print_help()
    elif chosen[0] in _LISTS:
        if ignored := [f"--{name}" for name in chosen[1:]]:
            warnings.warn(f"{', '.join(ignored)} {'is' if len(ignored) == 1 else 'are'} being ignored.", stacklevel=1)
        lsplatform(_LISTS[chosen[0]])
    else:
        for name in chosen:
            print(_ANSWERS[name][1])


if __name__ == "__main__":
    main()
