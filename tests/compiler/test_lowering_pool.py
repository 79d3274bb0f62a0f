"""Threads that need different kernels have them lowered at the same time, by at most one process for each core."""

import os

import pytest

BEFORE = """
#include <thread>
template <int N> void run(int* results) { sycl::queue().single_task([=] { results[N] = N + 1; }).wait(); }
"""
BODY = """
int* results = sycl::malloc_shared<int>(4, q);
std::thread threads[] = {std::thread(run<0>, results), std::thread(run<1>, results), std::thread(run<2>, results),
                         std::thread(run<3>, results)};
for (std::thread& thread : threads) thread.join();
std::printf("%d%d%d%d", results[0], results[1], results[2], results[3]);
"""


@pytest.mark.parametrize("count", [1, 2])
def test_there_is_one_process_for_each_core(shop, count):
    cores = sorted(os.sched_getaffinity(0))[:count]
    if len(cores) < count:
        pytest.skip(f"this needs {count} cores")
    # No process answers until all have started, so lowering one kernel at a time would fail.
    libraries = shop.with_lowering(
        "echo >> starts\n"
        f'for try in $(seq 600); do [ $(wc -l < starts) -ge {count} ] && exec "{shop.build}/lib/candor/candor-lower"\n'
        "sleep 0.1; done"
    )
    program = shop.program(BODY, before=BEFORE)
    assert shop.run("taskset", "-c", ",".join(map(str, cores)), program, LD_LIBRARY_PATH=libraries) == "1234"
    assert (shop.folder / "starts").read_text() == "\n" * count
