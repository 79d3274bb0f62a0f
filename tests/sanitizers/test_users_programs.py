"""A user's program is built with a sanitizer, and Candor is as it is shipped."""

import pytest

CPU = {"ONEAPI_DEVICE_SELECTOR": "cpu:*"}

BODY = """constexpr size_t n = 1 << 20;
std::vector<int> first(n), second(n);
int* p = sycl::malloc_shared<int>(n, q);
for (int round = 0; round < 20; ++round) {
  std::fill(first.begin(), first.end(), round);
  auto copied = q.copy(first.data(), p, n);
  auto raised = q.parallel_for(n, copied, [=](size_t i) { ++p[i]; });
  auto back = q.copy(p, second.data(), n, raised);
  auto task = q.submit([&](sycl::handler& h) { h.depends_on(back); h.host_task([&] { second[5] += first[5]; }); });
  if (std::getenv("RACE")) first[5] = 0;
  task.wait();
  p[7] = second[5];
}
std::printf("%d", p[7]);
sycl::free(p, q);
if (std::getenv("FREED")) std::printf("%d", p[7]);"""


@pytest.mark.parametrize(
    ("sanitizer", "mistake", "words"),
    [("address,undefined", "FREED", "heap-use-after-free"), ("thread", "RACE", "data race")],
)
def test_it_is_silent_on_a_right_program_and_finds_a_mistake(shop, sanitizer, mistake, words):
    program = shop.program(BODY, f"-fsanitize={sanitizer}", "-g", "-O1")
    for _ in "cold", "warm":
        assert shop.run(program, **CPU) == "39"
    assert words in shop.attempt(program, **CPU, **{mistake: 1}).stderr


@pytest.mark.parametrize("kind", ["address", "thread"])
def test_random_graphs(shop, kind):
    program = shop.build / kind / f"graph_tests_{kind}"
    settings = CPU | {"LD_LIBRARY_PATH": shop.build / "lib", "TWO_DEVICES": 1, "PROPERTY_CASES": 30}
    assert f"{shop.build}/lib/libcandor.so" in shop.run("ldd", program, **settings)
    assert "SUCCESS" in shop.run(program, **settings)
