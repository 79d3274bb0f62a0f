"""AMD's atomic instructions serve the device's own memory, and loops of compare-and-swap serve any other."""

import os
import re
from pathlib import Path

import pytest

OBJDUMP = Path(os.environ.get("CANDOR_LLVM_DIR", "/usr/lib/llvm-22")) / "bin/llvm-objdump"

BEFORE = """
#include <dlfcn.h>
template <class T> using Atomic = sycl::atomic_ref<T, sycl::memory_order::relaxed, sycl::memory_scope::device>;

/// The two words that end the arguments of the latest launch.
std::array<uintptr_t, 2> last_span() {
  void* function = dlsym(dlopen("libamdhip64.so.7", RTLD_NOW | RTLD_NOLOAD), "stand_in_last_arguments");
  const std::string& block = *reinterpret_cast<const std::string* (*)()>(function)();
  std::array<uintptr_t, 2> span;
  std::memcpy(&span, &block[block.size() - sizeof span], sizeof span);
  return span;
}
"""

BODY = """
int* where = sycl::malloc_device<int>(64, q);
for (const auto kind : {sycl::usm::alloc::device, sycl::usm::alloc::shared, sycl::usm::alloc::host}) {
  int* all = sycl::malloc<int>(100, q, kind);
  q.parallel_for<class maximum>(64, [=, bins = all + 10](int i) { Atomic<int>(bins[where[i]]).fetch_max(i); }).wait();
  const auto [first, bytes] = last_span();
  std::printf("%d %zu\\n", first == reinterpret_cast<uintptr_t>(all), bytes);
}
sycl::buffer<double> sums(50);
q.submit([&](sycl::handler& h) {
  const sycl::accessor bins(sums, h);
  h.parallel_for<class real_difference>(64, [=](int i) { Atomic<double>(bins[where[i]]) -= i; });
}).wait();
std::printf("%zu\\n", last_span()[1]);
q.parallel_for<class difference>(64, [=](int i) { Atomic<int>(where[where[i]]) -= i; }).wait();
"""


@pytest.fixture(scope="module")
def program(shared_shop):
    return shared_shop.program(BODY, before=BEFORE)


@pytest.mark.parametrize(
    ("kernel", "processor", "operations", "spans"),
    [
        ("maximum", "gfx90a", {"smax", "cmpswap"}, 1),
        ("maximum", "gfx1100", {"max_i32", "cmpswap_b32"}, 1),
        ("maximum", "gfx942", {"smax"}, 0),
        ("real_difference", "gfx90a", {"add_f64", "cmpswap_x2"}, 1),
        ("real_difference", "gfx1100", {"cmpswap_b64"}, 0),
        ("difference", "gfx90a", {"add"}, 0),
    ],
)
def test_the_instruction_is_added_where_it_gains(shop, lowering, program, kernel, processor, operations, spans):
    [(image, kernels)] = shop.images_in(program)
    index = [facts["name"].rpartition(":")[2] for facts in kernels].index(kernel)
    target = {"family": "amdgcn", "processor": processor, "sub_group_size": 32 if processor == "gfx1100" else 64}
    reply, binary = lowering.lower(image, index, target | {"max_group_size": 1024}, {})
    (shop.folder / "kernel.co").write_bytes(binary)
    assert set(re.findall(r"_atomic_(\w+)", shop.run(OBJDUMP, "-d", "kernel.co"))) == operations
    assert len(reply["lowered"]["atomic_captures"]) == spans


def test_only_device_memory_and_buffers_get_a_span(shop, driver, program):
    assert shop.run(program, **driver("hip-stand-in")).splitlines() == ["1 400", "0 0", "0 0", "400"]
