"""A driver may allow a kernel smaller work-groups than its device has."""


def test_a_range_is_launched_within_the_kernels_own_limit(shop, driver):
    body = """
    int* sums = sycl::malloc_shared<int>(2, q);
    sums[0] = sums[1] = 0;
    using Atomic = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>;
    q.parallel_for(10000, [=](size_t i) { Atomic{sums[0]} += i; }).wait();
    q.parallel_for(sycl::range(100, 70), [=](sycl::item<2> item) { Atomic{sums[1]} += item.get_linear_id(); }).wait();
    std::printf("%d %d", sums[0], sums[1]);"""
    assert shop.run(shop.program(body), **driver("opencl-stand-in"), STAND_IN_KERNEL_GROUP=48) == "49995000 24496500"


def test_a_gpu_can_be_told_to_offer_only_its_native_sub_groups(shop, driver):
    program = shop.program(
        'for (size_t size : q.get_device().get_info<sycl::info::device::sub_group_sizes>()) std::printf("%zu ", size);'
    )
    assert shop.run(program, **driver("cuda-stand-in")) == "8 16 32 "
    assert shop.run(program, **driver("cuda-stand-in"), CANDOR_SMALL_SUB_GROUPS="Off") == "32 "
