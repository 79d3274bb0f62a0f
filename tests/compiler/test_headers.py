"""What the headers declare, and what they leave to the program."""

import re
import string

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


def test_the_standard_names_that_dpcpp_brings_along(shop):
    text = """auto t = std::chrono::steady_clock::now(); std::stringstream s; std::ofstream f; std::recursive_mutex m;
    std::atomic<int> a; std::bitset<3> b; auto w = std::setw(3); double d = std::sqrt(FLT_MAX) + M_PI + INT_MAX;
    int sum(int* p) { return std::accumulate(p, p + 1, 0); }"""
    shop.compile("-fsyntax-only", shop.write("a.cpp", text, "#include <sycl/sycl.hpp>\n"))


def test_a_programs_own_functions_are_not_ambiguous(shop):
    text = """namespace library {
    template <class To, class From> constexpr To bit_cast(const From&) { return 1; }
    template <int D> constexpr size_t linearize(const sycl::id<D>&, const sycl::range<D>&) { return 2; }
    template <class T> constexpr int shuffle(T, uint32_t) { return 3; }
    static_assert(bit_cast<short>(sycl::half(0)) == 1);
    static_assert(linearize(sycl::id(0), sycl::range(1)) == 2);
    static_assert(shuffle(sycl::int2(0), 0U) == 3);
    }
    using namespace std;
    using namespace sycl;
    static_assert(max(7, 2) == 7 && min(1.0, 2.0) == 1 && clamp(7, 0, 3) == 3 && sycl::max<long>(1, 2U) == 2);
    float4 larger(float4 a, float4 b) { return max(a, b); }
    mint2 within(mint2 a, mint2 b) { return clamp(min(a, b), a, b); }"""
    shop.compile("-fsyntax-only", shop.write("a.cpp", text))


def test_a_programs_macros_survive_the_header(shop):
    words = [*string.ascii_uppercase, "Real", "Scalar", "Body", "Index", "Size", "Type", "real", "pi", "zero"]
    listed = re.findall(r"X\((\w+)\)", (shop.build / "include/sycl/detail/hide_user_macros.hpp").read_text())
    words = sorted({*words, *listed})
    before = "".join(f"#define {word} {number}\n" for number, word in enumerate(words))
    after = "".join(f"static_assert({word} == {number});\n" for number, word in enumerate(words))
    kernel = "void f(sycl::queue q, float* p) { q.parallel_for(N, [=](auto i) { p[i] = sycl::cospi(p[i]); }); }"
    shop.compile("-fsyntax-only", shop.write("a.cpp", after + kernel, before + "#include <sycl/sycl.hpp>\n"))


def test_dpcpps_header_paths_and_version_macros(shop):
    include = shop.build / "include"
    forwarding = [path for path in include.rglob("*.hpp") if "written for DPC++ includes" in path.read_text()]
    assert include / "sycl/half_type.hpp" in forwarding
    text = "".join(f"#include <{path.relative_to(include)}>\n" for path in forwarding if "level_zero" not in path.name)
    text += """static_assert(__SYCL_COMPILER_VERSION > 20240000 && __LIBSYCL_MAJOR_VERSION >= 8);
    #ifdef __INTEL_LLVM_COMPILER
    #error
    #endif
    #define __SYCL_ASPECT(name, number) case sycl::aspect::name: return #name;
    constexpr std::string_view name_of(sycl::aspect aspect) {
      switch (aspect) {
    #include <sycl/info/aspects.def>
    #include <sycl/info/aspects_deprecated.def>
      }
    }
    static_assert(name_of(sycl::aspect::fp64) == "fp64");"""
    shop.compile("-fsyntax-only", "-Wall", shop.write("a.cpp", text, ""))


def test_no_header_mentions_the_device_macros(shop):
    """Even a comment would make a precompiled header or a module that includes SYCL count as testing the macro."""
    headers = list((shop.build / "include").rglob("*.hpp"))
    assert headers
    assert [path.name for path in headers if re.search("__SYCL_DEVICE_ONLY__|__SPIR", path.read_text())] == []
