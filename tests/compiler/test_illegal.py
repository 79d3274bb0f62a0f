"""What a kernel may not hold is named at its line: by the compiler or, where that has left it, by the first launch."""

import json
import re

import pytest

BASE = "struct Shape { virtual int area() const { return 1; } };"


def diagnostics(shop, definitions, captures, statement):
    """Line 4 has the definitions, 6 the captures and 7 the statement."""
    text = f"""#include <memory>
    {definitions}
    void submit(sycl::queue& q, int* p, int n, std::vector<int> v) {{
      q.single_task<class task>([{captures}] {{
        {statement}
      }});
    }}"""
    result = shop.attempt(
        shop.compiler, "-fsyntax-only", "-fno-caret-diagnostics", "-Wno-vla", shop.write("main.cpp", text)
    )
    assert (result.returncode != 0) == ("error:" in result.stderr)
    return [re.sub(r"^main.cpp:(\d+):\d+", r"\1", line) for line in result.stderr.splitlines()]


@pytest.mark.parametrize(
    ("definitions", "captures", "statement", "error"),
    [
        ("", "&", "*p = 1;", "7: error: a kernel cannot capture 'p' by reference"),
        ("", "p, f = [&n] { return n; }", "*p = f();", "6: error: a kernel cannot capture 'n' by reference"),
        (
            "",
            "=",
            "*p = v[0];",
            "7: error: a kernel cannot capture 'v', since 'std::vector<int>' is not device copyable",
        ),
        (
            "struct Box { std::string name; };",
            "box = Box()",
            "(void)box;",
            "6: error: a kernel cannot capture 'box.name'",
        ),
        (
            "",
            "all = std::make_tuple(1, v)",
            "(void)all;",
            "6: error: a kernel cannot capture 'all', since 'std::vector<int>'",
        ),
        ("", "b = sycl::buffer<int>(1)", "(void)b;", "6: error: a kernel cannot capture 'b'"),
        ("", "=", "if (n) throw 1;", "7: error: a kernel cannot throw"),
        ("", "=", "*p = *new int(1);", "7: error: a kernel cannot allocate or free, as 'new' does"),
        ("", "=", "std::vector<int> own(n);", "7: error: a kernel cannot allocate, as 'std::vector"),
        ("int f(int n) { return n ? f(n - 1) : 0; }", "=", "*p = f(n);", "4: error: a kernel cannot use recursion"),
        (BASE, "=", "*p = ((Shape*)p)->area();", "7: error: a kernel cannot call the virtual function 'Shape::area'"),
        ("", "=", "((void (*)())p)();", "7: error: a kernel cannot call through a function pointer"),
        (
            "int counter;",
            "=",
            "*p = counter;",
            "7: error: a kernel cannot use 'counter', a global variable that is mutable",
        ),
        (
            "const int seed = std::rand();",
            "=",
            "*p = seed;",
            "7: error: a kernel cannot use 'seed', a global variable that gets",
        ),
        ("", "=", "static int calls; *p = calls;", "7: error: a kernel cannot use 'calls', a static variable"),
        ("", "=", "*p = std::rand();", "7: error: a kernel cannot call 'rand', which exists only on the host"),
        ("int elsewhere(int);", "=", "*p = elsewhere(n);", "7: error: a kernel cannot call 'elsewhere'"),
        ("", "=", 'asm("nop");', "7: error: a kernel cannot hold inline assembly"),
        ("", "=", "int row[n]; *p = row[0];", "7: error: a kernel cannot have a variable-length array"),
    ],
)
def test_the_compiler_refuses_it(shop, definitions, captures, statement, error):
    first, fix, *rest = diagnostics(shop, definitions, captures, statement)
    assert first.startswith(error)
    assert fix.startswith("note: ")
    assert not any("error" in line for line in rest)


def test_the_chain_of_calls(shop):
    definitions = "void inner() { throw 1; }\ntemplate <class F> void outer(F f) { std::invoke(f); }"
    assert diagnostics(shop, definitions, "", "outer([] { inner(); });")[2:] == [
        "8: note: 'inner' is called here",
        "5: note: 'std::invoke' is called here",
        "8: note: 'outer' is called here",
        "7: note: in the kernel 'task'",
    ]


@pytest.mark.parametrize(("captures", "first"), [("=", "error"), ("this", "warning"), ("*this", None)])
def test_this(shop, captures, first):
    definitions = (
        f"struct Job {{ int* cell; void run(sycl::queue q) {{ q.single_task([{captures}] {{ *cell = 1; }}); }} }};"
    )
    expected = [f"4: {first}: a kernel captures 'this', a pointer to the host's object"] if first else []
    assert diagnostics(shop, definitions, "", "")[:1] == expected


def test_their_valid_twins_are_silent(shop):
    definitions = f"""{BASE} struct Square final : Shape {{ int area() const override {{ return 4; }} }};
    constexpr int factorial(int n) {{ return n ? n * factorial(n - 1) : 1; }}
    int twice(int n) {{ return 2 * n; }}
    SYCL_EXTERNAL int elsewhere(int);
    constexpr int table[] = {{1, 2}};
    const float scale = 2;
    struct Tag {{}} tag;
    struct Owner {{ ~Owner() {{}} int n; }};
    template <> struct sycl::is_device_copyable<Owner> : std::true_type {{}};
    bool on_host() {{ return !candor::is_device(); }}
    int early() {{ if (candor::is_device()) return 1; return std::rand(); }}
    int asked() {{ return on_host() ? std::rand() : 1; }}
    template <bool B> int chosen() {{ if (B) throw 1; return B && std::rand(); }}"""
    statement = """constexpr auto call = twice; auto bump = [&](Tag) { ++*p; }; bump(tag);
    if (!candor::is_device()) throw std::rand();
    std::sort(p, p + n); assert(n > 0); new (p) int(std::abs(n)); std::memcpy(p, p + 1, 4);
    *p = Square().area() + factorial(5) + call(n) + elsewhere(n) + table[n] * std::sqrt(scale) + owner.n +
         std::get<0>(all) +
         early() + asked() + chosen<false>() + std::array<int, 2>().at(n) + sizeof(std::rand()) + sinf(n);"""
    headers = "#include <algorithm>\n#include <cassert>\n#include <cmath>\n#include <cstring>\n"
    assert (
        diagnostics(shop, headers + definitions, "=, owner = Owner(), all = std::make_tuple(1, Owner())", statement)
        == []
    )


@pytest.mark.parametrize(
    ("definitions", "statement", "code", "words"),
    [
        ("int elsewhere(int);", "*p = elsewhere(*p);", "host-only", "`elsewhere(int)`"),
        ("", "*p = std::rand();", "host-only", "__SYCL_DEVICE_ONLY__"),
        ("int counter = 1;", "*p = counter;", "host-only", "`counter`"),
        ("", 'asm volatile("nop");', "illegal-in-kernel", "inline assembly"),
        ("", "*reinterpret_cast<long double*>(p) *= 2;", "illegal-in-kernel", "long double"),
        ("", "volatile int a[*p + 1]; a[*p] = 1;", "illegal-in-kernel", "variable-length"),
    ],
)
def test_the_launch_refuses_it_at_its_line(shop, definitions, statement, code, words):
    body = f"""int* p = sycl::malloc_shared<int>(8, q); *p = 0;
    try {{ q.single_task([=] {{
      {statement}
    }}); }} catch (const sycl::exception& e) {{ std::puts(e.diagnostic().json().c_str()); }}
    q.single_task([=] {{ *p = 5; }}).wait(); std::printf("%d", *p);"""
    line, after = shop.run(shop.program(body, "-w", "-fcandor-defer-errors", before=definitions)).splitlines()
    failure = json.loads(line)
    assert (failure["code"], failure["errc"], failure["kernel"]) == (code, "build", "main")
    assert (failure["line"], failure["facts"]["place"]) == (7, "main.cpp:8")
    assert words in line
    assert after == "5"
