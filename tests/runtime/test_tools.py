"""gdb and perf on CPU kernels."""

import pytest

pytestmark = pytest.mark.extended

BODY = """float* p = sycl::malloc_shared<float>(4096, q);
q.parallel_for<class plain>(4096, [=](size_t i) {
  p[i] = i;
}).wait();
q.parallel_for<class spinning>(4096, [=](size_t i) {
  for (int k = 0; k < 1000000; ++k)
    p[i] = step(p[i]);
}).wait();
q.parallel_for<class grouped>(sycl::nd_range<1>(4096, 64), [=](sycl::nd_item<1> item) {
  const float next = p[item.get_global_id(0) ^ 1];
  sycl::group_barrier(item.get_group());
  p[item.get_global_id(0)] = next;
}).wait();"""
STEP = """static float step(float x) {
  return x * x * 0.25F + 0.5F; }"""
CPU = {"ONEAPI_DEVICE_SELECTOR": "cpu:*"}


@pytest.mark.parametrize("flags", [("-g",), ("-g", "-O2")])
def test_gdb_stops_at_a_line_in_a_kernel(shop, flags):
    program = shop.program(BODY.replace("1000000", "10"), *flags, before=STEP)
    for line, kernel in (9, "plain"), (4, "spinning"), (18, "grouped"):
        # Until the kernel is loaded, gdb takes the next line of host code, which for line 4 comes first.
        commands = f"break main.cpp:{line}", "run", *["continue"] * (line == 4), "backtrace"
        shown = shop.attempt("gdb", "-batch", "-nx", *(f"-ex={each}" for each in commands), program, **CPU).stdout
        frames = shown[shown.index("#0 ") :]
        assert frames.splitlines()[0].endswith(f"main.cpp:{line}"), shown
        assert f"SYCL kernel {kernel} at main.cpp" in frames


def test_perf_names_a_kernel_without_debug_information(shop):
    program = shop.program(BODY, "-O2", before=STEP)
    record = "perf", "record", "--quiet", "--no-buildid-cache", "--event=cpu-clock:u", "--output=perf.data"
    if shop.attempt(*record, "true").returncode != 0:
        pytest.skip("this user may not use perf")
    shop.run(*record, program, **CPU)
    assert "SYCL kernel spinning at main.cpp:11" in shop.attempt("perf", "report", "--stdio", "--sort=symbol").stdout
