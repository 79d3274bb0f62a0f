"""Draws docs/suite.svg from the suite's table in docs/performance.md."""

import itertools
from pathlib import Path

DOCS = Path(__file__).resolve().parents[1] / "docs"
SERIES = {"2 cores, against DPC++": (2, "#2166ac"), "H100, against nvcc": (6, "#4d9221")}  # the column, and a colour
LEFT, UNIT, ROW, TOP = 120, 75, 30, 50


def rows() -> list[list[str]]:
    lines = (DOCS / "performance.md").read_text().partition("## Candor's own suite")[2].splitlines()
    table = itertools.takewhile(bool, itertools.dropwhile(lambda line: not line.startswith("|"), lines))
    return [[cell.strip(" *") for cell in line.strip("|").split("|")] for line in table][2:]


def text(x: float, y: float, words: str, anchor: str = "start", colour: str = "#222") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}" fill="{colour}">{words}</text>'


def main() -> None:
    kernels = rows()
    height = TOP + ROW * len(kernels) + 20
    parts = [
        '<rect width="100%" height="100%" fill="white"/>',
        text(LEFT, 18, "The competitor's time divided by Candor's"),
    ]
    parts += [text(LEFT - 8, TOP + ROW * row + 16, cells[0], "end") for row, cells in enumerate(kernels)]
    for number, (name, (column, colour)) in enumerate(SERIES.items()):
        parts.append(text(LEFT + 170 * number, 38, name, colour=colour))
        for row, cells in enumerate(kernels):
            width, y = float(cells[column].split()[0]) * UNIT, TOP + ROW * row + 12 * number
            parts.append(f'<rect x="{LEFT}" y="{y}" width="{width:.0f}" height="11" fill="{colour}"/>')
    parts.append(f'<path d="M{LEFT + UNIT} {TOP - 4}V{height - 20}" stroke="#222" stroke-dasharray="3"/>')
    parts += [text(LEFT + UNIT * ratio, height - 6, str(ratio), "middle") for ratio in range(7)]
    head = f'<svg xmlns="http://www.w3.org/2000/svg" width="640" height="{height}" font-family="sans-serif"'
    (DOCS / "suite.svg").write_text("\n".join([f'{head} font-size="12">', *parts, "</svg>\n"]))


if __name__ == "__main__":
    main()
