// Each case launches kernels that leave their array, or their valid twins. test_overruns.py reads the warnings.
#include "cases.hpp"

namespace {

/// An array of 1000 elements, and another after it.
struct Arrays {
  Arrays() = default;
  Arrays(const Arrays&) = delete;
  Arrays& operator=(const Arrays&) = delete;
  ~Arrays() {
    queue.wait();
    sycl::free(first, queue);
    sycl::free(second, queue);
  }

  sycl::queue queue = in_order_queue();
  int* first = sycl::malloc_shared<int>(1000, queue);
  int* second = sycl::malloc_shared<int>(1000, queue);
};

/// This is 1 for the mistake, and 0 for its twin.
int more = 0;

void plain(Arrays& arrays) {
  for (int repeat = 0; repeat < 3; ++repeat)
    arrays.queue.parallel_for(1000 + 24 * more, [p = arrays.first](sycl::id<1> i) { p[i] = 1; });
}

void loose_guard(Arrays& arrays) {
  arrays.queue.parallel_for(sycl::nd_range<1>(1024, 64), [p = arrays.first, last = 999 + more](sycl::nd_item<1> item) {
    const int i = static_cast<int>(item.get_group(0) * item.get_local_range(0) + item.get_local_id(0));
    if (i <= last) p[i] = 1;
  });
}

void stencil(Arrays& arrays) {
  arrays.queue.parallel_for(sycl::range(32, 64),
                            [in = arrays.first, out = arrays.second, top = 1 - more](sycl::id<2> at) {
                              const auto y = static_cast<int>(at[0]);
                              const auto x = static_cast<int>(at[1]);
                              if (y < top || y >= 24 || x >= 40) return;
                              out[y * 40 + x] = in[(y - 1) * 40 + x] + in[(y + 1) * 40 + x];
                            });
}

void rows(Arrays& arrays) {
  arrays.queue.parallel_for(10, [in = arrays.first, out = arrays.second, n = 100 + more](sycl::id<1> row) {
    int sum = 0;
    for (int k = 0; k < n; ++k) sum += in[row * 100 + k];
    out[row] = sum;
  });
}

void grid_stride(Arrays& arrays) {
  arrays.queue.parallel_for(64, [p = arrays.first, n = 1000U + more](sycl::item<1> item) {
    for (size_t i = item.get_id(0); i < n; i += item.get_range(0)) p[i] = 1;
  });
}

void inner_pointer(Arrays& arrays) {
  arrays.queue.single_task([p = arrays.first + 990, at = 9 + more] { p[at] = p[-990]; });
}

void accessor(Arrays& arrays) {
  sycl::buffer<int> buffer(1000);
  arrays.queue.submit([&](sycl::handler& group) {
    const sycl::accessor a(buffer, group, sycl::read_only);
    group.parallel_for(500, [=, out = arrays.second, odd = 1 + more](sycl::id<1> i) { out[i] = a[2 * i + odd]; });
  });
}

void reduction(Arrays& arrays) {
  arrays.queue.parallel_for(1000 + more, sycl::reduction(arrays.second, sycl::plus<>()),
                            [in = arrays.first](sycl::id<1> i, auto& sum) { sum += in[i]; });
}

/// The mistake comes after many launches with other arguments, and at an address that has had a larger array.
void late(Arrays& arrays) {
  const auto fill = [&](int* p, size_t count) { arrays.queue.parallel_for(count, [=](sycl::id<1> i) { p[i] = 1; }); };
  for (size_t count = 1; count <= 1000; ++count) fill(arrays.first, count);
  arrays.queue.wait();
  sycl::free(arrays.first, arrays.queue);
  arrays.first = sycl::malloc_shared<int>(1000 - more, arrays.queue);
  fill(arrays.first, 1000);
}

/// None of these is a mistake, though each has an index that could be too large.
void never(Arrays& arrays) {
  sycl::queue& queue = arrays.queue;
  int* const p = arrays.first;
  int* const other = arrays.second;
  queue.fill(other, 0, 1000);
  queue.parallel_for(2000, [=](sycl::id<1> i) {
    if (other[i % 1000] != 0) p[i] = 1;
  });
  queue.single_task([=] {
    for (int i = 0; i < 2000 && other[i] != 0; ++i) p[i] = 1;
  });
  queue.parallel_for(2000, [=](sycl::id<1> i) { p[std::min<size_t>(i, 999)] = 1; });
  queue.parallel_for(2000, [=, is_on = false](sycl::id<1> i) { p[is_on ? i[0] : 0] = 1; });
  const auto distance = (reinterpret_cast<intptr_t>(other) - reinterpret_cast<intptr_t>(p)) / 4;
  queue.parallel_for(1000, [=](sycl::id<1> i) { p[distance + i] = 0; });
}

/// The heap must survive a kernel that writes a little before and after its array.
void heap(Arrays& arrays) {
  std::vector<int*> all(64);
  for (int*& each : all) each = sycl::malloc_shared<int>(10, arrays.queue);
  for (int* p : all) arrays.queue.parallel_for(256, [=](sycl::id<1> i) { p[i - 8] = -1; }).wait();
  for (int* each : all) sycl::free(each, arrays.queue);
}

} // namespace

int main(int, char** arguments) {
  const std::map<std::string, void (*)(Arrays&)> cases{{"plain", plain},
                                                       {"loose-guard", loose_guard},
                                                       {"stencil", stencil},
                                                       {"rows", rows},
                                                       {"grid-stride", grid_stride},
                                                       {"inner-pointer", inner_pointer},
                                                       {"accessor", accessor},
                                                       {"reduction", reduction},
                                                       {"late", late},
                                                       {"never", never},
                                                       {"heap", heap}};
  more = std::string(arguments[2]) == "wrong" ? 1 : 0;
  Arrays arrays;
  cases.at(arguments[1])(arrays);
}
