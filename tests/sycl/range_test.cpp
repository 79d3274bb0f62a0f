#include "support/testing.hpp"

TEST_CASE("ids and ranges compute by element, and a one-dimensional id is also a number") {
  static_assert(sycl::range(2, 3, 4).size() == 24);
  static_assert(sycl::id(1, 2) + sycl::range(10, 20) * 2 == sycl::id(21, 42));
  static_assert(10 - sycl::id(3) == 7 && sycl::id(3) * 0.5 == 1.5 && sycl::id(3) < 4);
  sycl::id<2> at(4, 6);
  at /= 2;
  CHECK((at++ == sycl::id(2, 3)));
  CHECK((at == sycl::id(3, 4)));
}

TEST_CASE("a range kernel takes an item, an id, a number or auto") {
  sycl::queue queue({sycl::property::queue::in_order()});
  Shared<int> values(queue, 1001);
  int* p = values.data();
  queue.parallel_for(1001, [=](sycl::item<1> i) { p[i] += static_cast<int>(i.get_range(0)); });
  queue.parallel_for({1001}, [=](sycl::id<1> i) { p[i] += 1; });
  queue.parallel_for<class Named>(sycl::range(1001), [=](int i) { p[i] += i; });
  queue.parallel_for(sycl::range<1>(1001), [=](auto i) { p[i.get_linear_id()] += 1; });
  queue.parallel_for({7, 11, 13}, [=](sycl::item<3, false> i) { p[i.get_linear_id()] += 1; });
  queue.parallel_for(0, [=](sycl::id<1>) { p[0] = -1; }).wait();
  CHECK_EACH(values, i, 1004 + i);
}

TEST_CASE("a plain range of any shape runs each work-item once") {
  sycl::queue queue;
  for (const sycl::range<3> shape : {sycl::range(1, 1, 1),
                                     {3, 5, 257},
                                     {1, 300000, 1},
                                     {4500000, 1, 1},
                                     {70000, 3, 2},
                                     {2, 600000, 3},
                                     {1, 20000000, 1}}) {
    Shared<unsigned char> runs(queue, shape.size());
    queue
        .parallel_for(shape,
                      [=, out = runs.data()](sycl::item<3> item) {
                        out[(item[0] * shape[1] + item[1]) * shape[2] + item[2]] += item.get_range() == shape ? 1 : 100;
                      })
        .wait();
    CHECK_EACH(runs, i, 1);
  }
}

TEST_CASE("more work-items than an int can count need no flag") {
  sycl::queue queue;
  constexpr size_t count = 2147483712;
  Shared<size_t> last(queue, 2);
  size_t* p = last.data();
  queue
      .parallel_for(count,
                    [=](size_t i) {
                      if (i >= count - 1) p[0] = i;
                    })
      .wait();
  queue
      .parallel_for(sycl::nd_range<1>(count, 64),
                    [=](sycl::nd_item<1> item) {
                      if (item.get_global_id(0) >= count - 1) p[1] = item.get_global_id(0);
                    })
      .wait();
  CHECK_EACH(last, i, count - 1);

  p[0] = 0;
  queue.parallel_for(count, sycl::reduction(p, sycl::plus<>()), [](size_t i, auto& sum) { sum += i; }).wait();
  CHECK(p[0] == count / 2 * (count - 1));
}

TEST_CASE("an nd_item's ids agree with each other in three dimensions") {
  sycl::queue queue;
  const sycl::nd_range<3> space({4, 6, 10}, {2, 3, 5});
  Shared<size_t> codes(queue, 240);
  queue
      .parallel_for(space,
                    [=, out = codes.data()](sycl::nd_item<3> item) {
                      const sycl::group<3> group = item.get_group();
                      const bool agree =
                          item.get_global_id() == group.get_group_id() * item.get_local_range() + item.get_local_id() &&
                          item.get_nd_range() == space && item.get_group_range() == sycl::range(2, 2, 2);
                      out[item.get_global_linear_id()] =
                          agree ? item.get_group_linear_id() * 100 + item.get_local_linear_id() : 9999;
                    })
      .wait();
  CHECK_EACH(codes, i,
             (i / 60 / 2 * 4 + i / 10 % 6 / 3 * 2 + i % 10 / 5) * 100 + i / 60 % 2 * 15 + i / 10 % 3 * 5 + i % 5);
}

TEST_CASE("an nd_item answers for its last dimension when it is asked for a later one") {
  sycl::queue queue;
  Shared<size_t> codes(queue, 12);
  queue
      .parallel_for(sycl::nd_range<1>(12, 4),
                    [out = codes.data()](sycl::nd_item<1> item) {
                      out[item.get_global_id(2)] =
                          item.get_local_range(2) * 100 + item.get_group(2) * 10 + item.get_local_id(1);
                    })
      .wait();
  CHECK_EACH(codes, i, 400 + i / 4 * 10 + i % 4);
}

TEST_CASE("the offsets of SYCL 1.2.1 shift the ids, but not the linear ids") {
  sycl::queue queue({sycl::property::queue::in_order()});
  Shared<size_t> codes(queue, 12);
  size_t* p = codes.data();
  queue.parallel_for(sycl::range(3, 4), sycl::id(10, 20),
                     [=](sycl::item<2> i) { p[i.get_linear_id()] = i[0] * 100 + i[1]; });
  queue.parallel_for(sycl::nd_range<1>(12, 4, 5000),
                     [=](sycl::nd_item<1> i) { p[i.get_global_linear_id()] += i.get_global_id(0); });
  queue.wait();
  CHECK_EACH(codes, i, (10 + i / 4) * 100 + 20 + i % 4 + 5000 + i);
}
