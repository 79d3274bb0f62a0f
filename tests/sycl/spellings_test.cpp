// Signatures of the standard that are easy to miss, and spellings that only DPC++ promises.
#include "support/testing.hpp"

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

TEST_CASE("a braced list is the right side of an assignment") {
  sycl::int4 v{1, 1, 1, 1};
  v += {1, 2, 3, 4};
  v.lo() *= {2, 3};
  v.hi() = {7, 8};
  CHECK(sycl::all(v == sycl::int4(4, 9, 7, 8)));
  sycl::mint2 m{1, 1};
  m -= {2, 3};
  CHECK(sycl::all(m == sycl::mint2(-1, -2)));
  sycl::id<2> index{1, 2};
  index += {10, 20};
  CHECK(index == sycl::id<2>(11, 22));
}

TEST_CASE("a vec is loaded and stored with a named address space, or through an accessor") {
  constexpr auto global = sycl::access::address_space::global_space;
  std::array<int, 8> values{1, 2};
  {
    sycl::buffer buffer(values);
    sycl::queue().submit([&](sycl::handler& h) {
      const sycl::accessor all(buffer, h);
      h.single_task([=] {
        sycl::int2 v;
        v.load<global>(0, sycl::raw_global_ptr<const int>(&all[0]));
        (v * 2).store<global, sycl::access::decorated::no>(1, sycl::raw_global_ptr<int>(&all[0]));
        v.load<global>(1, all.get_pointer());
        (v * 2).store(2, all);
        v.load(2, all);
        (v * 2).store(3, all.get_pointer());
      });
    });
  }
  CHECK(values == std::array{1, 2, 2, 4, 4, 8, 8, 16});
}

TEST_CASE("a sub-group has DPC++'s older shuffles") {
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

TEST_CASE("an nd_range starts empty, and a span converts to bytes") {
  CHECK(sycl::nd_range<3>().get_global_range().size() == 0);
  int values[2] = {};
  sycl::as_writable_bytes(sycl::span(values))[4] = std::byte{9};
  CHECK(values[1] == 9);
  CHECK(decltype(sycl::as_bytes(sycl::span(values)))::extent == 8);
}

} // namespace
