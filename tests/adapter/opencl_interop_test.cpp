// Interoperability with a real OpenCL driver, which need not take SPIR-V.
#include "support/testing.hpp"

#include <candor/backends.hpp>
#include <sycl/backend/opencl.hpp>

#include <future>
#include <numeric>
#include <thread>

namespace {

constexpr sycl::backend opencl = sycl::backend::opencl;
using sycl::bundle_state;
using sycl::opencl::get_reference_count;

constexpr const char* source = R"(
kernel void scale(global int* cells, int factor) { cells[get_global_id(0)] *= factor; }
kernel void rows(global int* cells) { cells[get_global_id(1) * get_global_size(0) + get_global_id(0)] = get_global_id(1); }
__attribute__((reqd_work_group_size(8, 1, 1))) kernel void reverse(global int* cells, local int* tile) {
  tile[get_local_id(0)] = cells[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  cells[get_global_id(0)] = tile[7 - get_local_id(0)];
})";

/// A context of the user's own, with SYCL objects made from it.
struct Own {
  cl_program program(const char* text = source) const {
    return clCreateProgramWithSource(native, 1, &text, nullptr, nullptr);
  }

  sycl::kernel kernel(const char* name) const {
    cl_program built = program();
    REQUIRE(clBuildProgram(built, 0, nullptr, "", nullptr, nullptr) == CL_SUCCESS);
    cl_kernel made = clCreateKernel(built, name, nullptr);
    sycl::kernel result = sycl::make_kernel<opencl>(made, context);
    clReleaseKernel(made);
    clReleaseProgram(built);
    return result;
  }

  cl_command_queue native_queue(cl_queue_properties flags = 0) const {
    const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, flags, 0};
    return clCreateCommandQueueWithProperties(native, id, properties, nullptr);
  }

  cl_mem memory(std::vector<int>& cells) const {
    return clCreateBuffer(native, CL_MEM_COPY_HOST_PTR, cells.size() * sizeof(int), cells.data(), nullptr);
  }

  bool runs_sycl() const { return candor::why_no_kernels(device).empty(); }

  sycl::device device{[](const sycl::device& each) { return each.get_backend() == opencl ? 1 : -1; }};
  cl_device_id id = sycl::get_native<opencl>(device);
  cl_context native = clCreateContext(nullptr, 1, &id, nullptr, nullptr, nullptr);
  sycl::context context = sycl::make_context<opencl>(native);
  sycl::queue queue{context, device};
};

std::vector<int> counting(size_t count) {
  std::vector<int> cells(count);
  std::iota(cells.begin(), cells.end(), 0);
  return cells;
}

void add_one(sycl::queue& queue, sycl::buffer<int>& buffer) {
  queue.submit([&](sycl::handler& group) {
    group.parallel_for(buffer.size(), [cells = buffer.get_access(group)](size_t i) { ++cells[i]; });
  });
}

} // namespace

TEST_CASE_FIXTURE(Own, "objects make the round trip, with the references that the standard gives") {
  CHECK(sycl::make_device<opencl>(id) == device);
  CHECK(sycl::make_platform<opencl>(sycl::get_native<opencl>(device.get_platform())) == device.get_platform());
  CHECK(context.get_devices() == std::vector{device});
  const cl_uint before = get_reference_count(native);
  CHECK(sycl::get_native<opencl>(context) == native);
  CHECK(get_reference_count(native) == before + 1);
  CHECK(sycl::opencl::has_extension(device, "cl_khr_fp64"));

  cl_command_queue own = native_queue(CL_QUEUE_PROFILING_ENABLE);
  {
    const sycl::queue made = sycl::make_queue<opencl>(own, context);
    CHECK((made.is_in_order() && made.has_property<sycl::property::queue::enable_profiling>() &&
           made.get_device() == device));
    CHECK(sycl::get_native<opencl>(made) == own);
    CHECK(get_reference_count(own) == 3);
  }
  CHECK(get_reference_count(own) == 2);
}

TEST_CASE_FIXTURE(Own, "a mistake with a handle says which") {
  const sycl::queue cpu(sycl::cpu_selector_v);
  CHECK(FAILURE("backend-mismatch", backend_mismatch, sycl::get_native<opencl>(cpu)).fact("allowed") == "cpu");
  const sycl::context other(device);
  CHECK(
      mentions(FAILURE("bad-native", invalid, sycl::make_queue<opencl>(native_queue(), other)), "another cl_context"));
  FAILURE("bad-native", invalid, sycl::make_device<opencl>(nullptr));
  FAILURE("bad-native", invalid, sycl::make_kernel<opencl>(nullptr, context));
  FAILURE("bad-bundle", invalid, sycl::queue(other, device).single_task(kernel("scale")));
}

TEST_CASE_FIXTURE(Own, "a native kernel takes accessors, parts of buffers, local memory and values") {
  const sycl::kernel scale = kernel("scale");
  CHECK(scale.get_info<sycl::info::kernel::num_args>() == 2);
  std::vector<int> cells = counting(512);
  {
    sycl::buffer<int> buffer(cells);
    sycl::buffer<int> second_half(buffer, 256, 256);
    queue.submit([&](sycl::handler& group) {
      group.set_args(sycl::accessor(second_half, group), 3);
      group.parallel_for(256, scale);
    });
    queue.submit([&](sycl::handler& group) {
      group.set_arg(1, sycl::local_accessor<int>(8, group));
      group.set_arg(0, sycl::accessor(buffer, group));
      group.parallel_for(sycl::range(512), kernel("reverse"));
    });
  }
  CHECK_EACH(cells, i, (i ^ 7) * (i < 256 ? 1 : 3));
}

TEST_CASE_FIXTURE(Own, "the last dimension of a range is a native kernel's first, and USM is an argument") {
  int* usm = sycl::malloc_device<int>(15, queue);
  queue
      .submit([&](sycl::handler& group) {
        group.set_arg(0, usm);
        group.parallel_for(sycl::range(3, 5), kernel("rows"));
      })
      .wait();
  std::vector<int> cells(15);
  queue.copy(usm, cells.data(), 15).wait();
  CHECK_EACH(cells, i, i / 5);
  sycl::free(usm, queue);
}

TEST_CASE_FIXTURE(Own, "wrong arguments and groups are refused by name") {
  const auto launch = [&](const char* name, size_t local, auto... arguments) {
    return failure_of([&] {
      queue.submit([&](sycl::handler& group) {
        group.set_args(arguments...);
        group.parallel_for(sycl::nd_range<1>(8, local), kernel(name));
      });
    });
  };
  int* const none = nullptr;
  const candor::Diagnostic too_many = launch("scale", 8, none, 1, 2);
  CHECK((too_many.code == "bad-argument" && too_many.kernel == "scale" && too_many.fact("allowed") == "2"));
  const candor::Diagnostic too_wide = launch("scale", 8, none, 1.0);
  CHECK((too_wide.errc == sycl::errc::kernel_argument && mentions(too_wide, "argument 1") &&
         mentions(too_wide, "CL_INVALID_ARG_SIZE")));
  CHECK(launch("reverse", 4).code == "group-size-mismatch");
  CHECK(launch("scale", 3).code == "bad-group-size");
  FAILURE("bad-argument", kernel_argument, queue.submit([](sycl::handler& group) {
    group.set_arg(0, 1);
    group.single_task([] {});
  }));
}

TEST_CASE_FIXTURE(Own, "a buffer of a cl_mem waits for its event, visits other backends, and is written back") {
  std::vector<int> cells = counting(64);
  cl_mem native_memory = memory(cells);
  cl_event gate = clCreateUserEvent(native, nullptr);
  cl_command_queue own = native_queue();
  const int hundred = 100;
  cl_event written = nullptr;
  clEnqueueWriteBuffer(own, native_memory, CL_FALSE, 0, sizeof hundred, &hundred, 1, &gate, &written);
  clFlush(own);
  const sycl::event ready = sycl::make_event<opencl>({written}, context);
  CHECK(sycl::get_native<opencl>(ready) == std::vector{written});
  {
    sycl::buffer<int> buffer = sycl::make_buffer<opencl, int>(native_memory, context, ready);
    CHECK((buffer.size() == 64 && sycl::get_native<opencl>(buffer) == std::vector{native_memory}));
    sycl::queue cpu(sycl::cpu_selector_v);
    add_one(runs_sycl() ? queue : cpu, buffer);
    add_one(cpu, buffer);
    CHECK(ready.get_info<sycl::info::event::command_execution_status>() != sycl::info::event_command_status::complete);
    clSetUserEventStatus(gate, CL_COMPLETE);
  }
  clEnqueueReadBuffer(own, native_memory, CL_TRUE, 0, 64 * sizeof(int), cells.data(), 0, nullptr, nullptr);
  CHECK_EACH(cells, i, i == 0 ? 102 : i + 2);
}

TEST_CASE_FIXTURE(Own, "a host task works on the native queue, and later commands wait for that") {
  for (const cl_queue_properties flags : {0, CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE}) {
    cl_command_queue own = native_queue(flags);
    sycl::queue made = sycl::make_queue<opencl>(own, context);
    CHECK(made.is_in_order() == (flags == 0));
    sycl::buffer<int> buffer(1 << 20);
    made.fill(sycl::accessor(buffer), 1);
    bool same = false;
    made.submit([&](sycl::handler& group) {
      group.host_task([&, cells = buffer.get_access(group)](const sycl::interop_handle& handle) {
        same = handle.get_native_queue<opencl>() == own && handle.get_native_context<opencl>() == native &&
               handle.get_native_device<opencl>() == id && handle.get_backend() == opencl;
        const int seven = 7;
        clEnqueueFillBuffer(own, handle.get_native_mem<opencl>(cells).at(0), &seven, sizeof seven, 4,
                            cells.byte_size() - 4, 0, nullptr, nullptr);
      });
    });
    CHECK_EACH(buffer.get_host_access(), i, i == 0 ? 1 : 7);
    CHECK(same);
  }
}

TEST_CASE_FIXTURE(Own, "an event of a command is a native one") {
  sycl::buffer<int> buffer(1);
  int cell = 0;
  queue.fill(sycl::accessor(buffer), 5);
  const std::vector<cl_event> events = sycl::get_native<opencl>(queue.copy(sycl::accessor(buffer), &cell));
  CHECK(clWaitForEvents(events.size(), events.data()) == CL_SUCCESS);
  CHECK(cell == 5);
}

TEST_CASE_FIXTURE(Own, "a program goes through the states of a bundle, and a failed build has the driver's log") {
  const auto input = sycl::make_kernel_bundle<opencl, bundle_state::input>(
      program("int twice(int); kernel void k(global int* p) { *p = twice(*p); }"), context);
  const auto helper =
      sycl::make_kernel_bundle<opencl, bundle_state::object>(program("int twice(int n) { return 2 * n; }"), context);
  const std::vector<cl_program> linked = sycl::get_native<opencl>(sycl::link({sycl::compile(input), helper}));
  REQUIRE(linked.size() == 1);
  cl_kernel made = clCreateKernel(linked[0], "k", nullptr);
  CHECK(sycl::get_native<opencl>(sycl::opencl::create_bundle(context, {device}, std::vector{made})) == linked);
  FAILURE("bad-native", invalid, (sycl::make_kernel_bundle<opencl, bundle_state::input>(linked[0], context)));

  cl_program broken = program("kernel void k() { no_such_name; }");
  const auto failure =
      FAILURE("build-failed", build, (sycl::make_kernel_bundle<opencl, bundle_state::executable>(broken, context)));
  CHECK(mentions(failure, "no_such_name"));
  CHECK(sycl::opencl::get_error_code(sycl::exception(failure)) == CL_BUILD_PROGRAM_FAILURE);
}

TEST_CASE_FIXTURE(Own, "a single-source kernel has a native one, or the device says why it runs none") {
  if (!runs_sycl()) {
    CHECK(mentions(FAILURE("kernel-not-supported", kernel_not_supported, queue.single_task([] {})), "takes no SPIR-V"));
    CHECK_FALSE(sycl::has_kernel_bundle<bundle_state::executable>(context));
    return;
  }
  queue.single_task<class Ours>([] {});
  const auto bundle = sycl::get_kernel_bundle<Ours, bundle_state::executable>(context);
  cl_program holder = nullptr;
  clGetKernelInfo(sycl::get_native<opencl>(bundle.get_kernel<Ours>()), CL_KERNEL_PROGRAM, sizeof(cl_program),
                  static_cast<void*>(&holder), nullptr);
  CHECK(sycl::get_native<opencl>(bundle) == std::vector{holder});
  FAILURE("invalid-argument", invalid, queue.single_task(bundle.get_kernel<Ours>()));
}

// Neither PoCL can run it, from a plain OpenCL program either.
TEST_CASE_FIXTURE(Own, "PoCL has a built-in kernel, which tells its arguments") {
  const std::vector<sycl::kernel_id> ids = device.get_info<sycl::info::device::built_in_kernel_ids>();
  const auto add = std::ranges::find(ids, std::string("pocl.add.i8"), &sycl::kernel_id::get_name);
  REQUIRE((add != ids.end()) == (device.get_info<sycl::info::device::version>().find("PoCL") != std::string::npos));
  skip_unless(add != ids.end(), "the driver is not PoCL");
  CHECK(sycl::has_kernel_bundle<bundle_state::executable>(context, {*add}));
  CHECK_FALSE(sycl::is_compatible({*add}, sycl::device(sycl::cpu_selector_v)));
  FAILURE("bad-bundle", invalid, sycl::get_kernel_bundle<bundle_state::input>(context, {*add}));

  const sycl::kernel built_in = sycl::get_kernel_bundle<bundle_state::executable>(context, {*add}).get_kernel(*add);
  if (runs_sycl()) {
    const auto failure = failure_of([&] { built_in.get_info<sycl::info::kernel::num_args>(); });
    CHECK((failure.code == "build-failed" && mentions(failure, "common_builtin_kernels.cl")));
    skip("PoCL 7 cannot build its built-in kernels");
  }
  CHECK(built_in.get_info<sycl::info::kernel::num_args>() == 3);
}

TEST_CASE_FIXTURE(Own, "an event that never comes does not keep the process from ending") {
  const sycl::event never = sycl::make_event<opencl>({clCreateUserEvent(native, nullptr)}, context);
  CHECK(never.get_info<sycl::info::event::command_execution_status>() != sycl::info::event_command_status::complete);
}

TEST_CASE("a device claims the floating-point and atomic capabilities that its driver does") {
  namespace info = sycl::info::device;
  using sycl::info::fp_config;
  const Own own;
  const auto flags_of = [&](cl_device_info which) {
    cl_bitfield flags = 0;
    REQUIRE(clGetDeviceInfo(sycl::get_native<opencl>(own.device), which, sizeof flags, &flags, nullptr) == CL_SUCCESS);
    return flags;
  };
  const auto check = [](const auto& claimed, auto capability, cl_bitfield flag) {
    CHECK(std::ranges::count(claimed, capability) == (flag != 0 ? 1 : 0));
  };
  const std::pair<fp_config, cl_bitfield> traits[] = {
      {fp_config::denorm, CL_FP_DENORM},
      {fp_config::inf_nan, CL_FP_INF_NAN},
      {fp_config::round_to_nearest, CL_FP_ROUND_TO_NEAREST},
      {fp_config::round_to_zero, CL_FP_ROUND_TO_ZERO},
      {fp_config::round_to_inf, CL_FP_ROUND_TO_INF},
      {fp_config::fma, CL_FP_FMA},
      {fp_config::correctly_rounded_divide_sqrt, CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT},
      {fp_config::soft_float, CL_FP_SOFT_FLOAT}};
  for (const auto& [trait, flag] : traits) {
    check(own.device.get_info<info::single_fp_config>(), trait, flags_of(CL_DEVICE_SINGLE_FP_CONFIG) & flag);
    check(own.device.get_info<info::double_fp_config>(), trait, flags_of(CL_DEVICE_DOUBLE_FP_CONFIG) & flag);
  }

  const bool shares_atomics = own.device.has(sycl::aspect::usm_atomic_host_allocations) ||
                              own.device.has(sycl::aspect::usm_atomic_shared_allocations);
  const cl_bitfield system_scope = shares_atomics ? CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES : 0;
  const cl_bitfield atomics = flags_of(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES);
  const cl_bitfield fences = flags_of(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES);
  check(own.context.get_info<sycl::info::context::atomic_memory_order_capabilities>(), sycl::memory_order::seq_cst,
        atomics & CL_DEVICE_ATOMIC_ORDER_SEQ_CST);
  check(own.device.get_info<info::atomic_fence_order_capabilities>(), sycl::memory_order::seq_cst,
        fences & CL_DEVICE_ATOMIC_ORDER_SEQ_CST);
  check(own.device.get_info<info::atomic_memory_scope_capabilities>(), sycl::memory_scope::system,
        atomics & system_scope);
  check(own.device.get_info<info::atomic_fence_scope_capabilities>(), sycl::memory_scope::system,
        fences & system_scope);
}

TEST_CASE_FIXTURE(Own, "a context that the program no longer uses is released by the next make_context") {
  skip_unless(runs_sycl(), "the driver takes no SPIR-V");
  cl_context brief = clCreateContext(nullptr, 1, &id, nullptr, nullptr, nullptr);
  const cl_uint before = get_reference_count(brief);
  int cell = 0;
  {
    sycl::buffer<int> buffer(&cell, 1);
    {
      sycl::queue inside(sycl::make_context<opencl>(brief), device);
      add_one(inside, buffer);
      inside.wait();
    }
    sycl::make_context<opencl>(native);
    CHECK(get_reference_count(brief) > before); // the buffer's contents are still there
  }
  // A driver's own thread may hold the last command's event, and with it the context, a little longer.
  for (int attempt = 0; attempt < 1000 && get_reference_count(brief) != before; ++attempt) {
    sycl::make_context<opencl>(native);
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  CHECK(get_reference_count(brief) == before);
  CHECK(cell == 1);
  clReleaseContext(brief);
}

TEST_CASE_FIXTURE(Own, "the work of a native command runs between its dependencies and its dependents") {
  cl_event gate = clCreateUserEvent(native, nullptr);
  sycl::queue queue(context, device);
  std::vector<int> cells(8, 1);
  sycl::buffer<int> buffer(cells.data(), 8);
  const auto fill = [&](const sycl::event& after, int value, size_t count, std::promise<void>& called) {
    return queue.submit([&](sycl::handler& group) {
      group.depends_on(after);
      const sycl::accessor all(buffer, group);
      group.ext_codeplay_enqueue_native_command([=, &called](const sycl::interop_handle& handle) {
        clEnqueueFillBuffer(handle.get_native_queue<opencl>(), handle.get_native_mem<opencl>(all).at(0), &value,
                            sizeof value, 0, count * sizeof value, 0, nullptr, nullptr);
        called.set_value();
      });
    });
  };
  std::promise<void> first;
  std::promise<void> second;
  fill(sycl::make_event<opencl>({gate}, context), 2, 6, first);
  const sycl::event last = fill({}, 3, 2, second);
  second.get_future().wait();
  CHECK(last.get_info<sycl::info::event::command_execution_status>() != sycl::info::event_command_status::complete);
  clSetUserEventStatus(gate, CL_COMPLETE);
  const sycl::host_accessor result(buffer);
  CHECK(std::vector(result.begin(), result.end()) == std::vector{3, 3, 2, 2, 2, 2, 1, 1});
  clReleaseEvent(gate);
}
