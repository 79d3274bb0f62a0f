"""Every kernel of the device tests becomes SPIR-V that Khronos's validator and Intel's GPU compiler accept."""

import shutil

import pytest

FP64 = 7


def lower(lowering, image, index, version, variant):
    target = {"family": "spirv", "processor": version, "max_group_size": 1024, "sub_group_size": 16}
    reply, binary = lowering.lower(image, index, target | {"argument_alignment": 8}, variant)
    assert "failure" not in reply, reply
    (lowering.shop.folder / "kernel.spv").write_bytes(binary)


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


@pytest.mark.skipif(not shutil.which("ocloc"), reason="intel-opencl-icd is not installed")
def test_every_kernel_builds_for_intels_gpus(shop, lowering):
    built = 0
    for image, index, facts, variant in lowering.test_kernels():
        if facts["required_sub_group_size"] not in (0, 8, 16, 32):
            continue  # for the test that such a size is refused
        lower(lowering, image, index, "v1.2", variant)
        needs_fp64 = FP64 in [use["aspect"] for use in facts["used_aspects"]]
        device = "skl" if needs_fp64 else ["tgllp", "dg2-g10"][built % 2]
        result = shop.attempt("ocloc", "compile", "-spirv_input", "-file", "kernel.spv", "-device", device)
        assert result.returncode == 0, (facts, device, result.stdout)
        built += 1
    assert built > 100


@pytest.mark.skipif(not shutil.which("spirv-dis"), reason="spirv-tools is not installed")
@pytest.mark.parametrize(("flags", "fused"), [([], True), (["-ffp-contract=off"], False)])
def test_a_driver_may_fuse_unless_the_user_forbids_it(shop, lowering, flags, fused):
    source = "void f(sycl::queue q, float* p) { q.single_task([=] { const float x = p[0] * p[1]; p[0] = x + p[2]; }); }"
    shop.compile("-c", shop.write("a.cpp", source), *flags)
    ((image, _),) = shop.images_in("a.o")
    lower(lowering, image, 0, "v1.2", {})
    text = shop.run("spirv-dis", "kernel.spv")
    assert (" mad " in text, "ContractionOff" in text) == (fused, not fused)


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
