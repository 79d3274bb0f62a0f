"""Each parser is fuzzed from valid samples. FUZZ_SECONDS makes that long, and other in each run."""

import os
from pathlib import Path

import pytest

TESTS = Path(__file__).parents[1]


def samples(shop, parser):
    if parser == "selector":
        return [b"cuda:0,2;!opencl:cpu", b"*:gpu;native_cpu:*;hip:rank", b"level_zero:0.*.1"]
    if parser == "log":
        return [b"level:info;flush:error;output:file,a b", b"output:stderr;fileline:1"]
    if parser == "snapshot":
        return [(TESTS / "doctor/snapshot-1.json").read_bytes()]
    program = shop.program("int* p = nullptr; q.single_task([=] { *p = 1; });", "-O2", "-s")
    return [image for image, _ in shop.images_in(program)] + [program.read_bytes(), b"CANDORPC\2\0\0\0\1" + bytes(99)]


@pytest.mark.parametrize(
    ("parser", "runs"), [("selector", 20_000), ("log", 30_000), ("image", 30_000), ("snapshot", 10_000)]
)
def test_fuzzing_finds_nothing(shop, parser, runs):
    corpus = shop.folder / "corpus"
    corpus.mkdir()
    for number, sample in enumerate(samples(shop, parser)):
        (corpus / str(number)).write_bytes(sample)
    seconds = os.environ.get("FUZZ_SECONDS")
    extent = [f"-max_total_time={seconds}"] if seconds else ["-seed=1", f"-runs={runs}"]
    fuzzer = shop.build / "address/fuzz_parsers"
    _, log = (
        process := shop.start(fuzzer, corpus, "-close_fd_mask=3", "-timeout=10", *extent, PARSER=parser)
    ).communicate()
    assert process.returncode == 0, log[-5000:]
    assert len(list(corpus.iterdir())) > 20  # it has found its way into the parser
