"""Every kernel of the device tests becomes SPIR-V that Khronos's validator and Intel's GPU compiler accept."""

import re
import shutil

import pytest

FP64 = 7


def lower(lowering, image, index, version, variant):
    """Writes kernel.spv, and returns what the runtime is told of it."""
    target = {"family": "spirv", "processor": version, "max_group_size": 1024, "sub_group_size": 16}
    reply, binary = lowering.lower(image, index, target | {"argument_alignment": 8}, variant)
    assert "failure" not in reply, reply
    (lowering.shop.folder / "kernel.spv").write_bytes(binary)
    return reply["lowered"]


def build_for(shop, device):
    """Builds kernel.spv for one of Intel's GPUs, and returns the text that describes the result to the driver."""
    output = "--format", "zebin", "-output", "kernel.zebin", "-output_no_suffix"
    result = shop.attempt("ocloc", "compile", "-spirv_input", "-file", "kernel.spv", "-device", device, *output)
    assert result.returncode == 0, (device, result.stdout)
    return shop.run("readelf", "--string-dump=.ze_info", "kernel.zebin")


def only_image(shop, source):
    shop.compile("-c", shop.write("a.cpp", source))
    ((image, _),) = shop.images_in("a.o")
    return image


@pytest.mark.extended
@pytest.mark.skipif(not shutil.which("spirv-val"), reason="spirv-tools is not installed")
@pytest.mark.parametrize("version", ["v1.2", "v1.4"])
def test_every_kernel_is_valid_and_needs_fp64_only_if_its_source_does(shop, lowering, version):
    texts = []
    for image, index, facts, variant in lowering.test_kernels():
        lower(lowering, image, index, version, variant)
        result = shop.attempt("spirv-val", "--target-env", f"spv{version[1:]}", "kernel.spv")
        assert result.returncode == 0, (facts, result.stderr)
        texts.append(shop.run("spirv-dis", "kernel.spv"))
        if "OpCapability Float64" in texts[-1]:
            assert FP64 in [use["aspect"] for use in facts["used_aspects"]], facts
    assert len(texts) > 100


@pytest.mark.extended
@pytest.mark.skipif(not shutil.which("ocloc"), reason="intel-opencl-icd is not installed")
def test_every_kernel_builds_for_intels_gpus(shop, lowering):
    built = 0
    for image, index, facts, variant in lowering.test_kernels():
        if facts["required_sub_group_size"] not in (0, 8, 16, 32):
            continue  # for the test that such a size is refused
        lower(lowering, image, index, "v1.2", variant)
        needs_fp64 = FP64 in [use["aspect"] for use in facts["used_aspects"]]
        devices = ["skl" if needs_fp64 else ["tgllp", "dg2-g10"][built % 2]]
        if facts["required_sub_group_size"] != 8:  # Data Center Max has no sub-groups of 8
            devices.append("pvc")
        for device in devices:
            result = shop.attempt("ocloc", "compile", "-spirv_input", "-file", "kernel.spv", "-device", device)
            assert result.returncode == 0, (facts, device, result.stdout)
        built += 1
    assert built > 100


@pytest.mark.skipif(not shutil.which("spirv-dis"), reason="spirv-tools is not installed")
@pytest.mark.parametrize(("flags", "fused"), [([], True), (["-ffp-contract=off"], False)])
def test_lowering_fuses_unless_the_user_forbids_it_and_a_driver_never_does(shop, lowering, flags, fused):
    source = "void f(sycl::queue q, float* p) { q.single_task([=] { const float x = p[0] * p[1]; p[0] = x + p[2]; }); }"
    shop.compile("-c", shop.write("a.cpp", source), *flags)
    ((image, _),) = shop.images_in("a.o")
    lower(lowering, image, 0, "v1.2", {})
    text = shop.run("spirv-dis", "kernel.spv")
    assert (" fma " in text, "ContractionOff" in text) == (fused, True)


GROUPS = """
void submit(sycl::queue q, unsigned long* out) {
  q.submit([&](sycl::handler& h) {
    sycl::local_accessor<Counter> counter(1, h);
    h.parallel_for(sycl::nd_range<2>({64, 64}, {8, 64}), [=](sycl::nd_item<2> item) {
      using Atomic = sycl::atomic_ref<Counter, sycl::memory_order::relaxed, sycl::memory_scope::work_group>;
      out[item.get_global_linear_id()] = Atomic(counter[0])++ + LANE;
    });
  });
}"""


@pytest.mark.extended
@pytest.mark.skipif(not shutil.which("ocloc"), reason="intel-opencl-icd is not installed")
@pytest.mark.parametrize(("counter", "padding"), [("unsigned", 0), ("unsigned long", 128)])
def test_local_memory_is_padded_where_intels_compiler_puts_its_own_first(shop, lowering, counter, padding):
    image = only_image(shop, f"using Counter = {counter};\n#define LANE 0{GROUPS}")
    assert lower(lowering, image, 0, "v1.2", {})["static_local_bytes"] == padding
    assert ("slm_size:" in build_for(shop, "dg2-g10")) == (padding != 0)


@pytest.mark.extended
@pytest.mark.skipif(not shutil.which("ocloc"), reason="intel-opencl-icd is not installed")
@pytest.mark.parametrize(("lane", "size"), [("0", "64, 8, 1"), ("item.get_sub_group().get_local_id()[0]", "512, 1, 1")])
def test_intels_compiler_is_told_the_group_that_is_launched(shop, lowering, lane, size):
    image = only_image(shop, f"using Counter = unsigned;\n#define LANE {lane}{GROUPS}")
    lower(lowering, image, 0, "v1.2", {"local": [64, 8, 1]})
    assert f"required_work_group_size: [ {size} ]" in build_for(shop, "pvc")
    lower(lowering, image, 0, "v1.2", {})
    assert "required_work_group_size" not in build_for(shop, "pvc")


def stores_through_pointer_from_global_memory(text):
    """Intel's driver makes USM resident for a kernel that does."""
    definitions = {line[0]: line[2:] for line in map(str.split, text.splitlines()) if line[1:2] == ["="]}

    def comes_from_global_memory(value):
        operation, _, source, *_ = [*definitions[value], "", ""]
        if operation == "OpLoad":
            return "CrossWorkgroup" in definitions[source][1]
        return bool(re.search("ConvertUToPtr|Bitcast|AccessChain", operation)) and comes_from_global_memory(source)

    return any(comes_from_global_memory(address) for address in re.findall(r"OpStore (%\w+)", text))


@pytest.mark.skipif(not shutil.which("spirv-dis"), reason="spirv-tools is not installed")
@pytest.mark.parametrize(("row", "marked"), [("1", False), ("i % 3", True)])
def test_a_kernel_that_indexes_captured_pointers_shows_an_indirect_access(shop, lowering, row, marked):
    source = (
        f"void f(sycl::queue q, std::array<int*, 3> p) {{ q.parallel_for(64, [=](size_t i) {{ p[{row}][i] = 1; }}); }}"
    )
    lower(lowering, only_image(shop, source), 0, "v1.2", {})
    assert stores_through_pointer_from_global_memory(shop.run("spirv-dis", "kernel.spv")) == marked


@pytest.mark.skipif(not shutil.which("spirv-dis"), reason="spirv-tools is not installed")
@pytest.mark.parametrize(("index", "bounded"), [("i & 3", False), ("p[0] % 5", True)])
def test_a_private_array_is_not_read_at_an_index_that_a_driver_may_have_skipped(shop, lowering, index, bounded):
    """Intel's CPU runtime then crashes or not, by what a register holds, so this looks at the code."""
    source = f"""void f(sycl::queue q, unsigned* p) {{ q.parallel_for(64, [=](size_t i) {{
      unsigned own[5] = {{1, 2, 3, 4, 5}};
      own[i / 2 & 3] = i;
      if (p[i] == 7) p[i] = own[{index}];
    }}); }}"""
    lower(lowering, only_image(shop, source), 0, "v1.2", {})
    text = shop.run("spirv-dis", "kernel.spv")
    indices = re.findall(r"AccessChain %_ptr_Function_uint %\w+ (%\d+)$", text, re.MULTILINE)
    assert indices
    assert any(f" {index} = OpSelect" in text for index in indices) == bounded


@pytest.mark.skipif(not shutil.which("spirv-dis"), reason="spirv-tools is not installed")
def test_two_forms_that_intels_cpu_runtime_gets_wrong_in_large_kernels_are_avoided(shop, lowering):
    source = """void f(sycl::queue q, unsigned* p, size_t n) {
      q.parallel_for(sycl::nd_range<1>(64, 32), [=](sycl::nd_item<1> item) {
        unsigned state = p[0];
        for (unsigned round = 0, rounds = 1 + state % 3; round < rounds; ++round) {
          p[n - 1 - item.get_global_id(0)] += state;
          sycl::group_barrier(item.get_group());
          if ((state = state * 5 + 1) % 4 == 1) break;
        }
      });
    }"""
    lower(lowering, only_image(shop, source), 0, "v1.2", {})
    text = shop.run("spirv-dis", "kernel.spv")
    complements_id = bool(re.search(r"OpBitwiseXor %ulong .*18446744073709551615|OpNot %ulong", text))
    exits_by_select = "OpSelect %bool" in text
    assert (complements_id, exits_by_select) == (False, False)


def test_lowering_for_the_cpu_in_between_changes_nothing(shop, driver):
    body = """
    for (const sycl::device& device : {q.get_device(), sycl::device::get_devices().back()}) {
      sycl::queue each(device);
      int* sum = sycl::malloc_shared<int>(1, each);
      *sum = 0;
      each.parallel_for(100, sycl::reduction(sum, sycl::plus<>()), [](size_t i, auto& total) { total += i; }).wait();
      std::printf("%d ", *sum);
    }"""
    assert shop.run(shop.program(body), **driver("cpu,intel")) == "4950 4950 "
