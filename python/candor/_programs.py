"""Starts `candor`, `candor++` or `sycl-ls` from the package's own folder."""

import os
import sys
from pathlib import Path

PREFIX = Path(__file__).parent


def main() -> None:
    program = str(PREFIX / "bin" / Path(sys.argv[0]).name)
    os.execv(program, [program, *sys.argv[1:]])
