"""The standard forbids recursion in kernels. Where the device has a stack, it works all the same if the compiler
lets it pass."""

import json

BODY = """
int* cells = sycl::malloc_shared<int>(40, q);
for (int i = 0; i < 40; ++i) cells[i] = i * 7 % 40;
q.single_task([=] { std::sort(cells, cells + 40); cells[0] = fibonacci(cells[12]); }).wait();
std::printf("%d %d", cells[0], cells[39]);
"""
FIBONACCI = "int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }"


def test_it_runs_on_the_default_device(shop):
    assert shop.run(shop.program(BODY, "-fcandor-defer-errors", before=FIBONACCI)) == "144 39"


def test_spirv_refuses_it_at_the_users_line(shop, driver):
    failure = json.loads(
        shop.run(shop.program(BODY, "-fcandor-defer-errors", before=FIBONACCI), **driver("intel")).splitlines()[0]
    )
    assert failure["code"] == "illegal-in-kernel"
    assert "recursion" in failure["message"]
    assert failure["facts"]["place"] == "main.cpp:9"
