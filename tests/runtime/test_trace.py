"""CANDOR_TRACE."""

import itertools
import json
import signal

import pytest

BODY = """int* p = sycl::malloc_shared<int>(1000, q); int copy[1000];
auto filled = q.fill(p, 1, 1000);
auto doubled = q.parallel_for<class twice>(1000, filled, [=](size_t i) { p[i] *= 2; });
auto copied = q.copy(p, copy, 1000, doubled);
q.submit([&](sycl::handler& h) { h.depends_on(copied); h.host_task([] {}); }).wait();
sycl::buffer<int> b(copy, 1000);
q.submit([&](sycl::handler& h) { h.single_task<class last>([a = b.get_access(h)] { ++a[0]; }); });
std::printf("%d", sycl::host_accessor(b)[0]);
if (const char* command = std::getenv("THEN")) std::system(command);"""


@pytest.fixture(scope="module")
def program(shared_shop):
    return shared_shop.program(BODY)


def slices(path):
    return [event for event in json.loads(path.read_text()) if event["ph"] == "X"]


@pytest.mark.parametrize("name", ["cpu", "intel", "cuda", "offload"])
def test_the_timeline_has_each_command_with_its_line(shop, driver, program, name):
    path = shop.folder / 'my "trace".json'
    path.write_text("x" * 100_000)
    assert shop.run(program, CANDOR_TRACE=f" {path}\r\n", **driver(name)) == "3"
    events = slices(path)
    named = {event["name"]: event for event in events}
    commands = ("fill", "copy", 7), ("twice", "kernel", 8), ("copy", "copy", 9), ("host_task", "host", 10)
    for command, category, line in commands:
        submit, run = named[f"submit {command}"], named[command]
        assert (run["cat"], run["args"]["source"]) == (category, f"main.cpp:{line}")
        assert (submit["bind_id"], submit["args"]["source"]) == (run["bind_id"], f"main.cpp:{line}")
        assert submit["ts"] <= run["ts"]
    assert named["last"]["ts"] < named["host_accessor"]["ts"] + named["host_accessor"]["dur"] + 1e6  # on one clock
    assert (named["copy"]["args"]["bytes"], named["twice"]["args"]["work_items"]) == (4000, 1000)
    assert ("buffer copy" in named) == (name != "cpu")
    assert 0 < named["lower twice"]["dur"] < named["prepare twice"]["dur"] < named["submit twice"]["dur"]
    assert {"event::wait", "host_accessor", "last"} <= named.keys()
    for one, other in itertools.permutations(events, 2):  # a viewer drops slices that overlap without nesting
        assert one["tid"] != other["tid"] or not (
            one["ts"] < other["ts"] < one["ts"] + one["dur"] - 0.01 < other["ts"] + other["dur"] - 0.02
        )


def test_the_file_is_whole_after_a_kill(shop, program):
    assert shop.attempt(program, CANDOR_TRACE="t.json", THEN="kill -KILL $PPID").returncode == -signal.SIGKILL
    assert "last" in [event["name"] for event in slices(shop.folder / "t.json")]


def test_a_child_gets_a_file_of_its_own(shop, program):
    assert shop.run(program, CANDOR_TRACE="t.json", THEN=f"env -u THEN {program}") == "33"
    assert [len({event["pid"] for event in slices(path)}) for path in shop.folder.glob("t*.json")] == [1, 1]


@pytest.mark.parametrize(("path", "words"), [("no folder/t.json", "No such file"), (".", "Is a directory")])
def test_a_file_that_cannot_be_written_costs_one_warning(shop, program, path, words):
    result = shop.attempt(program, CANDOR_TRACE=path)
    assert (result.stdout, result.stderr.count("\n")) == ("3", 1)
    assert f"cannot write the trace {path}: {words}" in result.stderr
