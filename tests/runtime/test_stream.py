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


def test_printf_warns_of_lost_text_and_of_a_wrong_format(shop):
    body = r"""q.parallel_for(1 << 20, [](size_t) { ex::printf("x"); }).wait();
      q.single_task([] { ex::printf("%d %d", 1); ex::printf("y"); });"""
    result = shop.attempt(shop.program(body, before=PRINTF))
    assert result.stdout.lstrip("x") == "y"
    assert "some text is lost" in result.stderr
    assert "do not fit its format" in result.stderr
