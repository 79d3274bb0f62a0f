"""Text from kernels: sycl::stream and printf."""

import pytest

KERNEL = """q.submit([&](sycl::handler& h) { sycl::stream out(SIZE, 64, h);
  h.parallel_for(COUNT, [=](sycl::id<1> i) { out << TEXT; }); }).wait(); std::puts("end");"""


def program(shop, size, count, text):
    return shop.program(KERNEL.replace("SIZE", str(size)).replace("COUNT", str(count)).replace("TEXT", text))


@pytest.mark.parametrize(("drivers", "check"), [("cpu", 0), ("cpu", 1), ("intel", 0), ("cuda", 0)])
def test_work_items_print_in_order_before_the_wait_ends(shop, driver, drivers, check):
    text = """ "work-item number " << i << ' ' << sycl::hex << short(-2) << sycl::dec << sycl::setw(6)
        << sycl::setprecision(3) << 3.14159f << sycl::int2(1, 2) << true << sycl::endl"""
    printed = shop.run(program(shop, 4096, 40, text), **driver(drivers), CANDOR_CHECK=check)
    assert printed == "".join(f"work-item number {{{i}}} fffe  3.14{{1, 2}}true\n" for i in range(40)) + "end\n"


def test_lost_text_gets_a_warning(shop):
    result = shop.attempt(program(shop, 8, 1000, "'x'"))
    assert result.stdout.startswith("x" * 8)
    assert "the sycl::stream made at main.cpp:6 is too small" in result.stderr


PRINTF = "namespace ex = sycl::ext::oneapi::experimental;"


@pytest.mark.parametrize(("drivers", "check"), [("cpu", 0), ("cpu", 1), ("intel", 0), ("cuda", 0), ("cuda", 1)])
def test_printf_prints_before_the_wait_ends(shop, driver, drivers, check):
    body = r"""q.parallel_for(40, [](size_t i) {
      ex::printf("%zu is %s: 100%% %*d %c %.2f %g %x\n", i, i % 2 ? "odd" : "an even number here", 4, -5, 'c', 0.5f * i,
                 sycl::half(2), -2); }).wait(); ex::printf("end %.1f", sycl::half(1));"""
    *lines, last = shop.run(shop.program(body, before=PRINTF), **driver(drivers), CANDOR_CHECK=check).split("\n")
    kinds = ("an even number here", "odd")
    assert sorted(lines) == sorted(f"{i} is {kinds[i % 2]}: 100%   -5 c {i / 2:.2f} 2 fffffffe" for i in range(40))
    assert last == "end 1.0"


def test_printf_warns_of_a_wrong_format(shop):
    result = shop.attempt(
        shop.program('q.single_task([] { ex::printf("%d %d", 1); ex::printf("y"); });', before=PRINTF)
    )
    assert result.stdout == "y"
    assert "do not fit its format" in result.stderr


@pytest.mark.parametrize("drivers", ["cpu", "intel", "cuda"])
@pytest.mark.parametrize(
    ("case", "text"),
    [
        ("through_another_queue", "printf 0\nhost\nstream 1\nhost\n"),
        ("each_before_its_wait", "printf 0\nprintf 1\nhost\nstream 2\nhost\nprintf 3\nhost\n"),
        ("much", "x" * 600_000),
        ("profiled_stream", "done"),
    ],
    ids=lambda value: value[:24],
)
def test_all_text_appears_in_time(session_shop, case_program, driver, drivers, case, text):
    is_right = session_shop.run(case_program("printing"), case, **driver(drivers)) == text
    assert is_right  # pytest would take minutes to compare long texts


def test_text_appears_without_a_wait(shop, case_program):
    shop.run("sh", "-c", '"$0" without_a_wait >text', case_program("printing"))
    assert (shop.folder / "text").read_text() == "printf 1\nstream 2\n"


def test_text_that_finds_no_room_is_an_error(shop, driver):
    """Under this limit, the log gets 16 MiB."""
    body = """q.single_task([] {}).wait();
      size_t pages = 0; std::ifstream("/proc/self/statm") >> pages;
      const rlimit limit{pages * 4096 + (60 << 20), pages * 4096 + (60 << 20)}; setrlimit(RLIMIT_AS, &limit);
      q.single_task([] { for (int i = 0; i < 1 << 20; ++i) ex::printf(""); }).wait();"""
    program = shop.program(body, before=f"#include <fstream>\n#include <sys/resource.h>\n{PRINTF}")
    output = shop.run(program, **driver("cpu"), MALLOC_ARENA_MAX=1)
    assert "have given printf more than 16777216 bytes (16 MiB), so some of the text is lost [out-of-memory]" in output
