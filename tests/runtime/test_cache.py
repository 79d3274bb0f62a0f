"""The kernel cache and candor-lower."""

import json
import os
import pty
import subprocess

import pytest

BODY = 'int* p = sycl::malloc_shared<int>(1, q); q.single_task([=] { *p = VALUE; }).wait(); std::printf("%d", *p);'


@pytest.fixture
def program(shop):
    return shop.program(BODY, "-DVALUE=1")


def test_a_second_run_reads_the_cache_and_loads_no_llvm(shop):
    program = shop.program(BODY + 'std::fflush(stdout); std::system("cat /proc/$PPID/maps");', "-DVALUE=1")
    libraries = shop.with_lowering(f'echo >> starts; exec "{shop.build}/lib/candor/candor-lower"')
    cold = shop.run(program, LD_LIBRARY_PATH=libraries)
    (entry,) = shop.entries()
    written = entry.stat()
    assert shop.run(program, LD_LIBRARY_PATH=libraries).startswith("1")
    assert "libcandor" in cold
    assert "libLLVM" not in cold
    assert (shop.folder / "starts").read_text() == "\n"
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


def test_racing_processes_lower_once_and_leave_one_whole_entry(shop, program):
    libraries = shop.with_lowering(f'echo >> starts; exec "{shop.build}/lib/candor/candor-lower"')
    racers = [shop.start(program, LD_LIBRARY_PATH=libraries) for _ in range(16)]
    assert [racer.communicate() for racer in racers] == [("1", "")] * 16
    assert len(shop.entries()) == 1
    assert (shop.folder / "starts").read_text() == "\n"


def test_a_cache_that_cannot_be_written_costs_one_warning(shop, program):
    result = shop.attempt(program, CANDOR_CACHE_DIR=program / "under a file")
    assert result.stdout == "1"
    assert result.stderr.count("cannot write to the kernel cache") == 1


@pytest.mark.parametrize(("options", "words"), [("size=4k", "No space left"), ("ro", "Read-only file system")])
def test_a_full_or_read_only_disk_costs_one_warning(shop, program, options, words):
    shop.cache.mkdir()
    mounting = shop.mounting("-t", "tmpfs", "-o", f"mode=700,{options}", "none", shop.cache)
    if not mounting:
        pytest.skip("this user may not mount")
    script = 'touch "$1/other" 2>/dev/null && echo >"$1/other"; "$0" && ls "$1"'
    result = shop.attempt(*mounting, "sh", "-c", script, program, shop.cache)
    assert result.stdout.removesuffix("other\n") == "1"
    assert result.stderr.count(words) == 1


def test_a_read_only_cache_still_serves(shop, program):
    shop.run(program)
    mounting = shop.mounting("--bind", "-o", "ro", shop.cache, shop.cache)
    if not mounting:
        pytest.skip("this user may not mount")
    assert "cache/" in shop.attempt(*mounting, program, CANDOR_LOG="debug").stderr


def test_kernels_outside_the_cache_take_no_descriptors(shop):
    launches = "".join(f"q.single_task([=] {{ *p += {i}; }}).wait();" for i in range(1, 31))
    program = shop.program(f'int* p = sycl::malloc_shared<int>(1, q); *p = 0; {launches} std::printf("%d", *p);')
    assert shop.run("prlimit", "--nofile=20", program, CANDOR_CACHE_MIB=0, ONEAPI_DEVICE_SELECTOR="cpu:*") == "465"


@pytest.mark.parametrize(
    ("script", "code", "words"),
    [
        (None, "toolchain-missing", "No such file"),
        ("echo 'no libLLVM here' >&2; exit 127", "toolchain-missing", "no libLLVM here"),
        ("echo 'LLVM ERROR: oops' >&2; kill -SEGV $$", "build-failed", "LLVM ERROR: oops"),
        ("exec sleep 600", "build-failed", "has not compiled the kernel in 3 s"),
    ],
)
def test_a_broken_candor_lower_is_an_exception_with_its_log(shop, program, script, code, words):
    output = shop.run(program, LD_LIBRARY_PATH=shop.with_lowering(script), CANDOR_LOWERING_SECONDS=" 3 ")
    failure = json.loads(output.splitlines()[0])
    assert (failure["code"], failure["errc"], failure["kernel"]) == (code, "build", "main")
    assert words in output


def test_a_slow_lowering_says_so_on_a_terminal(shop, program):
    libraries = shop.with_lowering(f'sleep 3; exec "{shop.build}/lib/candor/candor-lower"')
    terminal, theirs = pty.openpty()
    settings = os.environ | {"LD_LIBRARY_PATH": str(libraries), "CANDOR_CACHE_DIR": str(shop.cache)}
    assert subprocess.check_output(program, stderr=theirs, env=settings) == b"1"
    os.close(theirs)
    shown = os.read(terminal, 1000)
    os.close(terminal)
    assert b"still compiling the kernel main" in shown


def test_a_cache_that_others_can_write_is_not_used(shop, program):
    shop.run(program)
    (entry,) = shop.entries()
    entry.write_text("left as it is")
    shop.cache.chmod(0o777)
    result = shop.attempt(program)
    assert (result.stdout, entry.read_text()) == ("1", "left as it is")
    assert result.stderr.count("is not used, since others can write to it (mode 777)") == 1
    assert "It is not used" in shop.run(shop.build / "bin/candor", "cache")


def test_the_oldest_entries_go_when_the_cache_is_full(shop):
    table = """struct Table { int cells[20000]; }; // over a twentieth of the limit
    constexpr Table table = [] { Table t{}; for (int& cell : t.cells) cell = &cell - t.cells; return t; }();"""
    program = shop.program(BODY, "-DVALUE=table.cells[unsigned(*p) % 20000]", before=table)
    shop.cache.mkdir(mode=0o700)
    old, recent, foreign = (shop.cache / name for name in ("0" * 32 + ".kernel", "1" * 32 + ".kernel", "notes.txt"))
    for path in old, recent, foreign:
        path.write_bytes(bytes(600_000))
    for path in old, foreign:
        os.utime(path, (0, 0))
    shop.run(program, CANDOR_CACHE_MIB=1)
    assert [path.exists() for path in (old, recent, foreign)] == [False, True, True]


def test_candor_cache_shows_and_clears_only_its_own_files(shop, program):
    def cache(*flags):
        return json.loads(shop.run(shop.build / "bin/candor", "cache", "--json", *flags))

    assert cache()["entries"] == 0
    shop.run(program)
    (entry,) = shop.entries()
    shown = {"folder": str(shop.cache), "entries": 1, "bytes": entry.stat().st_size, "limit": 1 << 30, "untrusted": ""}
    (shop.cache / "notes.txt").touch()
    assert cache() == shown
    assert cache("--clear")["entries"] == 0
    assert shop.entries() == [shop.cache / "notes.txt"]


def test_a_limit_of_zero_turns_the_cache_off_and_a_wrong_one_is_named(shop, program):
    assert shop.run(program, CANDOR_CACHE_MIB=0) == "1"
    assert not shop.cache.exists()
    result = shop.attempt(program, CANDOR_CACHE_MIB="2 GB")
    assert result.stderr.count("CANDOR_CACHE_MIB=2 GB is not a whole number") == 1
    assert len(shop.entries()) == 1
