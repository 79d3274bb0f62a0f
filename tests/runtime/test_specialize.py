"""CANDOR_SPECIALIZE."""

import pytest

BODY = """int* p = sycl::malloc_shared<int>(8, q);
for (size_t size : {1, 2, 4})
  q.parallel_for(sycl::nd_range<1>(8, size), [=](sycl::nd_item<1> i) { p[i.get_global_id(0)] = size; }).wait();
std::printf("%d", p[7]);"""


@pytest.fixture(scope="module")
def program(shared_shop):
    return shared_shop.program(BODY)


@pytest.mark.parametrize(("value", "variants"), [("", 3), ("1", 3), ("0", 1), (" Off ", 1)])
def test_without_specialisation_all_launches_share_one_variant(shop, program, value, variants):
    assert shop.run(program, CANDOR_SPECIALIZE=value, ONEAPI_DEVICE_SELECTOR="cpu:0") == "4"
    assert len(shop.entries()) == variants


def test_a_value_that_is_not_understood_is_named(shop, program):
    result = shop.attempt(program, CANDOR_SPECIALIZE="never", ONEAPI_DEVICE_SELECTOR="cpu:0")
    assert result.stdout == "4"
    assert result.stderr.count("CANDOR_SPECIALIZE=never is neither 0 nor 1, so 1 is used") == 1
