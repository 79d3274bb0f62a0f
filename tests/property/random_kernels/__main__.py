"""Compares random kernels with the host, on the default device. Run it as `python -m random_kernels`."""

import argparse
import os
import sys
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .kernel import Kernel
from .reducer import Reducer
from .runner import RIGHT, SKIPPED, Runner, program

MODES = {"on": {"CANDOR_SPECIALIZE": "1"}, "off": {"CANDOR_SPECIALIZE": "0"}}


def parse_arguments():
    parser = argparse.ArgumentParser(prog="random_kernels", description=__doc__)
    build = os.environ.get("CANDOR_BUILD", Path(__file__).parents[3] / "build")
    parser.add_argument("--build", default=build, help="a build folder or an installation (default: $CANDOR_BUILD)")
    parser.add_argument("--seed", type=int, default=1, help="the seed of the first kernel")
    parser.add_argument("--count", type=int, default=24, help="the number of kernels")
    parser.add_argument("--batch", type=int, default=24, help="the number of kernels in one program")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="the number of programs at a time")
    parser.add_argument("--specialize", choices=[*MODES], help="run in this mode only (default: both)")
    parser.add_argument("--print", action="store_true", help="print the program instead of running it")
    parser.add_argument("--reduce", type=int, metavar="SECONDS", help="shrink the kernel of --seed, and print it")
    return parser.parse_args()


def compare(runner, seeds, batch, jobs):
    def check(first):
        return runner.check({str(seed): Kernel(seed).source(seed) for seed in seeds[first : first + batch]})

    outcomes = {}
    with ThreadPoolExecutor(jobs) as pool:
        for verdicts in pool.map(check, range(0, len(seeds), batch)):
            for (seed, mode), verdict in verdicts.items():
                if outcomes.get(seed, RIGHT) == RIGHT:
                    outcomes[seed] = verdict.split()[0]
                if verdict not in (RIGHT, SKIPPED):
                    plan = Kernel(int(seed)).plan
                    features = ", ".join([plan.kind, *sorted(plan.features)])
                    print(f"seed {seed} ({features}), specialisation {mode}: {verdict}", flush=True)
    counts = Counter(outcomes.values())
    print(f"{len(outcomes)} kernels:", ", ".join(f"{count} {outcome}" for outcome, count in sorted(counts.items())))
    return counts[RIGHT] > 0 and set(counts) <= {RIGHT, SKIPPED}


def reduce(runner, seed, seconds, jobs):
    kernel = Kernel(seed)
    verdicts = runner.check({str(seed): kernel.source(seed)})
    for (_, mode), verdict in verdicts.items():
        if verdict not in (RIGHT, SKIPPED):
            runner.environments = {mode: MODES[mode]}
            edits = Reducer(kernel, verdict.split()[0], runner, jobs).reduce(seconds)
            print(f"// With specialisation {mode}, before the reduction: {verdict}")
            print(program([kernel.source(seed, edits)]))
            return
    sys.exit(f"the kernel of seed {seed} does not fail")


def main():
    options = parse_arguments()
    seeds = range(options.seed, options.seed + options.count)
    runner = Runner(options.build, {mode: MODES[mode] for mode in MODES if options.specialize in (None, mode)})
    if options.print:
        print(program(Kernel(seed).source(seed) for seed in seeds))
    elif options.reduce:
        reduce(runner, options.seed, options.reduce, options.jobs)
    elif not compare(runner, seeds, options.batch, options.jobs):
        sys.exit(1)


main()
