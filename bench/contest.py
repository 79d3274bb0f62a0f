"""Two programs in turns, and the ratio of their times."""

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


def compare(title: str, peer_name: str, candor: Contender, peer: Contender, rounds: int) -> None:
    """Each round gives one ratio from two runs next to each other, which share the machine's mood."""
    pairs = [(candor(), peer()) for _ in range(rounds)]
    print(f"\n{title}\n  {'':16}{'Candor':>10}{peer_name:>12}   {peer_name}'s time over Candor's (lowest to highest)")
    for name in pairs[0][1]:
        ratios = [theirs[name] / ours[name] for ours, theirs in pairs]
        our_time, their_time = (readable(statistics.median(pair[side][name] for pair in pairs)) for side in (0, 1))
        spread = f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})"
        print(f"  {name:16}{our_time:>10}{their_time:>12}   {spread}", flush=True)
