#include "c_api/values.hpp"

#include <candor/failure.h>

using namespace candor::c_api;

namespace {

namespace ext = sycl::ext::oneapi::experimental;

thread_local const char* submit_error = "";

/// Calls `action` with a zero of that type. Returns false if the type is not a number.
template <class Action> bool with_number(DPCTLKernelArgType type, const Action& action) {
  using Numbers = std::tuple<int8_t, uint8_t, int16_t, uint16_t, int32_t, uint32_t, int64_t, uint64_t, float, double>;
  int position = 0;
  return std::apply([&](auto... zeros) { return ((position++ == type && (action(zeros), true)) || ...); }, Numbers());
}

/// Calls `action` with a `sycl::range` of the first `dimensions` extents.
template <class Action>
void with_range(const size_t* extents, size_t dimensions, std::string_view what, const Action& action) {
  if (dimensions < 1 || dimensions > 3)
    refuse(Report(Code::invalid_argument, "the {} has {} dimensions, and 1 to 3 are allowed", what, dimensions)
               .fix("merge dimensions, and take the index apart in the kernel")
               .limit(dimensions, 3));
  const std::span sizes = array_of(extents, dimensions, what);
  if (dimensions == 1) action(sycl::range(sizes[0]));
  if (dimensions == 2) action(sycl::range(sizes[0], sizes[1]));
  if (dimensions == 3) action(sycl::range(sizes[0], sizes[1], sizes[2]));
}

bool set_local(sycl::handler& group, int index, const MDLocalAccessor& local) {
  const size_t extents[] = {local.dim0, local.dim1, local.dim2};
  return with_number(local.dpctl_type_id, [&]<class T>(T) {
    with_range(extents, local.ndim, "local accessor",
               [&]<int D>(sycl::range<D> range) { group.set_arg(index, sycl::local_accessor<T, D>(range, group)); });
  });
}

void set_argument(sycl::handler& group, int index, void* argument, DPCTLKernelArgType type) {
  if (type == DPCTL_VOID_PTR) return group.set_arg(index, argument);
  if (!argument)
    refuse(Report(Code::bad_argument, "argument {} is null, and its type is not DPCTL_VOID_PTR", index)
               .fix("pass the address of the value"));
  if (type == DPCTL_WORK_GROUP_MEMORY)
    return group.set_arg(
        index, ext::work_group_memory<char[]>(get(static_cast<DPCTLSyclWorkGroupMemoryRef>(argument)).nbytes, group));
  if (type == DPCTL_RAW_KERNEL_ARG) {
    const std::vector<unsigned char>& bytes = get(static_cast<DPCTLSyclRawKernelArgRef>(argument));
    return group.set_arg(index, ext::raw_kernel_arg(bytes.data(), bytes.size()));
  }
  const bool known =
      type == DPCTL_LOCAL_ACCESSOR
          ? set_local(group, index, *static_cast<const MDLocalAccessor*>(argument))
          : with_number(type, [&]<class T>(T) { group.set_arg(index, *static_cast<const T*>(argument)); });
  if (!known)
    refuse(Report(Code::bad_argument, "argument {} is of a type that a kernel cannot take", index)
               .fix("pass a member of DPCTLKernelArgType that names a number, a pointer or local memory"));
}

/// Copies the latest failure's text for DPCTLQueue_GetLastSubmitError, since any other call may replace that failure.
void keep_submit_error() noexcept try {
  struct Kept {
    ~Kept() { submit_error = ""; }
    std::string text;
  };
  submit_error = (of_this_thread<Kept>().text = candor_last_failure()->text).c_str();
} catch (const std::bad_alloc&) {
  submit_error = "the host is out of memory [out-of-memory]";
}

template <class Launch>
DPCTLSyclEventRef submit(const char* function, DPCTLSyclQueueRef queue, void** arguments,
                         const DPCTLKernelArgType* types, size_t argument_count, const DPCTLSyclEventRef* dependencies,
                         size_t dependency_count, const Launch& launch) {
  submit_error = "";
  const DPCTLSyclEventRef done = guarded(function, [&] {
    // The handle is allocated before submitting, so that a null result always means that no kernel runs.
    const DPCTLSyclEventRef handle = new_handle(sycl::event());
    try {
      get(handle) = get(queue).submit([&](sycl::handler& group) {
        group.depends_on(events_of(dependencies, dependency_count));
        int index = 0;
        for (void* argument : array_of(arguments, argument_count, "arguments")) {
          set_argument(group, index, argument, array_of(types, argument_count, "arguments' types")[index]);
          ++index;
        }
        launch(group);
      });
    } catch (...) {
      candor::c_api::destroy(handle);
      throw;
    }
    return handle;
  });
  if (!done) keep_submit_error();
  return done;
}

} // namespace

DPCTLSyclEventRef DPCTLQueue_SubmitRange(DPCTLSyclKernelRef kernel, DPCTLSyclQueueRef queue, void** arguments,
                                         const DPCTLKernelArgType* types, size_t argument_count, const size_t global[3],
                                         size_t dimensions, const DPCTLSyclEventRef* dependencies,
                                         size_t dependency_count) {
  return submit(__func__, queue, arguments, types, argument_count, dependencies, dependency_count,
                [&](sycl::handler& group) {
                  with_range(global, dimensions, "range", [&](auto range) { group.parallel_for(range, get(kernel)); });
                });
}

DPCTLSyclEventRef DPCTLQueue_SubmitNDRange(DPCTLSyclKernelRef kernel, DPCTLSyclQueueRef queue, void** arguments,
                                           const DPCTLKernelArgType* types, size_t argument_count,
                                           const size_t global[3], const size_t local[3], size_t dimensions,
                                           const DPCTLSyclEventRef* dependencies, size_t dependency_count) {
  return submit(__func__, queue, arguments, types, argument_count, dependencies, dependency_count,
                [&](sycl::handler& group) {
                  with_range(global, dimensions, "global range", [&]<int D>(sycl::range<D> range) {
                    sycl::range<D> items = range;
                    for (int d = 0; d < D; ++d) items[d] = array_of(local, D, "local range")[d];
                    group.parallel_for(sycl::nd_range<D>(range, items), get(kernel));
                  });
                });
}

const char* DPCTLQueue_GetLastSubmitError() { return submit_error; }
