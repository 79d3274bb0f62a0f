"""Which variants of a kernel are made, and when."""

import re

import pytest

CPU = {"ONEAPI_DEVICE_SELECTOR": "cpu:0"}

SOURCE = r"""
#include <thread>
constexpr sycl::specialization_id<sycl::long3> weights;
constexpr int count = 4096;
void pause_a_little() { std::this_thread::sleep_for(std::chrono::milliseconds(10)); }

int main(int argc, char** argv) {
  sycl::queue q{sycl::property::queue::in_order()};
  int* out = sycl::malloc_shared<int>(count, q);
  const std::string what = argv[1];
  const int rounds = std::atoi(argv[2]);
  int wrong = 0;
  const auto in_groups = [&](size_t size) {
    q.parallel_for(sycl::nd_range<1>(size, size), [=](sycl::nd_item<1> it) { out[it.get_global_id(0)] = size; }).wait();
    wrong += out[size - 1] != size;
  };
  if (what == "shapes")
    for (size_t size = 1; size < 20; ++size) in_groups(size);
  if (what == "large") in_groups(512);
  if (what == "build") {
    sycl::build(sycl::get_kernel_bundle<sycl::bundle_state::input>(q.get_context()));
    std::fputs("built\n", stderr);
  }
  for (int round = 0; round < rounds; ++round) {
    if (what == "shapes" || what == "build") {
      in_groups(64);
    } else if (what == "constants") {
      q.submit([&](sycl::handler& h) {
        h.set_specialization_constant<weights>({round, 1L << 40, -round});
        h.single_task([=](sycl::kernel_handler k) {
          const sycl::long3 w = k.get_specialization_constant<weights>();
          *out = w[0] * 3 + (w[1] >> 40) + w[2];
        });
      }).wait();
      wrong += *out != 2 * round + 1;
    } else {
      const int divisor = what == "changing" ? round + 1 : round == rounds - 1 ? 11 : std::stoi(what);
      q.parallel_for(count, [=](sycl::id<1> i) { out[i] = (int(i) + round) / divisor; }).wait();
      for (int i = 0; i < count; ++i) wrong += out[i] != (i + round) / divisor;
    }
    if (argc > 3) pause_a_little();
  }
  std::printf("%d wrong", wrong);
}
"""


@pytest.fixture(scope="module")
def program(shared_shop):
    shared_shop.compile(shared_shop.write("variants.cpp", SOURCE), "-w", "-o", "variants")
    return shared_shop.folder / "variants"


def log_of(shop, *command, **settings):
    result = shop.attempt(*command, CANDOR_LOG="debug", **settings)
    assert result.returncode == 0, result.stderr
    return result.stdout, result.stderr


def test_a_divisor_that_stays_the_same_is_built_in_and_found_again(shop, program):
    output, log = log_of(shop, program, "7", "100", "slowly", **CPU)
    assert (output, len(shop.entries())) == ("0 wrong", 2)
    assert log.count("a faster variant of") == 1
    output, log = log_of(shop, program, "7", "100", **CPU)
    assert (output, len(shop.entries())) == ("0 wrong", 2)
    assert "a faster variant of" not in log


def test_a_divisor_that_changes_makes_no_variant(shop, program):
    assert shop.run(program, "changing", "50", **CPU) == "0 wrong"
    assert len(shop.entries()) == 1


def test_values_of_specialization_constants_make_a_bounded_number_of_variants(shop, program):
    assert shop.run(program, "constants", "100", **CPU) == "0 wrong"
    assert len(shop.entries()) == 9


@pytest.mark.parametrize(("rounds", "entries"), [("3", 9), ("60", 10)])
def test_a_frequent_shape_gets_its_variant_although_others_came_first(shop, program, rounds, entries):
    assert shop.run(program, "shapes", rounds, "slowly", **CPU) == "0 wrong"
    assert len(shop.entries()) == entries


def test_a_launch_after_build_does_not_wait_for_lowering(shop, program):
    output, log = log_of(shop, program, "build", "2", **CPU)
    before, after = log.split("built\n")
    assert (output, before.count("is ready on"), after.count("is ready on")) == ("0 wrong", 3, 0)


def test_a_gpu_gets_the_machine_code_of_earlier_runs_with_its_first_queue(shop, program, driver):
    cuda = driver("cuda-stand-in")
    _, log = log_of(shop, program, "changing", "1", **cuda)
    assert ("is ready on" in log, "loaded ahead" in log) == (True, False)
    [code] = shop.cache.glob("*.code")
    assert re.match(rb"machine code of .*\.entry", code.read_bytes(), re.S)
    _, log = log_of(shop, program, "changing", "1", **cuda)
    assert ("is ready on" in log, "loaded ahead" in log) == (False, True)
    for path in shop.entries():
        path.unlink()
    _, log = log_of(shop, program, "changing", "1", **cuda)
    assert ("is ready on" in log, "loaded ahead" in log) == (True, False)


@pytest.mark.parametrize(
    ("with_bound", "without_bound", "spilled", "directives"),
    [
        (64, 60, 0, [b".reqntid 512"]),
        (120, 40, 0, [b".reqntid 512"]),
        (128, 129, 0, [b".reqntid 512"]),
        (128, 120, 0, []),
        (120, 88, 32, [b".maxnreg 72"]),
        (120, 88, 40, []),
    ],
)
def test_a_heavy_kernel_is_linked_for_more_warps(shop, program, driver, with_bound, without_bound, spilled, directives):
    linker = {
        "STAND_IN_BOUNDED_REGISTERS": with_bound,
        "STAND_IN_UNBOUNDED_REGISTERS": without_bound,
        "STAND_IN_SPILLED_BYTES": spilled,
    }
    shop.attempt(program, "large", "0", **linker, **driver("cuda-stand-in"))
    [code] = shop.cache.glob("*.code")
    assert re.findall(rb"\.(?:reqntid|maxnreg) \d+", code.read_bytes()) == directives


def test_exit_waits_for_a_worker_that_is_in_the_drivers_compiler(shop, program, driver):
    cuda = driver("cuda-stand-in")
    shop.run(program, "changing", "1", **cuda)
    shop.run(program, "7", "100", "slowly", STAND_IN_COMPILER_MS=2000, **cuda)
    assert len(list(shop.cache.glob("*.code"))) == 2
