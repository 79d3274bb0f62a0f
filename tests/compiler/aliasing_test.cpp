// A work-item sees its own stores, however its pointers reach the memory and in whatever pattern.
#include "support/testing.hpp"

#include <candor/checks.hpp>

namespace {

constexpr int count = 1024;

/// `view + lower` is the start of `array`, but `view` itself points into another allocation.
struct OffsetView {
  explicit OffsetView(const sycl::queue& queue)
      : decoy(queue, count), array(queue, count, 1), out(queue, count), view(decoy.data()),
        lower((reinterpret_cast<intptr_t>(array.data()) - reinterpret_cast<intptr_t>(view)) / intptr_t{sizeof(int)}) {}

  Shared<int> decoy;
  Shared<int> array;
  Shared<int> out;
  int* view;
  intptr_t lower;
};

/// Runs `store(view, lower, i, value)` between two loads of `array[i]`.
template <class Store> std::ptrdiff_t first_stale(const Store& store) {
  sycl::queue queue;
  OffsetView v(queue);
  queue.parallel_for(count, [=, view = v.view, lower = v.lower, array = v.array.data(), out = v.out.data()](size_t i) {
    store(view, lower, i, array[i] + 1);
    out[i] = array[i];
  });
  queue.wait();
  return first_wrong(v.out, [](size_t) { return 2; });
}

template <int Stride> void check_components(sycl::queue& queue, int axis) {
  Shared<float> values(queue, Stride * count, 1);
  Shared<float> sums(queue, count);
  queue.parallel_for(count, [=, values = values.data(), sums = sums.data()](size_t i) {
    values[Stride * i + axis] = 10 * values[Stride * i];
    float sum = 0;
    for (int component = 1; component < Stride; ++component) sum += values[Stride * i + component];
    sums[i] = sum;
  });
  queue.wait();
  CHECK_EACH(sums, i, Stride + 8);
}

} // namespace

// C++ leaves such pointers undefined, so checked mode reports them.
TEST_CASE("a pointer may reach another allocation than the one that it points into") {
  skip_unless(!candor::is_checking(), "checked mode reports such a pointer");
  CHECK(first_stale([](int* view, intptr_t lower, intptr_t i, int value) { view[lower + i] = value; }) == -1);
  const auto counting_up = [](int* view, intptr_t lower, intptr_t i, int value) {
    for (intptr_t k = lower; k < lower + count; ++k)
      if (k - lower == i) view[k] = value;
  };
  CHECK(first_stale(counting_up) == -1);
  CHECK(first_stale([](int* view, intptr_t lower, intptr_t i, int value) {
          for (intptr_t k = lower + i; k >= lower; k -= count) view[k] = value;
        }) == -1);
  CHECK(first_stale([](int* view, intptr_t lower, intptr_t i, int value) {
          std::memcpy(view + lower + i, &value, value / 2 * sizeof value);
        }) == -1);
}

TEST_CASE("an index from memory may lead a pointer into another allocation") {
  skip_unless(!candor::is_checking(), "checked mode reports such a pointer");
  sycl::queue queue;
  OffsetView v(queue);
  Shared<intptr_t> indices(queue, count);
  for (int i = 0; i < count; ++i) indices[i] = v.lower + i;
  const auto run = [&, view = v.view, indices = indices.data(), array = v.array.data(), out = v.out.data()](auto work) {
    queue.parallel_for(count, [=](size_t i) { out[i] = work(view[indices[i]], array[i]); }).wait();
  };
  run([](int& by_view, const int& direct) {
    by_view = direct + 1;
    return direct;
  });
  CHECK_EACH(v.out, i, 2);
  run([](const int& by_view, int& direct) {
    direct = by_view + 1;
    return by_view;
  });
  CHECK_EACH(v.out, i, 3);
}

TEST_CASE("parts of one allocation may come to overlap, by as little as one element") {
  sycl::queue queue;
  for (const int distance : {count, count - 1}) {
    Shared<int> all(queue, 2 * count, 1);
    Shared<int> out(queue, 1);
    queue.parallel_for(count, [a = all.data(), b = all.data() + distance, out = out.data()](size_t i) {
      if (i != 0) return;
      a[count - 1 - i] = b[i] + 1;
      *out = b[i];
    });
    queue.wait();
    CHECK(out[0] == (distance == count ? 1 : 2));
  }
}

TEST_CASE("a captured number alone may make two pointers alias") {
  sycl::queue queue;
  Shared<int> all(queue, 2 * count, 1);
  Shared<int> out(queue, count);
  for (const int16_t shift : {0, 0, -count}) {
    queue.parallel_for(count, [shift, a = all.data(), b = all.data() + count, out = out.data()](int i) {
      b[i + shift] = a[i] + 1;
      out[i] = a[i];
    });
    queue.wait();
    CHECK_EACH(out, i, shift == 0 ? 1 : 2);
  }
}

TEST_CASE("a strided load follows a store to a component that is chosen at run time") {
  sycl::queue queue;
  check_components<2>(queue, 1);
  check_components<3>(queue, 1);
  check_components<4>(queue, 2);
}

TEST_CASE("strided stores keep their order when two pointers are equal") {
  sycl::queue queue;
  Shared<int> pairs(queue, 2 * count);
  queue.parallel_for(count, [a = pairs.data(), b = pairs.data()](size_t i) {
    a[2 * i] = 1;
    b[2 * i] = 2;
    a[2 * i + 1] = 3;
  });
  queue.wait();
  CHECK_EACH(pairs, i, 2 + i % 2);
}
