"""`candor precompile`."""

import json
import shutil
from pathlib import Path

import pytest

BODY = """int* p = sycl::malloc_shared<int>(64, q);
q.parallel_for(64, [=](size_t i) { p[i] = i; }).wait();
q.submit([&](sycl::handler& h) {
  h.parallel_for(sycl::range(8), sycl::id(8), [=](sycl::item<1> i) { p[i] = 0; }); }).wait();
for (size_t size : {1, 2, 4, 8, 16, 32, 64}) for (size_t shift : {0, 1})
  q.parallel_for(sycl::nd_range<1>(size, size), [p = p + 62 + shift](sycl::nd_item<1> item) {
    const int all = sycl::reduce_over_group(item.get_group(), 1, sycl::plus<>());
    if (item.get_group().leader()) *p += all; }).wait();
q.single_task([=] { for (int i = 1; i < 64; ++i) *p += p[i]; }).wait();
std::printf("%d", *p);"""
RESULT = str(sum(range(64)) - sum(range(8, 16)) + 2 * 127)


@pytest.fixture(scope="module")
def original(shared_shop):
    return shared_shop.program(BODY, "-w")


@pytest.fixture
def program(shop, original):
    return Path(shutil.copy(original, shop.folder / "my app"))


@pytest.fixture
def no_llvm(shop):
    return {"LD_LIBRARY_PATH": shop.with_lowering(None), "ONEAPI_DEVICE_SELECTOR": "cpu:*"}


def precompile(shop, *arguments, **settings):
    return shop.attempt(shop.build / "bin/candor", "precompile", *arguments, **settings)


def test_it_runs_without_llvm_after_being_stripped_and_moved(shop, program, no_llvm):
    assert "candor precompile" in shop.run(program, **no_llvm)
    result = precompile(shop, "--target", " SM_86,x86_64, X86-64-v2,gfx942,spirv,sm_80,", program)
    assert (result.returncode, result.stderr) == (0, "")
    assert "4 kernels for sm_80, x86-64, x86-64-v2, gfx942, spirv," in result.stdout
    shop.run("strip", program)
    ran = shop.attempt(program.rename(shop.folder / "moved"), CANDOR_LOG="debug", **no_llvm)
    assert ran.stdout == RESULT
    assert ran.stderr.count("precompiled for x86-64-v2") == 4


@pytest.mark.parametrize(("name", "target"), [("intel", "spirv"), ("level_zero-stand-in", "spirv"), ("cuda", "sm_70")])
def test_other_backends(shop, driver, program, no_llvm, name, target):
    settings = driver(name)
    settings["LD_LIBRARY_PATH"] = f"{no_llvm['LD_LIBRARY_PATH']}:{settings.get('LD_LIBRARY_PATH', '/nowhere')}"
    precompile(shop, program, "--target", target)
    assert shop.run(program, **settings) == RESULT


@pytest.mark.parametrize(("name", "target", "other"), [("cuda", "sm_90", "gfx90a"), ("hip", "gfx942", "gfx1100")])
def test_a_gpu_gets_its_own_code(shop, driver, program, name, target, other):
    precompile(shop, program, "--target", f"{other},sm_70,{target}")
    result = shop.attempt(program, CANDOR_LOG="debug", STAND_IN_PROCESSOR=target, **driver(f"{name}-stand-in"))
    assert result.stderr.count(f"precompiled for {target}") == 4


def test_rocm_5_gets_its_own_version_of_the_code_object(shop, driver, program):
    precompile(shop, program, "--target", "gfx1100")
    result = shop.attempt(program, CANDOR_LOG="debug", STAND_IN_MODEL="radeon-without-hmm", **driver("hip-stand-in"))
    assert result.stderr.count("precompiled for gfx1100") == 4


def test_what_it_does_not_cover_is_lowered_or_explained(shop, program, no_llvm):
    precompile(shop, program, "--target", "x86-64")
    assert "they have no checks" in shop.attempt(program, CANDOR_CHECK=1, **no_llvm).stdout
    precompile(shop, program, "--target", "sm_90")
    assert "they are for sm_90, and this device takes x86-64" in shop.run(program, **no_llvm)
    assert shop.run(program, ONEAPI_DEVICE_SELECTOR="cpu:*") == RESULT


def test_damaged_code_is_not_run(shop, program, no_llvm):
    precompile(shop, program, "--target", "x86-64")
    program.write_bytes(program.read_bytes().replace(b"SYCL kernel", b"SYCL kennel"))
    assert "they are damaged" in shop.run(program, **no_llvm)
    assert shop.run(program, ONEAPI_DEVICE_SELECTOR="cpu:*") == RESULT


def test_libraries_and_their_external_functions(shop, no_llvm):
    library = """SYCL_EXTERNAL int five() { return 5; }
    void add(sycl::queue& q, int* p) { q.single_task([=] { *p += 2; }).wait(); }"""
    shop.compile(shop.write("five.cpp", library), "-shared", "-fPIC", "-o", "libfive.so")
    body = """int* p = sycl::malloc_shared<int>(1, q);
    q.single_task([=] { *p = five(); }).wait(); add(q, p); std::printf("%d", *p);"""
    program = shop.program(body, "./libfive.so", before="SYCL_EXTERNAL int five(); void add(sycl::queue&, int*);")
    assert "will throw" in precompile(shop, program, "--target", "x86-64").stderr
    assert "was not named with it" in shop.run(program, **no_llvm)
    assert precompile(shop, program, "libfive.so", "--target", "x86-64").stderr == ""
    assert shop.run(program, **no_llvm) == "7"


def test_a_kernel_that_cannot_be_lowered_throws_what_it_would_have(shop, no_llvm):
    program = shop.program('q.single_task([] { std::fopen("a", "r"); });', "-fcandor-defer-errors", "-w")
    before = json.loads(shop.run(program, ONEAPI_DEVICE_SELECTOR="cpu:*").splitlines()[0])
    result = precompile(shop, program, "--target", "x86-64")
    assert (result.returncode, before["code"]) == (0, "host-only")
    assert "a launch of main (main.cpp:6) will throw" in result.stderr
    assert json.loads(shop.run(program, **no_llvm).splitlines()[0]) == before


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("--target", "sm_50"), "`sm_50` is no target"),
        (("--target", "x86-64,avx2"), "`avx2` is no target"),
        (("--target", " "), "names no target"),
        (("missing", "--target", "sm_90"), "missing: No such file"),
        ((".", "--target", "sm_90"), "no linked program"),
        (("/bin/true", "--target", "sm_90"), "has no kernels"),
        (("--target", "gfx999"), "does not know the AMD GPU `gfx999`"),
        ((), "--target is required"),
    ],
)
def test_bad_input_changes_nothing(shop, program, original, arguments, words):
    result = precompile(shop, program, *arguments)
    assert (result.returncode, result.stdout) == (2, "")
    assert words in result.stderr
    assert program.read_bytes() == original.read_bytes()
    assert list(shop.folder.iterdir()) == [program]


def test_without_objcopy_it_says_so(shop, program, original):
    assert "binutils" in precompile(shop, program, "--target", "x86-64", PATH="/nowhere").stderr
    assert program.read_bytes() == original.read_bytes()
    assert list(shop.folder.iterdir()) == [program]
