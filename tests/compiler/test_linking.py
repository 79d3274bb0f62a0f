"""Kernels in several files, archives and shared libraries."""

import json

import pytest

CELL = "int* p = sycl::malloc_shared<int>(1, q); *p = 0;"
SHOW = 'std::printf("%d ", *p);'


def test_objects_link_with_plain_gcc(shop):
    shop.program(CELL + "q.single_task([=] { *p = 7; }).wait();" + SHOW, "-c")
    shop.run("g++", "main", f"-L{shop.build}/lib", "-lcandor", f"-Wl,-rpath,{shop.build}/lib", "-o", "linked")
    assert shop.run("./linked") == "7 "


def test_gcc_compiles_host_code_and_its_kernels_say_what_is_missing(shop):
    shop.compiler = "g++"
    flags = ["-std=c++17", "-Wall", "-Wextra", "-Werror", f"-I{shop.build}/include", f"-L{shop.build}/lib", "-lcandor"]
    body = """sycl::buffer<int> b(1);
    q.submit([&](sycl::handler& h) {
      sycl::accessor a(b, h, sycl::write_only_host_task); h.host_task([=] { a[0] = 3; }); });
    std::printf("%d\\n", b.get_host_access()[0]); q.single_task([] {});"""
    lines = shop.run(shop.program(body, *flags, f"-Wl,-rpath,{shop.build}/lib")).splitlines()
    assert lines[0] == "3"
    assert json.loads(lines[1])["code"] == "not-compiled"


def test_lambdas_of_one_name_in_two_files_stay_two_kernels(shop):
    for name, value in ("first", 1), ("second", 2):
        shop.write(
            f"{name}.cpp",
            f"static void run(sycl::queue& q, int* p) {{ q.single_task([=] {{ *p = {value}; }}).wait(); }}\n"
            f"void {name}(sycl::queue& q, int* p) {{ run(q, p); }}",
        )
    body = CELL + "first(q, p);" + SHOW + "second(q, p);" + SHOW
    declarations = "void first(sycl::queue&, int*); void second(sycl::queue&, int*);"
    assert shop.run(shop.program(body, "first.cpp", "second.cpp", before=declarations)) == "1 2 "


def test_copies_of_one_template_are_lowered_once(shop):
    shop.write(
        "add.hpp", "template <class T> void add(sycl::queue& q, T* p) { q.single_task([=] { *p += 1; }).wait(); }"
    )
    shop.write("other.cpp", '#include "add.hpp"\nvoid other(sycl::queue& q, int* p) { add(q, p); }')
    before = '#include "add.hpp"\nvoid other(sycl::queue&, int*);'
    assert shop.run(shop.program(CELL + "add(q, p); other(q, p);" + SHOW, "-O2", "other.cpp", before=before)) == "2 "
    assert len(shop.entries()) == 1


def test_libraries_may_have_different_kernels_of_one_name_and_may_be_unloaded(shop):
    for value in 1, 2:
        shop.write(
            "library.cpp",
            "struct Set { int* p; void operator()() const { *p = VALUE; } };\n"
            'extern "C" void run(sycl::queue& q, int* p) { q.single_task(Set{p}).wait(); }',
        )
        shop.compile("-shared", "-fPIC", "-O2", f"-DVALUE={value}", "library.cpp", "-o", f"lib{value}.so")
    body = f"""{CELL} for (const char* name : {{"./lib1.so", "./lib2.so", "./lib1.so"}}) {{
      void* library = dlopen(name, RTLD_NOW);
      reinterpret_cast<void (*)(sycl::queue&, int*)>(dlsym(library, "run"))(q, p); {SHOW} dlclose(library); }}"""
    assert shop.run(shop.program(body, before="#include <dlfcn.h>")) == "1 2 1 "


@pytest.mark.parametrize("kind", ["objects", "archive", "shared", "lto"])
def test_sycl_external_functions_that_only_kernels_call(shop, kind):
    shop.write(
        "inner.cpp", "SYCL_EXTERNAL int inner(sycl::nd_item<1> it) { it.barrier(); return it.get_global_id(0); }"
    )
    shop.write(
        "outer.cpp",
        "SYCL_EXTERNAL int inner(sycl::nd_item<1>);\n"
        "SYCL_EXTERNAL int outer(sycl::nd_item<1> it) { return 10 * inner(it); }",
    )
    flags = ["-O2", "-fPIC", *(["-flto"] if kind == "lto" else [])]
    shop.compile(*flags, "-c", "inner.cpp", "outer.cpp")
    inputs = ["outer.o", "inner.o"]
    if kind == "archive":
        shop.run("ar", "rcs", "libparts.a", *inputs)
        inputs = ["libparts.a", "-Wl,--gc-sections"]
    elif kind == "shared":
        shop.compile("-shared", *inputs, "-o", "libparts.so")
        inputs = ["-Wl,--as-needed", "./libparts.so"]
    kernel = "[=](sycl::nd_item<1> it) { int n = outer(it); if (n == 30) *p = n; }"
    body = f"{CELL} q.parallel_for(sycl::nd_range<1>(4, 2), {kernel}).wait(); {SHOW}"
    assert shop.run(shop.program(body, *flags, *inputs, before="SYCL_EXTERNAL int outer(sycl::nd_item<1>);")) == "30 "


def test_a_file_of_many_kernels_has_small_images_that_work_together(shop):
    """Kernel N gives N, a specialization constant and, through another file, a function of its own file."""
    shop.write("other.cpp", "SYCL_EXTERNAL int own();\nSYCL_EXTERNAL int other() { return 2 * own(); }")
    before = """SYCL_EXTERNAL int other();
    SYCL_EXTERNAL int own() { return 1000; }
    constexpr sycl::specialization_id<int> step(0);
    template <int N> void launch(sycl::queue& q, int* p) {
      q.submit([&](sycl::handler& h) {
        h.set_specialization_constant<step>(100);
        h.single_task([=](sycl::kernel_handler k) {
          *p = N + k.get_specialization_constant<step>() + own() + other(); }); }).wait(); }
    template <int... N> auto launches(std::integer_sequence<int, N...>) { return std::array{launch<N>...}; }"""
    body = f"""{CELL} const auto all = launches(std::make_integer_sequence<int, 70>());
    for (int n : {{0, 5, 31, 32, 37, 63, 64, 69}}) {{ all[n](q, p); {SHOW} }}
    std::printf("of %zu", sycl::get_kernel_ids().size());"""
    program = shop.program(body, "other.cpp", "-g", before=before)
    assert shop.run(program) == "3100 3105 3131 3132 3137 3163 3164 3169 of 70"
    assert [len(kernels) for _, kernels in shop.images_in(program)] == [32, 32, 6, 0]


def test_kernels_run_before_and_after_main(shop):
    before = f"""struct Early {{
      sycl::queue q;
      void launch(int n) {{ {CELL} q.single_task([=] {{ *p = n; }}).wait(); {SHOW} }}
      Early() {{ launch(1); }}
      ~Early() {{ launch(3); }}
    }} early;"""
    assert shop.run(shop.program("early.launch(2);", before=before)) == "1 2 3 "


# The two forms of each kernel differ in one thing that is neither an opcode nor an operand. The second one writes 1.
LOOKALIKES = {
    "element": "struct Cell { int x[3 - FORM]; }; reinterpret_cast<Cell*>(p + 4)[-2].x[0] = 1;",
    "field": "struct Cell { char before[8 - 8 * FORM]; int x; }; reinterpret_cast<Cell*>(p)->x = 1;",
    "comparison": "*p = FORM ? p[1] == 0 : p[1] != 0;",
    "callee": "*p = (FORM ? one : zero)() * 2 - 1 + (FORM ? zero : one)();",
    "table": "static constexpr int table[] = {FORM, 5}; *p = table[p[1]];",
    "case": "switch (p[1]) { case 1 - FORM: *p = 1; break; case 7: *p = 7; }",
}


def test_kernels_of_one_name_that_differ_in_any_way_stay_apart(shop):
    source = "inline int one() { return 1; } inline int zero() { return 0; }\n"
    for name, body in LOOKALIKES.items():
        source += f"""struct Of_{name} {{ int* p; void operator()() const {{ {body} }} }};
        extern "C" void run_{name}(sycl::queue& q, int* p) {{ q.single_task(Of_{name}{{p}}).wait(); }}\n"""
    for form in 0, 1:
        shop.compile("-shared", "-fPIC", f"-DFORM={form}", shop.write("library.cpp", source), "-o", f"lib{form}.so")
    body = f"""int* p = sycl::malloc_shared<int>(16, q) + 8;
    for (const char* file : {{"./lib0.so", "./lib1.so"}})
      for (const char* name : {{{", ".join(f'"run_{name}"' for name in LOOKALIKES)}}}) {{
        p[0] = p[1] = 0;
        reinterpret_cast<void (*)(sycl::queue&, int*)>(dlsym(dlopen(file, RTLD_NOW), name))(q, p); {SHOW} }}"""
    assert shop.run(shop.program(body, before="#include <dlfcn.h>")) == "0 " * 6 + "1 " * 6
