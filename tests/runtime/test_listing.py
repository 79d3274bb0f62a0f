"""A device that cannot run SYCL kernels is listed only if its backend is asked for."""

import pytest

BODY = """size_t in_platforms = 0, known = 0, scored = 0;
const auto is_opencl = [](const auto& each) { return each.get_backend() == sycl::backend::opencl; };
for (const sycl::platform& each : sycl::platform::get_platforms()) in_platforms += is_opencl(each);
for (const candor::BackendStatus& each : candor::backend_status())
  if (each.backend == sycl::backend::opencl) known += each.devices.size();
sycl::device([&](const sycl::device& each) { scored += is_opencl(each); return 1; });
const std::vector<sycl::device> all = sycl::device::get_devices();
std::printf("%zu: %td %zu %zu %zu", known, std::count_if(all.begin(), all.end(), is_opencl), in_platforms, scored,
            DPCTLDeviceMgr_GetNumDevices(DPCTL_OPENCL));"""

HEADERS = "#include <algorithm>\n#include <candor/backends.hpp>\n#include <syclinterface/dpctl_sycl_device_manager.h>"


@pytest.fixture(scope="module")
def program(shared_shop):
    return shared_shop.program(BODY, "-lcandor_c", before=HEADERS)


@pytest.mark.parametrize(("selector", "count"), [("", 0), ("*:cpu", 0), ("!cuda:*", 0), ("*:*; OpenCL:cpu", 1)])
def test_only_a_selector_that_names_the_backend_lists_it(shared_shop, program, driver, selector, count):
    settings = driver("debian-pocl") | {"ONEAPI_DEVICE_SELECTOR": selector}  # its driver takes no SPIR-V
    assert shared_shop.run(program, **settings) == f"1: {count} {count} {count} {count}"
    assert "cannot run SYCL kernels" in shared_shop.attempt(shared_shop.build / "bin/sycl-ls", **settings).stdout
