// From SYCL source to its first result. The first argument goes into the source, so a new one finds the cache cold.
#include "measure.hpp"

#include <sycl/sycl.hpp>

namespace ext = sycl::ext::oneapi::experimental;

int main(int, char** arguments) {
  const std::string number = arguments[1];
  const std::string text = R"(
    #include <sycl/sycl.hpp>
    extern "C" SYCL_EXTERNAL SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((sycl::ext::oneapi::experimental::nd_range_kernel<1>))
    void fill(long* cells) { cells[sycl::ext::oneapi::this_work_item::get_nd_item<1>().get_global_id(0)] = )" +
                           number + "; }";
  sycl::queue queue;
  long* cells = sycl::malloc_shared<long>(64, queue);

  const auto start = std::chrono::steady_clock::now();
  auto source = ext::create_kernel_bundle_from_source(queue.get_context(), ext::source_language::sycl, text);
  auto bundle = ext::build(source);
  const sycl::kernel fill = bundle.ext_oneapi_get_kernel("fill");
  queue
      .submit([&](sycl::handler& group) {
        group.set_args(cells);
        group.parallel_for(sycl::nd_range<1>(64, 16), fill);
      })
      .wait();
  std::printf("first_result %.6e\n", std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());

  verify("first_result", std::count(cells, cells + 64, std::stol(number)) == 64);
  sycl::free(cells, queue);
}
