"""sycl::stream"""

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
