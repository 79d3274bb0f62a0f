// Kernel properties, the enqueue functions, and the local memory that a kernel has without an accessor.
#include "support/testing.hpp"

#include <numeric>

namespace {

namespace ext = sycl::ext::oneapi::experimental;

constexpr size_t group_size = 32;

unsigned width_of(sycl::nd_item<1> item) { return item.get_sub_group().get_max_local_range()[0]; }

template <uint32_t Size> struct Width {
  void operator()(sycl::nd_item<1> item) const {
    if (item.get_global_id(0) == 0) *out = width_of(item);
  }
  auto get(ext::properties_tag) { return ext::properties{ext::sub_group_size<Size>}; }

  unsigned* out;
};

TEST_CASE_TEMPLATE("a kernel has the sub-group size that its properties give", Size,
                   std::integral_constant<uint32_t, 8>, std::integral_constant<uint32_t, 32>) {
  skip_without_sub_groups_of(Size::value);
  sycl::queue queue{sycl::property::queue::in_order()};
  Shared<unsigned> widths(queue, 4);
  unsigned* const out = widths.data();
  const sycl::nd_range<1> space(64, 64);
  const ext::properties list{ext::work_group_size<64>, ext::sub_group_size<Size::value>};
  queue.parallel_for(space, Width<Size::value>{out});
  queue.parallel_for(space, ext::properties{ext::work_group_size<64>}, Width<Size::value>{out + 1});
  queue.parallel_for(space, list, sycl::reduction(out + 2, sycl::maximum<>()),
                     [](sycl::nd_item<1> item, auto& widest) { widest.combine(width_of(item)); });
  ext::nd_launch(queue, ext::launch_config{space, list}, [=](sycl::nd_item<1> item) {
    if (item.get_global_id(0) == 0) out[3] = width_of(item);
  });
  queue.wait();
  CHECK_EACH(widths, i, Size::value);
}

TEST_CASE("a launch that breaks a kernel's properties is refused") {
  sycl::queue queue;
  const auto nothing = [](sycl::nd_item<2>) {};
  const sycl::nd_range<2> space({8, 8}, {2, 4});
  FAILURE("group-size-mismatch", nd_range,
          queue.parallel_for(space, ext::properties{ext::work_group_size<4, 2>}, nothing));
  FAILURE("group-too-large", nd_range,
          queue.parallel_for(space, ext::properties{ext::max_work_group_size<8, 2>}, nothing));
  FAILURE("group-too-large", nd_range,
          queue.parallel_for(space, ext::properties{ext::max_linear_work_group_size<7>}, nothing));
  FAILURE("kernel-not-supported", kernel_not_supported,
          queue.single_task(ext::properties{ext::device_has<sycl::aspect::ext_intel_matrix>}, [] {}));
  const ext::properties fitting{ext::work_group_size<2, 4>, ext::max_work_group_size<2, 4>,
                                ext::max_linear_work_group_size<8>};
  CHECK(failure_of([&] { queue.parallel_for(space, fitting, nothing).wait(); }).code == "no failure");
  CHECK(ext::work_group_size<2, 4>[1] == 4);
}

TEST_CASE("the enqueue functions take a queue or a handler") {
  constexpr size_t count = 64;
  sycl::queue queue;
  Shared<int> first(queue, count);
  Shared<int> second(queue, count, -1);
  Shared<int> total(queue, 1);
  int* const a = first.data();
  int* const b = second.data();
  ext::fill(queue, a, 3, count);
  ext::barrier(queue);
  ext::parallel_for<class add_index>(queue, count, [=](sycl::id<1> i) { a[i] += static_cast<int>(i); });
  ext::barrier(queue);
  const sycl::event copied =
      ext::submit_with_event(queue, [&](sycl::handler& group) { ext::copy(group, a, b, count); });
  ext::partial_barrier(queue, {copied});
  ext::memset(queue, b, 0, 2 * sizeof(int));
  ext::barrier(queue);
  ext::submit(queue, [&](sycl::handler& group) { ext::single_task(group, [=] { b[0] = 100; }); });
  ext::barrier(queue);
  ext::nd_launch(
      queue, sycl::nd_range<1>(count, 16), [=](sycl::nd_item<1> item, auto& sum) { sum += b[item.get_global_id(0)]; },
      sycl::reduction(total.data(), sycl::plus<>()));
  queue.wait();
  CHECK_EACH(second, i, i == 0 ? 100 : i == 1 ? 0 : i + 3);
  CHECK(total[0] == std::accumulate(second.begin(), second.end(), 0));
  FAILURE("bad-group-size", nd_range, ext::nd_launch(queue, sycl::nd_range<1>(10, 4), [](sycl::nd_item<1>) {}));
}

/// Returns the `value` of the work-item at the other end of the group, by way of `memory`.
int mirrored(sycl::nd_item<1> item, int* memory, int value) {
  const size_t own = item.get_local_id(0);
  memory[own] = value;
  sycl::group_barrier(item.get_group());
  return memory[group_size - 1 - own];
}

size_t mirror_of(size_t i) { return i / group_size * group_size + group_size - 1 - i % group_size; }

int* scratch() { return static_cast<int*>(ext::get_work_group_scratch_memory()); }

SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((ext::nd_range_kernel<1>)) void mirror_ids(int* out) {
  const auto item = sycl::ext::oneapi::this_work_item::get_nd_item<1>();
  out[item.get_global_id(0)] = mirrored(item, scratch(), static_cast<int>(item.get_global_id(0)));
}

TEST_CASE("scratch memory lies beside the local accessors") {
  sycl::queue queue;
  Shared<int> results(queue, 4 * group_size);
  int* const out = results.data();
  const sycl::nd_range<1> space(results.size(), group_size);
  const ext::launch_config config{space, ext::properties{ext::work_group_scratch_size(group_size * sizeof(int))}};
  ext::submit(queue, [&](sycl::handler& group) {
    const sycl::local_accessor<int> other(group_size + 1, group);
    ext::nd_launch(group, config, [=](sycl::nd_item<1> item) {
      const auto id = static_cast<int>(item.get_global_id(0));
      other[item.get_local_id(0)] = 1000 * id;
      out[id] = mirrored(item, scratch(), id) + other[item.get_local_id(0)];
    });
  });
  queue.wait();
  CHECK_EACH(results, i, mirror_of(i) + 1000 * i);

  ext::nd_launch(queue, config, ext::kernel_function<mirror_ids>, out);
  queue.wait();
  CHECK_EACH(results, i, mirror_of(i));

  FAILURE("invalid-argument", invalid, ext::nd_launch(queue, space, ext::kernel_function<mirror_ids>, out));
  const ext::launch_config huge{space, ext::properties{ext::work_group_scratch_size(size_t{1} << 40)}};
  FAILURE("local-memory-exceeded", memory_allocation,
          ext::nd_launch(queue, huge, ext::kernel_function<mirror_ids>, out));
}

ext::work_group_static<int[group_size]> shared_row; // NOLINT(modernize-avoid-c-arrays)

/// Both calls in a kernel get the same variable, though it is not declared static.
int& shared_counter() {
  ext::work_group_static<int> counter{};
  return counter; // NOLINT(clang-analyzer-core.StackAddressEscape)
}

TEST_CASE("each work-group has its own instance of a work_group_static") {
  sycl::queue queue;
  Shared<int> results(queue, 4 * group_size);
  const auto kernel = [out = results.data()](sycl::nd_item<1> item) {
    static ext::work_group_static<int> hundreds;
    const auto id = static_cast<int>(item.get_global_id(0));
    if (item.get_local_id(0) == 0) {
      shared_counter() = 10'000 * static_cast<int>(item.get_group(0));
      hundreds = 500;
    }
    const int other = mirrored(item, shared_row, id);
    out[id] = other + shared_counter() + hundreds;
  };
  queue.parallel_for(sycl::nd_range<1>(results.size(), group_size), kernel).wait();
  CHECK_EACH(results, i, mirror_of(i) + 10'000 * (i / group_size) + 500);
}

// An array is the usual type of a device_global, and these initial values cannot throw.
// NOLINTBEGIN(modernize-avoid-c-arrays, bugprone-throwing-static-initialization)
ext::device_global<int[4]> table;
ext::device_global<const float[3]> weights{0.5, 2, 4};
ext::device_global<int, decltype(ext::properties{ext::device_image_scope, ext::host_access_read})> counter{7};
// NOLINTEND(modernize-avoid-c-arrays, bugprone-throwing-static-initialization)

void count_one(decltype(counter)& variable) {
  sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::device>(variable.get()) += 1;
}

TEST_CASE("a device_global starts at its initial value, and keeps what kernels and copies write") {
  const sycl::device device;
  sycl::queue queue(sycl::context(device), device, sycl::property::queue::in_order());
  std::array<int, 4> values{1, 1, 1, 1};
  queue.copy(table, values.data()).wait();
  CHECK_EACH(values, i, 0);

  values = {10, 20, 30, 40};
  queue.copy(values.data(), table);
  queue.memcpy(table, values.data(), sizeof(int), 3 * sizeof(int));
  queue.parallel_for(3, [](sycl::id<1> i) { table[i] = static_cast<int>(table[i] * weights[i]); });
  queue.parallel_for(100, [](sycl::id<1>) { count_one(counter); });
  queue.single_task([] { table[3] += counter; });
  queue.memcpy(values.data(), table).wait();
  CHECK(values == std::array{5, 40, 120, 117});

  FAILURE("invalid-argument", invalid, queue.copy(values.data(), table, 2, 3));
  FAILURE("invalid-argument", invalid, queue.memcpy(values.data(), table, 1, SIZE_MAX));
}

TEST_CASE("a captured pointer may point into a device_global") {
  const sycl::device device;
  sycl::queue queue(sycl::context(device), device, sycl::property::queue::in_order());
  Shared<int*> address(queue, 1);
  Shared<int> seen(queue, 4);
  queue.single_task([out = address.data()] { *out = table; }).wait();
  queue
      .parallel_for(4,
                    [same = address[0], out = seen.data()](sycl::id<1> i) {
                      same[i] = 1;
                      table[i] = 2;
                      out[i] = same[i];
                    })
      .wait();
  CHECK_EACH(seen, i, 2);
}

TEST_CASE("each context has its own instance of a device_global") {
  const sycl::device device;
  const sycl::context shared(device);
  sycl::queue first(shared, device);
  first.single_task([] { count_one(counter); }).wait();
  const auto value_in = [&](const sycl::context& context) {
    int value = 0;
    sycl::queue(context, device).copy(counter, &value).wait();
    return value;
  };
  CHECK(value_in(shared) == 8);
  CHECK(value_in(sycl::context(device)) == 7);
}

} // namespace

TEST_CASE("a kernel tells how many of its work-groups run at once") {
  using Query = sycl::ext::oneapi::experimental::info::kernel_queue_specific::max_num_work_groups;
  sycl::queue queue;
  const sycl::device device = queue.get_device();
  queue.parallel_for<class Resident>(sycl::nd_range<1>(64, 64), [](sycl::nd_item<1>) {}).wait();
  const sycl::kernel kernel =
      sycl::get_kernel_bundle<Resident, sycl::bundle_state::executable>(queue.get_context()).get_kernel<Resident>();
  const size_t local_bytes = device.get_info<sycl::info::device::local_mem_size>();
  const size_t with_all_memory = kernel.ext_oneapi_get_info<Query>(queue, 64, local_bytes);
  CHECK(with_all_memory >= 1);
  CHECK(with_all_memory <= device.get_info<sycl::info::device::max_compute_units>());
  CHECK(kernel.ext_oneapi_get_info<Query>(queue, sycl::range<2>(8, 8), 0) >= with_all_memory);
  CHECK(kernel.ext_oneapi_get_info<Query>(queue, 64, local_bytes + 1) == 0);
}
