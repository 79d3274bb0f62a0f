// These tests cover what DPC++ accepts beyond the standard, and what programs have therefore come to use.
#include "support/testing.hpp"

#include <complex>

namespace {

TEST_CASE("a kernel can take its index by reference") {
  sycl::queue q{sycl::property::queue::in_order()};
  Shared<int> values(q, 8);
  int* p = values.data();
  q.parallel_for(8, [=](auto& i) { p[i] += 1; });
  q.parallel_for(8, [=](auto& i, sycl::kernel_handler) { p[i] += 2; });
  q.parallel_for(sycl::nd_range<1>(8, 4), [=](auto& item) { p[item.get_global_id(0)] += 4; });
  q.submit([&](sycl::handler& h) {
    h.parallel_for_work_group(sycl::range(2), sycl::range(4), [=](auto& group) {
      group.parallel_for_work_item([&](auto& item) { p[item.get_global_id(0)] += 8; });
    });
  });
  q.parallel_for(7, sycl::reduction(p + 7, sycl::plus<>()), [=](auto& i, auto& sum) { sum += p[i]; }).wait();
  CHECK_EACH(values, i, i < 7 ? 15 : 8 * 15);
}

TEST_CASE("a sub-group has DPC++'s older shuffles") {
  skip_without_sub_groups_of(8);
  sycl::queue q;
  Shared<sycl::uint4> found(q, 64);
  q.parallel_for(sycl::nd_range<1>(64, 64), [out = found.data()](sycl::nd_item<1> item) {
     const sycl::sub_group lanes = item.get_sub_group();
     const unsigned lane = lanes.get_local_linear_id();
     lanes.barrier();
     out[item.get_global_id(0)] = {lanes.shuffle(lane, 3), lanes.shuffle_down(lane, 1), lanes.shuffle_up(lane, 1),
                                   lanes.shuffle_xor(lane, 3)};
   }).wait();
  CHECK(sycl::all(found[2] == sycl::uint4(3, 3, 1, 1)));
}

TEST_CASE("a backend prints as in DPC++") {
  std::ostringstream text;
  text << sycl::backend::opencl << ' ' << sycl::backend::cuda << ' ' << sycl::backend::level_zero;
  CHECK(text.str() == "opencl ext_oneapi_cuda ext_oneapi_level_zero");
}

TEST_CASE("the descriptors of SYCL 1.2.1 answer") {
  const sycl::context context;
  const uint32_t before = context.get_info<sycl::info::context::reference_count>();
  const std::vector copies(3, context);
  CHECK(copies[0].get_info<sycl::info::context::reference_count>() == before + 3);
  const sycl::device device;
  CHECK(device.get_info<sycl::info::device::usm_host_allocations>() == device.has(sycl::aspect::usm_host_allocations));
}

TEST_CASE("an nd_range starts empty") { CHECK(sycl::nd_range<3>().get_global_range().size() == 0); }

TEST_CASE("a sub-group has DPC++'s older block loads and stores") {
  skip_without_sub_groups_of(8);
  sycl::queue q;
  Shared<int> values(q, 256);
  std::iota(values.begin(), values.end(), 0);
  q.parallel_for(sycl::nd_range<1>(8, 8), [p = values.data()](sycl::nd_item<1> item) {
     const sycl::ext::oneapi::sub_group lanes = item.get_sub_group();
     if (lanes.get_group_linear_id() != 0) return;
     const sycl::int2 pair = lanes.load<2>(sycl::global_ptr<int>(p));
     lanes.store(p + 128, pair * 2);
     lanes.store(p, lanes.load(p) + 1000);
     if (lanes.leader()) p[255] = static_cast<int>(lanes.get_max_local_range()[0]);
   }).wait();
  const int stride = values[255];
  CHECK(values[3] == 1003);
  CHECK(values[128 + 3] == 2 * 3);
  CHECK(values[128 + stride + 3] == 2 * (stride + 3));
}

TEST_CASE("a command group makes a host accessor for its host task") {
  sycl::queue q;
  sycl::buffer<int> buffer(4);
  q.submit([&](sycl::handler& h) {
    const sycl::accessor out(buffer, h, sycl::write_only, sycl::noinit);
    h.parallel_for(4, [=](size_t i) { out[i] = static_cast<int>(i); });
  });
  q.submit([&](sycl::handler& h) {
    const sycl::host_accessor all(buffer, h);
    h.host_task([=] { all[0] = all[2] + all[3]; });
  });
  q.submit([&](sycl::handler& h) {
    const sycl::accessor in(buffer, h, sycl::range(1), sycl::read_constant);
    const sycl::accessor out(buffer, h, sycl::write_only);
    h.single_task([=] { out[1] = in[0] * 2; });
  });
  const sycl::accessor<int, 1, sycl::access_mode::read_write, sycl::target::host_buffer> all = buffer.get_host_access();
  CHECK(std::vector(all.begin(), all.end()) == std::vector{5, 10, 2, 3});
}

TEST_CASE("a predefined selector converts to a function pointer") {
  int (*const any)(const sycl::device&) = sycl::default_selector_v;
  int (*const cpu)(const sycl::device&) = sycl::cpu_selector_v;
  int (*const gpu)(const sycl::device&) = sycl::gpu_selector_v;
  const sycl::device device(any);
  CHECK(device == sycl::device());
  CHECK((cpu(device) >= 0) == device.is_cpu());
  CHECK((gpu(device) >= 0) == device.is_gpu());
}

TEST_CASE("group algorithms and reductions take vectors and complex numbers") {
  sycl::queue q;
  Shared<sycl::int2> vectors(q, 3, sycl::int2(99));
  Shared<std::complex<float>> sums(q, 8);
  const auto least =
      sycl::reduction(vectors.data(), sycl::minimum<>(), sycl::property::reduction::initialize_to_identity());
  q.parallel_for(sycl::nd_range<1>(8, 8), least,
                 [v = vectors.data(), c = sums.data()](sycl::nd_item<1> item, auto& result) {
                   const int i = static_cast<int>(item.get_local_id(0));
                   const sycl::int2 own(i, -i);
                   result.combine(own + 100);
                   const sycl::int2 most = sycl::reduce_over_group(item.get_group(), own, sycl::maximum<sycl::int2>());
                   const sycl::int2 before = sycl::exclusive_scan_over_group(item.get_group(), own, sycl::plus<>());
                   c[i] = sycl::exclusive_scan_over_group(item.get_group(), std::complex<float>(1, 2), sycl::plus<>());
                   if (i != 4) return;
                   v[1] = most;
                   v[2] = before;
                 })
      .wait();
  CHECK(sycl::all(vectors[0] == sycl::int2(100, 93)));
  CHECK(sycl::all(vectors[1] == sycl::int2(7, 0)));
  CHECK(sycl::all(vectors[2] == sycl::int2(6, -6)));
  CHECK_EACH(sums, i, std::complex<float>(1, 2) * static_cast<float>(i));
  CHECK(sycl::known_identity_v<sycl::bit_and<>, std::byte> == std::byte{0xff});
}

} // namespace
