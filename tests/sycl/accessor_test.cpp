#include "support/testing.hpp"

#include <numeric>
#include <optional>

namespace {

sycl::buffer<int, 2> counting_grid(size_t rows, size_t columns) {
  sycl::buffer<int, 2> grid({rows, columns});
  const sycl::host_accessor cells(grid, sycl::no_init);
  std::iota(cells.begin(), cells.end(), 0);
  return grid;
}

template <class Buffer> std::vector<int> contents(Buffer& buffer) {
  const sycl::host_accessor all(buffer, sycl::read_only);
  return {all.begin(), all.end()};
}

} // namespace

TEST_CASE("tags decide an accessor's type") {
  sycl::buffer<float, 2> buffer({2, 2});
  using sycl::access_mode;
  static_assert(std::is_same_v<decltype(sycl::accessor(buffer)), sycl::accessor<float, 2>>);
  static_assert(std::is_same_v<decltype(sycl::accessor(buffer, sycl::range(1, 1), sycl::read_only)),
                               sycl::accessor<float, 2, access_mode::read>>);
  static_assert(std::is_same_v<decltype(buffer.get_access(sycl::write_only_host_task)),
                               sycl::accessor<float, 2, access_mode::write, sycl::target::host_task>>);
  static_assert(std::is_same_v<decltype(buffer.get_host_access(sycl::read_only)[0][0]), const float&>);

  const sycl::accessor first(buffer, sycl::no_init);
  const sycl::accessor<const float, 2> reader = first;
  CHECK(first.has_property<sycl::property::no_init>());
  CHECK((reader.is_placeholder() && reader.byte_size() == 16));
  CHECK(first == sycl::accessor(first));
  CHECK(first != sycl::accessor(buffer));
}

TEST_CASE("a ranged accessor counts from its offset, in subscripts and iterators") {
  sycl::queue queue;
  sycl::buffer<int, 2> grid = counting_grid(4, 5);
  queue.submit([&](sycl::handler& group) {
    sycl::accessor box(grid, group, {2, 3}, {1, 2});
    group.single_task([=] {
      for (int& cell : box) cell += 100;
      box[1][0] = -box[{0, 1}];
      box.get_multi_ptr<sycl::access::decorated::no>()[0] = static_cast<int>(box.size());
    });
  });
  CHECK(contents(grid) == std::vector{6, 1, 2, 3, 4, 5, 6, 107, 108, 109, 10, 11, -108, 113, 114, 15, 16, 17, 18, 19});
  FAILURE("outside-buffer", invalid, sycl::host_accessor(grid, {2, 4}, {1, 2}));
  FAILURE("invalid-argument", invalid, sycl::host_accessor(grid, sycl::read_only, sycl::no_init));
}

TEST_CASE("the spellings of SYCL 1.2.1") {
  namespace access = sycl::access;
  sycl::queue queue;
  const std::vector<int> values{1, 2, 3, 4};
  sycl::buffer<int> input(values.data(), 4);
  sycl::buffer<int> output(4);
  queue.submit([&](sycl::handler& group) {
    auto in = input.get_access<access::mode::read, access::target::constant_buffer>(group);
    auto out = output.get_access<access::mode::discard_write>(group);
    sycl::accessor<int, 1, access::mode::read_write, access::target::local> local(4, group);
    group.parallel_for<class Reverse>(sycl::nd_range<1>(4, 4), [=](sycl::nd_item<1> item) {
      local[item.get_local_id()] = in[item.get_global_id()];
      item.barrier(access::fence_space::local_space);
      const sycl::local_ptr<int> start = local.get_pointer();
      out[item.get_global_id(0)] = *(start + (3 - item.get_local_id(0)));
    });
  });
  const auto result = output.get_access<access::mode::read>();
  CHECK_EACH(result, i, 4 - i);
}

TEST_CASE("accessors of no dimensions are their element") {
  sycl::queue queue;
  sycl::buffer<int> cell(1);
  sycl::host_accessor<int, 0>{cell} = 20;
  queue.submit([&](sycl::handler& group) {
    sycl::accessor<int, 0> value(cell, group);
    sycl::local_accessor<int, 0> shared(group);
    group.parallel_for(sycl::nd_range<1>(8, 8), [=](sycl::nd_item<1> item) {
      if (item.get_local_id(0) == 7) shared = value + 1;
      item.barrier();
      if (item.get_group().leader()) value = shared * 2;
    });
  });
  CHECK(static_cast<int>(sycl::host_accessor<int, 0>(cell)) == 42);
}

TEST_CASE("a placeholder works once it is required, however deep in the closure, and is named if it is not") {
  sycl::queue queue;
  sycl::buffer<int> a(1);
  sycl::buffer<int> b(1);
  struct Outputs {
    std::array<sycl::accessor<int>, 2> cells;
    sycl::accessor<int> unused;
  };
  const Outputs outputs{{sycl::accessor(a), sycl::accessor(b)}, {}};
  const auto submit = [&](size_t required) {
    queue.submit([&](sycl::handler& group) {
      for (size_t i = 0; i < required; ++i) group.require(outputs.cells[i]);
      group.parallel_for(2, [=](size_t i) { outputs.cells[i][0] = static_cast<int>(i) + 7; });
    });
  };
  CHECK(FAILURE("bad-capture", kernel_argument, submit(1)).fact("capture") == "outputs.cells[1]");
  submit(2);
  CHECK(contents(a)[0] * contents(b)[0] == 56);

  const sycl::accessor<int> orphan = [] {
    sycl::buffer<int> gone(1);
    return sycl::accessor(gone);
  }();
  FAILURE("invalid-argument", invalid, queue.submit([&](sycl::handler& group) { group.require(orphan); }));
}

TEST_CASE("a host task may use device accessors, as it may with DPC++") {
  sycl::queue queue;
  sycl::buffer<int> a(1);
  sycl::buffer<int> b(1);
  queue.fill(sycl::accessor(a), 20);
  const sycl::accessor placeholder(b, sycl::write_only);
  queue.submit([&](sycl::handler& group) {
    group.require(placeholder);
    group.host_task([=, in = a.get_access(group, sycl::read_only)] { placeholder[0] = in[0] + 1; });
  });
  CHECK(contents(b)[0] == 21);
}

TEST_CASE("explicit copies and fills follow the accessors' boxes") {
  sycl::queue queue;
  sycl::buffer<int, 2> grid = counting_grid(4, 5);
  sycl::buffer<int, 2> other = counting_grid(3, 3);
  std::vector<int> column(4);
  queue
      .submit(
          [&](sycl::handler& g) { g.copy(sycl::accessor(grid, g, {4, 1}, {0, 3}, sycl::read_only), column.data()); })
      .wait();
  CHECK(column == std::vector{3, 8, 13, 18});

  queue.copy(sycl::accessor(grid, {2, 3}, {2, 0}, sycl::read_only), sycl::accessor(other, {3, 2}, {0, 1}));
  CHECK(contents(other) == std::vector{0, 10, 11, 3, 12, 15, 6, 16, 17});

  queue.fill(sycl::accessor(other, {2, 2}, {1, 0}), -1);
  queue.copy(std::make_shared<int>(99), sycl::accessor(other, {1, 1}));
  CHECK(contents(other) == std::vector{99, 10, 11, -1, -1, 15, -1, -1, 17});
  FAILURE("outside-buffer", invalid, queue.copy(sycl::accessor(grid), sycl::accessor(other)));
}

TEST_CASE("an accessor inside an optional works, or is refused where buffers are parameters") {
  sycl::queue queue;
  sycl::buffer<int> buffer(1);
  const candor::Diagnostic failure = failure_of([&] {
    queue.submit([&](sycl::handler& group) {
      group.single_task([cells = std::optional(buffer.get_access(group))] { (*cells)[0] = 7; });
    });
  });
  CHECK((runs_spirv() ? failure.code == "bad-capture" : buffer.get_host_access()[0] == 7));
}

TEST_CASE("in a kernel, an accessor's native object is a pointer") {
  sycl::buffer<int> cells(2);
  sycl::queue().submit([&](sycl::handler& group) {
    const sycl::accessor out(cells, group);
    const sycl::local_accessor<int> local(1, group);
    group.parallel_for(sycl::nd_range<1>(1, 1), [=](sycl::nd_item<1>) {
      *sycl::get_native<sycl::backend::cuda>(local) = 7;
      sycl::get_native<sycl::backend::opencl>(out)[1] = local[0];
    });
  });
  CHECK(cells.get_host_access()[1] == 7);
}
