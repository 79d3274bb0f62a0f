"""The settings of checked mode that change how a whole program behaves."""

import pytest

MISTAKES = """int* p = sycl::malloc_shared<int>(100, q);
for (int round = 0; round < 3; ++round) {
  q.parallel_for<class both>(128, [=](sycl::id<1> i) {
    p[i] = 1;
    if (i < 100) p[i] += p[i - 200];
  }).wait();
  q.single_task<class divide>([=] { p[0] = 7 / (p[1] - 1); p[3] = 5; }).wait();
}
std::printf("%d %d\\n", p[99], p[3]);
sycl::free(p, q);"""


@pytest.mark.parametrize("on", ["cpu", pytest.param("intel", marks=pytest.mark.extended)])
@pytest.mark.parametrize("setting", ["continue", " Memory, continue\r"])
def test_one_run_prints_each_mistake_once(shop, driver, setting, on):
    result = shop.attempt(shop.program(MISTAKES), **driver(on), CANDOR_CHECK=setting)
    assert (result.returncode, result.stdout) == (1, "1 5\n")
    assert [line.split(": ", 3)[3] for line in result.stderr.splitlines() if line.startswith("candor:")] == [
        "read before the start of `p`: index -200, size 100 [out-of-bounds]",
        "write past the end of `p`: index 100, size 100 [out-of-bounds]",
        "an integer is divided by zero [bad-division]",
    ]


def test_a_program_can_turn_checks_on_and_off(shop, driver):
    body = """int* p = sycl::malloc_device<int>(101, q);
    q.fill(p, 100, 101).wait();
    for (const bool on : {false, true, false}) try {
      candor::set_checking(on);
      q.single_task([=] { p[p[0] + 1] = 0; }).wait();
      std::puts("silent");
    } catch (const sycl::exception& e) { std::puts(e.diagnostic().code.c_str()); }"""
    program = shop.program(body, before="#include <candor/checks.hpp>")
    assert shop.run(program, **driver("cpu")).split() == ["silent", "out-of-bounds", "silent"]
