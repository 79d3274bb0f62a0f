#include "support/testing.hpp"

namespace ext = sycl::ext::oneapi::experimental;
namespace here = sycl::ext::oneapi::this_work_item;

namespace {

struct Line {
  char tag;
  float slope;
};

SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((ext::nd_range_kernel<1>))
void evaluate(char start, float* cells, Line line) {
  const size_t i = here::get_nd_item<1>().get_global_id(0);
  cells[i] = static_cast<float>(start + line.tag) + line.slope * static_cast<float>(i);
}

template <class T> SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((ext::single_task_kernel)) void store(T* cell, T value) {
  *cell = value;
}

template <int Size>
SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((ext::nd_range_kernel<2>))
SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((ext::work_group_size<2, Size>)) void count_group(size_t* cells) {
  const sycl::nd_item<2> item = here::get_nd_item<2>();
  cells[item.get_global_linear_id()] = 100 * item.get_local_range(0) + item.get_local_range(1);
}

SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((ext::nd_range_kernel<1>))
void reverse(sycl::accessor<int> cells, ext::work_group_memory<int> bias, ext::work_group_memory<int[]> first,
             sycl::local_accessor<int> second) {
  const sycl::nd_item<1> item = here::get_nd_item<1>();
  const size_t i = item.get_local_id(0);
  if (i == 0) bias = 1000;
  first[i] = cells[item.get_global_id(0)];
  second[i] = 100;
  sycl::group_barrier(here::get_work_group<1>());
  cells[item.get_global_id(0)] = first[7 - i] + second[7 - i] + bias;
}

template <auto* Function> sycl::kernel kernel_of(const sycl::queue& queue) {
  return ext::get_kernel_bundle<Function, sycl::bundle_state::executable>(queue.get_context())
      .template ext_oneapi_get_kernel<Function>();
}

} // namespace

TEST_CASE("a free function is launched by its address, or as a kernel object") {
  sycl::queue queue;
  Shared<float> cells(queue, 64);
  ext::nd_launch(queue, sycl::nd_range<1>(64, 16), ext::kernel_function<evaluate>, 1, cells.data(), Line{2, 4});
  queue.wait();
  CHECK_EACH(cells, i, 3 + 4 * i);

  const sycl::kernel kernel = kernel_of<evaluate>(queue);
  CHECK(kernel.get_info<sycl::info::kernel::num_args>() == 3);
  const Line line{5, 2};
  ext::nd_launch(queue, sycl::nd_range<1>(64, 16), kernel, 'a', cells.data(), ext::raw_kernel_arg(&line, sizeof line));
  queue.wait();
  CHECK_EACH(cells, i, 'a' + 5 + 2 * i);

  ext::single_task(queue, ext::kernel_function<store<float>>, cells.data(), 7);
  queue.wait();
  ext::single_task(queue, kernel_of<store<float>>(queue), &cells[1], 8.0f);
  queue.wait();
  CHECK(cells[0] + cells[1] == 15);
}

TEST_CASE("a plain range gets the groups that a free function requires, or any that divide it") {
  sycl::queue queue;
  Shared<size_t> sizes(queue, 48);
  Shared<float> cells(queue, 771);
  queue.submit([&](sycl::handler& group) {
    group.parallel_for(sycl::range(4, 12), kernel_of<count_group<4>>(queue));
    group.set_arg(0, sizes.data());
  });
  queue.submit([&](sycl::handler& group) {
    group.set_args('\0', cells.data(), Line{0, 1});
    group.parallel_for(sycl::range(771), kernel_of<evaluate>(queue));
  });
  queue.wait();
  CHECK_EACH(sizes, i, 204);
  CHECK_EACH(cells, i, i);
}

TEST_CASE("a free function takes accessors and local memory") {
  sycl::queue queue;
  std::vector<int> cells(16);
  std::ranges::generate(cells, [next = 0]() mutable { return next++; });
  {
    sycl::buffer buffer(cells);
    queue.submit([&](sycl::handler& group) {
      group.set_args(sycl::accessor(buffer, group), ext::work_group_memory<int>(group),
                     ext::work_group_memory<char[]>(8 * sizeof(int), group), sycl::local_accessor<int>(8, group));
      group.parallel_for(sycl::nd_range<1>(16, 8), kernel_of<reverse>(queue));
    });
  }
  CHECK_EACH(cells, i, 1100 + (i ^ 7));
}

TEST_CASE("arguments that do not fit a free function are refused by name") {
  const sycl::queue queue;
  Shared<float> cell(queue, 1);
  const sycl::kernel kernel = kernel_of<store<float>>(queue);
  const auto refuses = [&](const std::string& words, const auto&... arguments) {
    const auto failure = FAILURE("bad-argument", kernel_argument, ext::single_task(queue, kernel, arguments...));
    INFO(failure.text());
    CHECK(mentions(failure, words));
    CHECK(mentions(failure, "(float *cell, float value)"));
  };
  refuses("argument 1, `float value`, is not set", cell.data());
  refuses("argument 2 is set, and the kernel takes 2", cell.data(), 1.0f, 1.0f);
  refuses("and is given a floating-point number of 8 bytes", cell.data(), 1.0);
  refuses("and is given an integer of 4 bytes", cell.data(), 1);
  refuses("`float *cell`, needs a pointer of 8 bytes, and is given an integer", size_t{1}, 1.0f);
  refuses("and is given a raw_kernel_arg of 1 byte", cell.data(), ext::raw_kernel_arg("", 1));
  CHECK(cell[0] == 0);
}

TEST_CASE("an index space that does not fit a free function is refused") {
  const sycl::queue queue;
  const auto store_int = ext::kernel_function<store<int>>;
  FAILURE("invalid-argument", invalid, ext::nd_launch(queue, sycl::nd_range<1>(2, 1), store_int, nullptr, 1));
  const auto two_dimensions = ext::kernel_function<count_group<4>>;
  FAILURE("invalid-argument", invalid, ext::nd_launch(queue, sycl::nd_range<1>(8, 8), two_dimensions, nullptr));
}
