"""The split headers."""

import pytest

# What each must define, by a use that needs the definition.
USES = {
    "version": "static_assert(SYCL_KHR_SPLIT_HEADERS + SYCL_BACKEND_OPENCL == 2);",
    "accessor": "sycl::host_accessor<int> a; sycl::local_accessor<int> b; auto c = sycl::no_init;",
    "atomic": "auto n = sizeof(sycl::atomic<int>); auto f = sycl::atomic_fence;",
    "groups": "auto n = sizeof(sycl::sub_group); void f(sycl::group<> g) { sycl::group_barrier(g); }",
    "math": "float x = sycl::length(sycl::sin(sycl::float2(1))) + sycl::clz(1);",
    "type_traits": "auto b = sycl::is_group_v<int> || sycl::is_device_copyable_v<int> || sycl::is_property_v<int>;",
    "usm": "void* f(sycl::queue q) { return sycl::malloc_host(1, q); }",
}


@pytest.mark.parametrize("name", USES)
def test_a_header_has_what_it_is_for(shop, name):
    shop.compile("-fsyntax-only", shop.write("a.cpp", USES[name], f"#include <sycl/khr/split_headers/{name}.hpp>\n"))


@pytest.mark.extended
def test_each_header_stands_alone(shop):
    headers = sorted((shop.build / "include/sycl/khr").rglob("*.hpp"))
    assert len(headers) > 40
    for header in headers:
        text = "static_assert(SYCL_KHR_SPLIT_HEADERS);"
        shop.compile("-fsyntax-only", shop.write("a.cpp", text, f'#include "{header}"\n'))
