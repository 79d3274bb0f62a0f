"""The extensions that need the compiler: their errors, their variables across files, and their code for each GPU."""

import re
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
EXT = "namespace ext = sycl::ext::oneapi::experimental;\n"


def errors_of(shop, source):
    result = shop.attempt(shop.compiler, "-fsyntax-only", shop.write("a.cpp", EXT + source))
    assert result.returncode != 0
    return result.stderr


def extensions_named_in(text):
    names = re.findall(r"note: this belongs to (\w+), an extension of DPC\+\+ that Candor does not implement", text)
    return list(dict.fromkeys(names))  # Clang may report one name twice, before and after it has corrected a typo.


def test_an_error_names_the_extension_that_is_missing(shop):
    source = """
    using namespace ext::ipc_memory;
    void f(sycl::queue q, sycl::handler& h) {
      ext::physical_mem memory(q);
      sycl::ext::intel::experimental::esimd::wait();
      h.ext_oneapi_memcpy2d();
      int own = uniform + pipe_of_mine;
    }
    #include <sycl/ext/intel/fpga_extensions.hpp>
    """
    assert extensions_named_in(errors_of(shop, source)) == [
        "sycl_ext_oneapi_inter_process_communication",
        "sycl_ext_oneapi_virtual_mem",
        "sycl_ext_intel_esimd",
        "sycl_ext_oneapi_memcpy2d",
        "sycl_ext_intel_fpga",
    ]


def test_the_manual_lists_the_missing_extensions_and_none_has_a_macro():
    table = (ROOT / "src/compiler/plugin/missing_extensions.def").read_text()
    missing = re.findall(r"^CANDOR_MISSING\((\w+),", table, re.MULTILINE)
    section = (ROOT / "docs/extensions.md").read_text().split("## Missing extensions")[1]
    rows = re.findall(r"^\| `sycl_ext_(\w+)_` \|(.*)", section, re.MULTILINE)
    assert [f"{vendor}_{name}" for vendor, names in rows for name in re.findall(r"`(\w+)`", names)] == missing
    macros = (ROOT / "include/sycl/ext/feature_macros.hpp").read_text().split()
    assert [name for name in missing if f"SYCL_EXT_{name.upper()}" in macros] == []


def test_properties_that_contradict_each_other_are_an_error(shop):
    source = """
    struct Narrow {
      void operator()(sycl::nd_item<1>) const {}
      auto get(ext::properties_tag) const { return ext::properties{ext::sub_group_size<8>}; }
    };
    void f(sycl::queue q, sycl::nd_range<1> space) {
      q.parallel_for(space, ext::properties{ext::sub_group_size<8>}, Narrow());
      q.parallel_for(space, ext::properties{ext::sub_group_size<16>}, Narrow());
      q.parallel_for(space, ext::properties{ext::work_group_size<4>},
                     [](sycl::nd_item<1>) [[sycl::reqd_work_group_size(8)]] {});
    }
    """
    found = re.findall(r"error: 'sycl::(\w+)' contradicts another", errors_of(shop, source))
    assert sorted(found) == ["sub_group_size", "work_group_size"]


def test_files_share_an_external_device_global_and_not_a_static_one(shop):
    """The library names its own variable only in the device parse."""
    library = """
    SYCL_EXTERNAL ext::device_global<int> shared{100};
    static ext::device_global<int> own{20};
    SYCL_EXTERNAL int take() {
    #ifdef __SYCL_DEVICE_ONLY__
      return shared += own++;
    #else
      return 0;
    #endif
    }
    """
    shop.compile("-shared", "-fPIC", shop.write("other.cpp", EXT + library), "-o", "libother.so")
    before = """
    SYCL_EXTERNAL extern ext::device_global<int> shared;
    static ext::device_global<int> own{3};
    SYCL_EXTERNAL int take();
    """
    body = """
    q.single_task([] { own += take(); }).wait();
    q.single_task([] { take(), shared += own; }).wait();
    int values[2];
    q.copy(shared, values).wait();
    q.copy(own, values + 1).wait();
    std::printf("%d %d", values[0], values[1]);
    """
    program = shop.program(body, "-O2", "libother.so", "-Wl,-rpath,$ORIGIN", before=EXT + before)
    assert shop.run(program) == "264 123"
    assert shop.run(program, CANDOR_CHECK=1) == "264 123"


TARGETS = {
    "ptx": {"processor": "sm_70", "features": "+ptx77", "sub_group_size": 32},
    "amdgcn": {"processor": "gfx90a", "sub_group_size": 64},
    "spirv": {"processor": "v1.2", "sub_group_size": 16, "argument_alignment": 8},
}


@pytest.mark.extended
@pytest.mark.parametrize("family", TARGETS)
def test_every_kernel_of_the_extensions_lowers_for_a_gpu(shop, lowering, family):
    target = {"family": family, "max_group_size": 1024} | TARGETS[family]
    validator = {"ptx": ["ptxas", "-arch=sm_90", "-O0"], "spirv": ["spirv-val"]}.get(family)
    implicit_kinds = set()
    binaries = b""
    for image, kernels in shop.images_in(shop.build / "tests/extension_tests"):
        for index, facts in enumerate(kernels):
            reply, binary = lowering.lower(image, index, target, {})
            if family == "spirv" and "readcyclecounter" in reply.get("failure", {}).get("message", ""):
                continue  # SPIR-V has no clock.
            assert "failure" not in reply, (facts, reply)
            implicit_kinds |= {argument["kind"] for argument in reply["lowered"]["implicit_arguments"]}
            binaries += binary
            if validator and shutil.which(validator[0]):
                (shop.folder / f"kernel.{family}").write_bytes(binary)
                result = shop.attempt(*validator, f"kernel.{family}")
                assert result.returncode == 0, (facts, result.stderr)
    assert implicit_kinds == {0, 1, 2}
    if family == "ptx":
        # The members of a fragment are in a register.
        assert re.search(rb"bar\.warp\.sync\s+%r", binaries)
        assert re.search(rb"shfl\.sync\.idx\.b32[^;]*, %r\d+;", binaries)
