"""Programs in turns, and the ratios of their times."""

import os
import statistics
import subprocess
from collections.abc import Callable, Sequence
from pathlib import Path

SOURCES = Path(__file__).resolve().parent

Command = Sequence[str | Path]
Seconds = dict[str, float]
Contender = Callable[[], Seconds]


def output_of(command: Command, **settings: str | Path) -> str:
    environment = {name: value for name, value in os.environ.items() if name != "ONEAPI_DEVICE_SELECTOR"}
    environment |= {name: str(value) for name, value in settings.items()}
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, env=environment).stdout


def program(*command: str | Path, **settings: str | Path) -> Contender:
    """One that prints lines of "name seconds"."""

    def run() -> Seconds:
        return {name: float(seconds) for name, seconds in map(str.split, output_of(command, **settings).splitlines())}

    return run


def readable(seconds: float) -> str:
    return (
        f"{seconds * 1e3:.3g} ms"
        if seconds >= 1e-3 and seconds < 1
        else f"{seconds * 1e6:.3g} us"
        if seconds < 1
        else f"{seconds:.3g} s"
    )


def spread(ratios: Sequence[float]) -> str:
    return f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"


def compare(title: str, candor: Contender, peers: dict[str, Contender], rounds: int, with_mean: bool = False) -> None:
    """Each round gives one ratio from runs next to each other, which share the machine's mood."""
    if not peers:
        return
    results = [[contender() for contender in (candor, *peers.values())] for _ in range(rounds)]
    for side, peer in enumerate(peers, 1):
        print(f"\n{title}\n  {'':16}{'Candor':>10}{peer:>12}   {peer}'s time over Candor's (lowest to highest)")
        ratios = {name: [each[side][name] / each[0][name] for each in results] for name in results[0][side]}
        for name, values in ratios.items():
            ours, theirs = (readable(statistics.median(each[who][name] for each in results)) for who in (0, side))
            print(f"  {name:16}{ours:>10}{theirs:>12}   {spread(values)}", flush=True)
        if with_mean:
            means = [statistics.geometric_mean(one_round) for one_round in zip(*ratios.values(), strict=True)]
            print(f"  {'geometric mean':38}   {spread(means)}", flush=True)
