"""The kernel cache and candor-lower."""

import json
import shutil

import pytest

BODY = 'int* p = sycl::malloc_shared<int>(1, q); q.single_task([=] { *p = VALUE; }).wait(); std::printf("%d", *p);'


@pytest.fixture
def program(shop):
    return shop.program(BODY, "-DVALUE=1")


def test_a_second_run_reads_the_cache_and_loads_no_llvm(shop):
    program = shop.program(
        BODY + 'std::fflush(stdout); std::system("cat /proc/$PPID/maps /proc/$PPID/task/*/children");', "-DVALUE=1"
    )
    cold = shop.run(program)
    (entry,) = shop.entries()
    written = entry.stat()
    warm = shop.run(program)
    assert "libcandor" in cold
    assert "libLLVM" not in cold
    assert len(warm.splitlines()[-1].split()) == len(cold.splitlines()[-1].split()) - 1  # one child fewer
    assert entry.stat().st_ino == written.st_ino
    assert shop.cache.stat().st_mode & 0o777 == 0o700


def test_changed_code_is_not_taken_from_the_cache(shop, program):
    assert shop.run(program) == "1"
    assert shop.run(shop.program(BODY, "-DVALUE=2")) == "2"


def test_a_changed_external_function_is_not_taken_from_the_cache(shop):
    shop.program(BODY, "-c", "-DVALUE=value()", before="SYCL_EXTERNAL int value();")
    for value in "12":
        shop.compile("main", shop.write("value.cpp", f"SYCL_EXTERNAL int value() {{ return {value}; }}"), "-o", "both")
        assert shop.run("./both") == value


def test_a_damaged_entry_is_replaced(shop, program):
    shop.run(program)
    (entry,) = shop.entries()
    good = entry.read_bytes()
    for damaged in b"", good[:100], good[:-1], good[:200] + bytes([good[200] ^ 1]) + good[201:]:
        entry.write_bytes(damaged)
        assert shop.run(program) == "1"
        assert entry.read_bytes() == good


def test_racing_processes_leave_one_whole_entry(shop, program):
    racers = [shop.start(program) for _ in range(16)]
    assert [racer.communicate() for racer in racers] == [("1", "")] * 16
    assert len(shop.entries()) == 1


def test_a_cache_that_cannot_be_written_costs_one_warning(shop, program):
    result = shop.attempt(program, CANDOR_CACHE_DIR=program / "under a file")
    assert result.stdout == "1"
    assert result.stderr.count("cannot write to the kernel cache") == 1


@pytest.mark.parametrize(
    ("script", "code", "words"),
    [
        (None, "toolchain-missing", "No such file"),
        ("echo 'no libLLVM here' >&2; exit 127", "toolchain-missing", "no libLLVM here"),
        ("echo 'LLVM ERROR: oops' >&2; kill -SEGV $$", "build-failed", "LLVM ERROR: oops"),
    ],
)
def test_a_broken_candor_lower_is_an_exception_with_its_log(shop, program, script, code, words):
    libraries = shop.folder / "lib"
    shutil.copytree(shop.build / "lib", libraries, symlinks=True)
    lowering = libraries / "candor/candor-lower"
    lowering.unlink()
    if script:
        lowering.write_text(f"#!/bin/sh\n{script}\n")
        lowering.chmod(0o755)
    output = shop.run(program, LD_LIBRARY_PATH=libraries)
    failure = json.loads(output.splitlines()[0])
    assert (failure["code"], failure["errc"], failure["kernel"]) == (code, "build", "main")
    assert words in output
