#include "support/testing.hpp"

namespace {

namespace ext = sycl::ext::oneapi::experimental;
using ext::source_language;

constexpr const char* two_kernels = R"(#include <sycl/sycl.hpp>
#include "my headers/step.hpp"
namespace ext = sycl::ext::oneapi::experimental;
static size_t index() { return sycl::ext::oneapi::this_work_item::get_nd_item<1>().get_global_id(0); }

extern "C" SYCL_EXTERNAL SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((ext::nd_range_kernel<1>))
void count(int* cells) { cells[index()] = step(index()); }

namespace math {
template <class T> SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((ext::nd_range_kernel<1>))
void scale(T* cells, T factor) { cells[index()] *= factor; }
}
#warning look here)";

auto from(source_language language, const std::string& text) {
  return ext::create_kernel_bundle_from_source(sycl::queue().get_context(), language, text);
}

} // namespace

TEST_CASE("SYCL source is built with its headers, options and names") {
  sycl::queue queue{sycl::property::queue::in_order()};
  const ext::include_files header("my headers/step.hpp", "\xEF\xBB\xBFint step(int i) {\r\n return STEP * i; }");
  const auto source = ext::create_kernel_bundle_from_source(queue.get_context(), source_language::sycl, two_kernels,
                                                            ext::properties{header});
  std::string log;
  const ext::registered_names names(std::vector<std::string>{"math::scale<int>", "math::scale<signed>"});
  const auto bundle = ext::build(source, ext::properties{ext::build_options("-DSTEP=3"), names, ext::save_log(&log)});
  CHECK(log.find("source.cpp:13:2: warning: look here") != std::string::npos);
  CHECK(bundle.get_kernel_ids().size() == 2);
  CHECK(bundle.ext_oneapi_get_kernel("math::scale<signed>") == bundle.ext_oneapi_get_kernel("math::scale<int>"));
  CHECK(bundle.ext_oneapi_get_raw_kernel_name("math::scale<int>") == "_ZN4math5scaleIiEEvPT_S1_");
  CHECK(sycl::join(std::vector{bundle, bundle}).ext_oneapi_has_kernel("count"));
  CHECK_FALSE(bundle.ext_oneapi_has_kernel("math::scale<float>"));
  CHECK(mentions(FAILURE("bad-bundle", invalid, bundle.ext_oneapi_get_kernel("cont")), "count, math::scale<int>"));

  Shared<int> cells(queue, 64);
  ext::nd_launch(queue, sycl::nd_range<1>(64, 8), bundle.ext_oneapi_get_kernel("count"), cells.data());
  ext::nd_launch(queue, sycl::nd_range<1>(64, 8), bundle.ext_oneapi_get_kernel("math::scale<int>"), cells.data(), 5);
  queue.wait();
  CHECK_EACH(cells, i, 15 * i);
}

TEST_CASE("SYCL source that does not compile has the log with its own lines") {
  std::string log;
  const auto source = from(source_language::sycl, "int fine;\r\n\r\nint wrong = nothing;");
  const auto failure = FAILURE("bad-source", build, ext::build(source, ext::properties{ext::save_log(&log)}));
  CHECK(failure.message.ends_with("source.cpp:3:13: error: use of undeclared identifier 'nothing'"));
  CHECK(log.find("int wrong = nothing;") != std::string::npos);
  CHECK(mentions(FAILURE("bad-source", build, ext::build(source, ext::build_options("--nonsense"))), "--nonsense"));
}

TEST_CASE("include files keep to their folder, and have one text each") {
  for (const char* name : {"", "/etc/x.h", "a/../../x.h", "folder/", "."})
    FAILURE("invalid-argument", invalid, ext::include_files(name, ""));
  ext::include_files files("a.h", "");
  FAILURE("invalid-argument", invalid, files.add("./a.h", ""));
}

TEST_CASE("OpenCL C is built on OpenCL, and refused elsewhere") {
  sycl::queue queue;
  const std::string text = "kernel void add(global int* cells, int more) { cells[get_global_id(0)] += more + EXTRA; }";
  if (queue.get_backend() != sycl::backend::opencl) {
    CHECK_FALSE(queue.get_device().ext_oneapi_can_build(source_language::opencl));
    FAILURE("invalid-argument", invalid,
            ext::create_kernel_bundle_from_source(queue.get_context(), source_language::opencl, text));
    return;
  }
  const auto source = from(source_language::opencl, text);
  CHECK(mentions(FAILURE("bad-source", build, ext::build(source)), "EXTRA"));
  const auto bundle = ext::build(source, {queue.get_device()}, ext::build_options("-DEXTRA=2"));
  CHECK_FALSE(bundle.ext_oneapi_has_kernel("subtract"));
  Shared<int> cells(queue, 8, 1);
  ext::nd_launch(queue, sycl::nd_range<1>(8, 4), bundle.ext_oneapi_get_kernel("add"), cells.data(), 4);
  queue.wait();
  CHECK_EACH(cells, i, 7);
}
