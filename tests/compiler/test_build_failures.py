"""A kernel that LLVM or a driver cannot compile: the construct, its line, and a file that reproduces the failure."""

import json
from pathlib import Path

BODY = """void** p = sycl::malloc_shared<void*>(1, q);
q.single_task([=] {
  *p = __builtin_dwarf_cfa();
}).wait();"""


def test_llvm_names_the_construct_and_saves_the_request(shop, driver):
    failure = json.loads(shop.run(shop.program(BODY, "-w"), **driver("hip-stand-in")).splitlines()[0])
    assert (failure["code"], failure["facts"]["place"]) == ("build-failed", "main.cpp:8")
    assert "Instruction Selection" in failure["notes"][0]["text"]
    assert "FRAMEADDR" in failure["notes"][1]["text"]
    assert "Stack dump" not in str(failure)
    again = shop.attempt(shop.build / "lib/candor/candor-lower", failure["facts"]["reproducer"])
    assert again.returncode != 0
    assert "FRAMEADDR" in again.stderr


def test_a_drivers_refusal_saves_the_code_that_it_was_given(shop, driver):
    settings = driver("cuda-stand-in") | {"STAND_IN_FAIL": "cuModuleLoadDataEx=218"}
    failure = json.loads(shop.run(shop.program("q.single_task([] {});"), **settings).splitlines()[0])
    assert ".entry candor_kernel" in Path(failure["facts"]["reproducer"]).read_text()
