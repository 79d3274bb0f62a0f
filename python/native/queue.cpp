#include "arguments.hpp"
#include "gpu_libraries.hpp"

#include <candor/backends.hpp>
#include <candor/bindings.hpp>

#include <unordered_map>

namespace candor::python {
namespace {

using namespace nb::literals;

/// Copies a list or a tuple, so that Python code that runs during the call cannot change the items.
nb::tuple items_of(nb::handle object, const char* what) {
  if (!PyList_Check(object.ptr()) && !PyTuple_Check(object.ptr()))
    refuse(Report(Code::bad_argument, "`{}` is {}, and must be a list or a tuple", what, class_of(object))
               .fix("put it in brackets"));
  return nb::tuple(object);
}

void add_events(Needs& needs, nb::handle events) {
  if (events.is_none()) return;
  for (const nb::handle each : items_of(events, "dEvents")) {
    if (!nb::isinstance<Event>(each))
      refuse(Report(Code::bad_argument, "`dEvents` holds {}, and takes only SyclEvent", class_of(each))
                 .fix("pass the events that submit_async or memcpy_async return"));
    needs.events.push_back(nb::cast<const Event&>(each).value);
  }
}

size_t read_range(nb::handle range, const char* what, std::array<size_t, 3>& extents) {
  const nb::tuple all = items_of(range, what);
  if (all.empty() || all.size() > extents.size())
    refuse(Report(Code::bad_range, "`{}` has {} dimensions, and 1 to 3 are allowed", what, all.size())
               .fix("merge dimensions, and take the index apart in the kernel")
               .limit(all.size(), 3));
  for (size_t d = 0; d < all.size(); ++d)
    if (!nb::try_cast(all[d], extents[d]))
      refuse(Report(Code::bad_range, "`{}[{}]` is {}, and must be an integer from 0 to {}", what, d,
                    nb::repr(all[d]).c_str(), SIZE_MAX)
                 .fix("pass an int that is not negative; // divides without making a float"));
  return all.size();
}

IndexSpace read_space(nb::handle global, nb::handle local) {
  IndexSpace space{.has_groups = !local.is_none()};
  space.dimensions = read_range(global, "gS", space.global);
  if (!space.has_groups) return space;
  const size_t local_dimensions = read_range(local, "lS", space.local);
  if (local_dimensions != space.dimensions)
    refuse(Report(Code::bad_range, "`gS` has {} dimensions, and `lS` has {}", space.dimensions, local_dimensions)
               .fix("give both the same number"));
  return space;
}

template <int D>
void launch_in(sycl::handler& group, const sycl::kernel& kernel, const IndexSpace& space, source_location where) {
  sycl::range<D> global;
  sycl::range<D> local;
  for (int d = 0; d < D; ++d) {
    global[d] = space.global[d];
    local[d] = space.local[d];
  }
  if (space.has_groups)
    parallel_for_at(where, group, sycl::nd_range<D>(global, local), kernel);
  else
    parallel_for_at(where, group, global, kernel);
}

Event launch(const Queue& queue, Kernel& kernel, nb::handle objects, const IndexSpace& space, nb::handle events,
             source_location where) {
  Needs needs{.may_take_long = std::exchange(kernel.latest_space, space) != space};
  add_events(needs, events);
  const nb::tuple given = items_of(objects, "args");
  const std::vector<Argument> arguments = convert_arguments(kernel, given, queue, needs);
  const auto action = [&](sycl::handler& group) {
    for (int index = 0; index < std::ssize(arguments); ++index) arguments[index].set(group, index, where);
    switch (space.dimensions) {
    case 1: return launch_in<1>(group, kernel.value, space, where);
    case 2: return launch_in<2>(group, kernel.value, space, where);
    default: return launch_in<3>(group, kernel.value, space, where);
    }
  };
  return queue.sequence->submit(needs, where, std::ref(action));
}

template <bool Waits>
nb::object submit(const Queue& queue, nb::handle given, nb::handle objects, nb::handle global, nb::handle local,
                  nb::handle events) {
  const source_location where = caller();
  Kernel* kernel = nullptr;
  try {
    if (!nb::try_cast(given, kernel) || !kernel)
      refuse(Report(Code::bad_argument, "`kernel` is {}, and must be a SyclKernel", class_of(given))
                 .fix("take it from its bundle with get_sycl_kernel(name)"));
    Event done = launch(queue, *kernel, objects, read_space(global, local), events, where);
    if (Waits) done.wait(where);
    return as_python(std::move(done));
  } catch (const sycl::exception& error) {
    const std::string id = device_id(queue.device);
    Report report(error.diagnostic());
    report.backend(id.substr(0, id.find(':')))
        .device(format("{} ({})", id, queue.device.get_info<sycl::info::device::name>()));
    set_error(report.kernel(kernel ? kernel->signature.name : "").diagnostic(), true);
    throw nb::python_error();
  }
}

/// Reads an end of a copy, or the target of a fill, and checks that it has `count` bytes that the queue can use.
Array read_region(const Queue& queue, nb::handle object, const char* what, size_t count, bool is_written) {
  std::optional<Array> array = read_array(object);
  if (!array)
    refuse(Report(Code::bad_argument, "`{}` is {}, and must be a _Memory, an array or a buffer", what, class_of(object))
               .fix("convert it with numpy.asarray"));
  const bool is_foreign = !array->own_memory && array->place != Array::host;
  const std::string problem =
      array->order == Array::Order::scattered ? "is not contiguous"
      : is_written && !array->writable        ? "is read-only"
      : array->element.starts_with('O')       ? "holds Python objects"
      : is_foreign && !array->is_accessible_from(queue)
          ? format("is {}, which {} cannot reach", array->describe_location(), device_id(queue.device))
          : "";
  if (!problem.empty())
    refuse(
        Report(Code::bad_argument, "`{}`, {}, {}", what, class_of(object), problem)
            .fix("pass a contiguous array that the device can reach, and that is writable if it is the destination"));
  if (is_written && array->is_tensor && is_recorded_by_autograd(object))
    refuse(Report(Code::bad_argument, "`{}` is a tensor with a grad_fn, whose gradient would ignore this write", what)
               .fix("{}", fix_for_autograd));
  if (count > array->bytes)
    refuse(
        Report(Code::outside_allocation, "`{}` has {}, and {} are asked for", what, describe_bytes(array->bytes), count)
            .fix("lower the count, which is in bytes")
            .limit(count, array->bytes));
  return std::move(*array);
}

/// Reads an end of a copy. A copy moves bytes in the order of memory, so it refuses an array in Fortran order.
Array read_copy_end(const Queue& queue, nb::handle object, const char* what, size_t count, bool is_written) {
  Array array = read_region(queue, object, what, count, is_written);
  if (array.order == Array::Order::fortran)
    refuse(Report(Code::bad_argument, "`{}`, {}, is transposed or in Fortran order", what, class_of(object))
               .fix("{}", fix_for_fortran_order));
  return array;
}

nb::object copy(const Queue& queue, nb::handle target, nb::handle source, size_t count, nb::handle events) {
  const source_location where = caller();
  Needs needs{.may_take_long = true};
  add_events(needs, events);
  Array to = read_copy_end(queue, target, "dest", count, true);
  Array from = read_copy_end(queue, source, "src", count, false);
  to.add_to(needs, queue, true);
  from.add_to(needs, queue, false);
  Event done = queue.sequence->submit(needs, where, [&](sycl::handler& group) {
    group.memcpy(reinterpret_cast<void*>(to.address), reinterpret_cast<const void*>(from.address), count, where);
  });
  // A worker thread may put the copy into the library's stream later, behind that library's next work.
  if (!needs.streams.empty()) done.wait(where);
  return as_python(std::move(done));
}

/// Submits an action on the first `count` bytes of `memory`. As in dpctl, 0 or too large a count means all of them.
template <class Action>
nb::object on_region(const Queue& queue, nb::handle memory, size_t count, bool writes, nb::handle events,
                     const Action& action) {
  const source_location where = caller();
  Needs needs;
  add_events(needs, events);
  Array region = read_region(queue, memory, "mem", 0, writes);
  region.add_to(needs, queue, writes);
  Event done = queue.sequence->submit(needs, where, [&](sycl::handler& group) {
    action(group, reinterpret_cast<void*>(region.address), count == 0 ? region.bytes : std::min(count, region.bytes),
           where);
  });
  if (!needs.streams.empty()) done.wait(where);
  return as_python(std::move(done));
}

nb::object barrier(const Queue& queue, nb::handle events, nb::handle kept) {
  const source_location where = caller();
  Needs needs;
  add_events(needs, events);
  if (!kept.is_none()) needs.memories.push_back({nb::borrow(kept), 0, 1});
  return as_python(queue.sequence->submit(
      needs, where, [&](sycl::handler& group) { group.ext_oneapi_barrier(needs.events, where); }));
}

/// The runtime's objects behind the queues that Python has seen, by their addresses.
std::unordered_map<const void*, std::weak_ptr<const void>>& known_queues() {
  static auto* const all = new std::unordered_map<const void*, std::weak_ptr<const void>>;
  return *all;
}

void remember(const sycl::queue& queue) {
  static size_t size_to_prune = 0;
  if (known_queues().size() >= size_to_prune) {
    std::erase_if(known_queues(), [](const auto& each) { return each.second.expired(); });
    size_to_prune = 2 * known_queues().size() + 16;
  }
  const auto& object = detail::private_access::impl(queue);
  known_queues()[object.get()] = object;
}

/// An extension may put its own copy of a `sycl::queue` into a capsule, which is no handle of the C interface. A queue
/// starts with the address of the runtime's object, and that tells such a copy from another implementation's queue.
Queue queue_at(uintptr_t address) {
  const auto found = known_queues().find(*reinterpret_cast<const void* const*>(address));
  if (found != known_queues().end() && !found->second.expired())
    return Queue(*reinterpret_cast<const sycl::queue*>(address));
  return Queue(Queue::take(DPCTLQueue_Copy(reinterpret_cast<DPCTLSyclQueueRef>(address))));
}

Queue make_queue(const Context& context, const Device& device, bool ordered, bool timed) {
  using namespace sycl::property::queue;
  const sycl::property_list lists[2][2] = {{{}, {enable_profiling()}},
                                           {{in_order()}, {in_order(), enable_profiling()}}};
  return Queue(sycl::queue(context.value, device.value, lists[ordered][timed]));
}

void wait(const Queue& queue) {
  const source_location where = caller();
  queue.sequence->wait(where);
  without_gil([&] { queue.value.wait(where); }); // for commands that were submitted through the C interface
}

constexpr const char* about_submit_async = R"(Launches a kernel, and returns its SyclEvent without waiting.

`gS` is the global range and `lS` the local one, each a list of one to three numbers. The kernel starts after `dEvents`,
and after the queue's earlier commands.

A pointer takes USM, None, or a C-contiguous array of NumPy, PyTorch, CuPy or DLPack on the queue's device. Arrays are
not copied, and stay alive until the kernel ends. A number converts to the parameter's type if it fits. A value of
ctypes, a RawKernelArg, a LocalAccessor or a WorkGroupMemory is passed as it is.

Raises SyclKernelSubmitError with the reason, if the kernel cannot be launched.)";

} // namespace

Queue::Queue(const sycl::queue& queue)
    : Object(queue), device(queue.get_device()), backend(queue.get_backend()),
      sequence(std::make_shared<Sequence>(queue)) {
  remember(queue);
  Sequence::release_idle(); // Queues that were dropped without a wait would otherwise keep their arguments for ever.
  if (backend == sycl::backend::cuda) ordinal = sycl::get_native<sycl::backend::cuda>(device);
  if (backend == sycl::backend::hip) ordinal = sycl::get_native<sycl::backend::hip>(device);
}

void bind_queues(nb::module_& module) {
  auto type = bind_object<Queue>(module, "Queue");
  const auto bind_submit = [&](const char* name, auto function, const char* about) {
    type.def(name, function, "kernel"_a.none(), "args"_a.none(), "gS"_a.none(), "lS"_a = nb::none(),
             "dEvents"_a = nb::none(), about);
  };
  bind_submit("submit_async", submit<false>, about_submit_async);
  bind_submit("submit", submit<true>, "The same as `submit_async`, and then waits for the kernel.");
  type.def_static("_create", make_queue)
      .def_static("_from_capsule_address", queue_at)
      .def("wait", wait,
           "Waits for all commands, and raises what went wrong. Other threads run, and Ctrl-C is answered.")
      .def(
          "cancel", [](const Queue& self) { without_gil([&, where = caller()] { cancel(self.value, where); }); },
          "Stops its kernels on the built-in CPU device. If any was running, the next wait raises `cancelled`.")
      .def_prop_ro(
          "is_in_order", [](const Queue& self) { return self.value.is_in_order(); },
          "Whether it has the property `in_order`.")
      .def_prop_ro(
          "has_enable_profiling",
          [](const Queue& self) { return self.value.has_property<sycl::property::queue::enable_profiling>(); },
          "Whether its events have times.")
      .def("_device", [](const Queue& self) { return Device(self.device); })
      .def("_context", [](const Queue& self) { return Context(self.value.get_context()); })
      .def("_barrier", barrier, "events"_a.none(), "kept"_a.none())
      .def("_copy", copy, "dest"_a.none(), "src"_a.none(), "count"_a, "events"_a.none())
      .def(
          "_fill",
          [](const Queue& self, nb::handle memory, int value, size_t count, nb::handle events) {
            return on_region(self, memory, count, true, events,
                             [&](sycl::handler& group, void* first, size_t bytes, source_location where) {
                               group.memset(first, value, bytes, where);
                             });
          },
          "mem"_a.none(), "value"_a, "count"_a, "events"_a.none())
      .def(
          "_prefetch",
          [](const Queue& self, nb::handle memory, size_t count) {
            return on_region(self, memory, count, false, nb::none(), std::mem_fn(&sycl::handler::prefetch));
          },
          "mem"_a.none(), "count"_a)
      .def(
          "_advise",
          [](const Queue& self, nb::handle memory, size_t count, int advice) {
            return on_region(self, memory, count, false, nb::none(),
                             [&](sycl::handler& group, void* first, size_t bytes, source_location where) {
                               group.mem_advise(first, bytes, advice, where);
                             });
          },
          "mem"_a.none(), "count"_a, "advice"_a);
}

} // namespace candor::python
