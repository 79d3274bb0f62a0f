"""Shrinks a failing kernel. Many candidates share one program, because compiling the headers costs the most."""

import time
from concurrent.futures import ThreadPoolExecutor

BATCH = 8


class Reducer:
    """A candidate counts as failing if a verdict starts with the word `failure`, such as "wrong" or "threw"."""

    def __init__(self, kernel, failure, runner, jobs):
        self.kernel = kernel
        self.failure = failure
        self.runner = runner
        self.jobs = jobs

    def failing(self, candidates):
        """Returns the positions of the sets of edits with which the kernel still fails."""
        sources = [(str(number), self.kernel.source(number, edits)) for number, edits in enumerate(candidates)]
        batches = [dict(sources[first :: self.jobs]) for first in range(min(self.jobs, len(sources)))]
        with ThreadPoolExecutor(self.jobs) as pool:
            verdicts = [pair for batch in pool.map(self.runner.check, batches) for pair in batch.items()]
        return sorted({int(name) for (name, _), verdict in verdicts if verdict.startswith(self.failure)})

    def reduce(self, seconds):
        """Returns the edits that were found in about that time."""
        deadline = time.monotonic() + seconds
        edits, rejected = {}, set()
        while time.monotonic() < deadline:
            steps = [(node, simpler) for node in self.kernel.code.walk(edits) for simpler in node.simpler]
            steps = [step for step in dict.fromkeys(steps) if step not in rejected]
            steps.sort(key=lambda step: len(step[1].render(edits)) - len(step[0].render(edits)))
            steps = steps[: BATCH * self.jobs]
            if not steps:
                break
            good = [steps[position] for position in self.failing([edits | dict([step]) for step in steps])]
            rejected |= set(steps) - set(good)
            # Steps that work alone often work together, so the longest run of them that does is taken.
            combined = [edits | dict(reversed(good[: count + 1])) for count in range(len(good))]
            if combined:
                edits = combined[max(self.failing(combined[1:]), default=-1) + 1]
        return edits
