"""candor++ keeps <sycl/sycl.hpp> precompiled where that changes nothing."""

import os
import shutil

import pytest

MAIN = """int main() {
  sycl::queue q;
  int* p = sycl::malloc_shared<int>(1, q);
  q.single_task([=] { *p = 7; assert(*p == 7 || (*p = 8)); }).wait();
  std::cout << *p << ' ' << sizeof(std::vector<int>);
}
"""


def headers(shop):
    return list(shop.cache.glob("*.header"))


def test_the_second_compilation_makes_the_header_and_later_ones_agree(shop):
    start = "\ufeff// A comment.\r\n/* Another. */ #include <vector>\r\n\r\n  # include <sycl/sycl.hpp>\r\n"
    source = shop.write("main.cpp", MAIN, prelude=start)
    counts = []
    for _ in range(3):
        shop.run(shop.compiler, "-O1", "-Wall", source, "-MD", "-MF", "main.d", "-o", "main")
        counts.append(len(headers(shop)))
        assert shop.run("./main") == "7 24"
        assert "sycl/queue.hpp" in (shop.folder / "main.d").read_text()
    assert counts == [0, 1, 1]

    def reads_header(**settings):
        log = shop.attempt(shop.compiler, "-O1", "-Wall", "-c", source, CANDOR_LOG="debug", **settings).stderr
        return ".header" in log

    assert reads_header()
    assert not reads_header(CANDOR_CACHE_HEADERS="0")
    assert not reads_header(SOURCE_DATE_EPOCH="1")

    (header,) = headers(shop)
    size = header.stat().st_size
    os.truncate(header, size // 2)
    shop.run(shop.compiler, "-O1", "-Wall", "-c", source)
    assert header.stat().st_size > size // 2


@pytest.mark.parametrize(
    "start", ["#define _GLIBCXX_ASSERTIONS\n", '#include "mine"\n', "#include <mine>\n", "#if 1\n#endif\n"]
)
def test_a_file_that_could_change_the_header_is_compiled_as_it_is(shop, start):
    shop.write("mine", "#define _GLIBCXX_ASSERTIONS\n", prelude="")
    source = shop.write("main.cpp", "#include <sycl/sycl.hpp>\n", prelude=start)
    shop.run(shop.compiler, "-I.", "-c", source)
    assert not list(shop.cache.glob("*.header*"))


def test_a_changed_header_is_read_again(shop):
    shutil.copytree(shop.build / "include/sycl", shop.folder / "own/sycl")
    source = shop.write("main.cpp", "int answer = ANSWER;\n")
    changed = shop.folder / "own/sycl/range.hpp"
    changed.write_text(changed.read_text() + "#define ANSWER 42\n")
    for _ in range(2):
        shop.run(shop.compiler, "-Iown", "-c", source)
    assert len(headers(shop)) == 1
    changed.write_text(changed.read_text().replace("ANSWER", "OTHER_"))
    os.utime(changed, (1, 1))
    assert "undeclared identifier 'ANSWER'" in shop.attempt(shop.compiler, "-Iown", "-c", source).stderr
