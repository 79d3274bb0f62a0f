"""What no device can run is named, with its line, and the program goes on."""

import json

import pytest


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
def test_it_is_refused_at_its_line(shop, definitions, statement, code, words):
    body = f"""int* p = sycl::malloc_shared<int>(8, q); *p = 0;
    try {{ q.single_task([=] {{
      {statement}
    }}); }} catch (const sycl::exception& e) {{ std::puts(e.diagnostic().json().c_str()); }}
    q.single_task([=] {{ *p = 5; }}).wait(); std::printf("%d", *p);"""
    line, after = shop.run(shop.program(body, "-w", before=definitions)).splitlines()
    failure = json.loads(line)
    assert (failure["code"], failure["errc"], failure["kernel"]) == (code, "build", "main")
    assert (failure["line"], failure["facts"]["place"]) == (7, "main.cpp:8")
    assert words in line
    assert after == "5"
