"""A kernel that cannot be called gets one short error at the user's line, however it is launched."""

import re

import pytest

BEFORE = """struct Counter { int n; void operator()(sycl::nd_item<1>) { ++n; } };
namespace ext = sycl::ext::oneapi::experimental;
void f(sycl::queue& q, sycl::handler& h, int* p, int k, sycl::nd_range<1> space) {
"""
SUM = "sycl::reduction(p, sycl::plus<>())"
MISTAKES = {
    "q.single_task([=]() mutable { ++k; });": "must be const",
    "h.single_task([](int) {});": "a single_task takes no parameter",
    "q.parallel_for(4, [=](sycl::id<1>) mutable { ++k; });": "must be const",
    "q.parallel_for(sycl::range(4, 4), [](sycl::id<1>) {});": "a range takes a sycl::id",
    "h.parallel_for(4, [] {});": "a range takes a sycl::id",
    "q.parallel_for(space, Counter());": "must be const",
    "h.parallel_for(space, [](sycl::nd_item<2>) {});": "an nd_range takes a sycl::nd_item",
    f"q.parallel_for(sycl::range(4), {SUM}, [](sycl::id<1>) {{}});": "a reducer by reference",
    f"q.parallel_for(space, {SUM}, [=](auto, auto&) mutable {{ ++k; }});": "must be const",
    "ext::nd_launch(q, space, [](sycl::id<2>) {});": "an nd_range takes a sycl::nd_item",
    "ext::single_task(q, [=]() mutable { ++k; });": "must be const",
    "h.parallel_for_work_group(sycl::range(1), [](sycl::nd_item<1>) {});": "takes a sycl::group",
    "h.parallel_for_work_group(sycl::range(1), [](sycl::group<1> g) {"
    " g.parallel_for_work_item([](int*) {}); });": "h_item",
}


def test_each_mistake_is_one_error_at_its_line(shop):
    source = shop.write("main.cpp", BEFORE + "\n".join(MISTAKES) + "\n}\n")
    result = shop.attempt(shop.compiler, "-fsyntax-only", "-ferror-limit=0", "-fno-caret-diagnostics", source)
    assert result.returncode == 1
    errors = sorted(
        (int(line), text) for line, text in re.findall(r"^main.cpp:(\d+):\d+: error: (.*)", result.stderr, re.M)
    )
    assert [line for line, _ in errors] == list(range(6, 6 + len(MISTAKES)))
    assert all(words in text for words, (_, text) in zip(MISTAKES.values(), errors, strict=True))
    assert "include/sycl" not in result.stderr


@pytest.mark.parametrize("header", ["sycl/sycl.hpp", "CL/sycl.hpp"])
def test_an_old_standard_is_one_error(shop, header):
    source = shop.write("main.cpp", f"#include <{header}>\nsycl::queue q;\n", prelude="")
    result = shop.attempt(shop.compiler, "-std=c++14", "-c", "-fno-caret-diagnostics", source)
    assert result.stderr.startswith("main.cpp:1:1: fatal error: SYCL 2020 needs C++17")
    assert result.stderr.count("error:") == 1
