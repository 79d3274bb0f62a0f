#include "memory.hpp"

#include "hip_runtimes.hpp"

#include <candor/checks.hpp>

#include <map>

namespace candor::python {
namespace {

using sycl::usm::alloc;

/// The address ranges that have been exported to a GPU library, as a map from start to end.
std::multimap<uintptr_t, uintptr_t>& exported_ranges() {
  static auto* const all = new std::multimap<uintptr_t, uintptr_t>;
  return *all;
}

void* pointer_to(const Memory& memory) { return reinterpret_cast<void*>(memory.address); }

/// Blocks until Candor's commands are done with the memory. If a GPU library is to get it, later commands that use
/// it will be ordered with that library's stream.
void prepare_access(const Memory& memory, bool by_gpu_library) {
  if (by_gpu_library && memory.device.get_backend() == sycl::backend::hip) require_one_hip_runtime();
  Sequence::wait_for_users(memory.address, memory.bytes);
  const auto [first, last] = exported_ranges().equal_range(memory.address);
  const std::pair<const uintptr_t, uintptr_t> range(memory.address, memory.address + memory.bytes);
  if (by_gpu_library && std::find(first, last, range) == last) exported_ranges().insert(range);
}

int get_buffer(PyObject* self, Py_buffer* view, int flags) noexcept {
  try {
    nb::handle(self).attr("_before_host_access")();
    const Memory& memory = *nb::inst_ptr<Memory>(self);
    return PyBuffer_FillInfo(view, self, pointer_to(memory), static_cast<Py_ssize_t>(memory.bytes), 0, flags);
  } catch (nb::python_error& error) {
    error.restore();
  } catch (const std::exception& error) {
    PyErr_SetString(PyExc_BufferError, error.what());
  }
  view->obj = nullptr;
  return -1;
}

} // namespace

Memory::Memory(const Queue& queue, alloc kind, size_t bytes, size_t alignment)
    : bytes(bytes), kind(kind), context(queue.value.get_context()), device(queue.device), is_owner_(true) {
  Sequence::release_idle();
  const source_location where = caller();
  void* first = without_gil([&] { return sycl::aligned_alloc(alignment, bytes, queue.value, kind, {}, where); });
  if (!first) refuse(Report(*last_allocation_failure()));
  if (is_checking()) allow_leak(first); // Python need not destroy its objects at the end
  address = reinterpret_cast<uintptr_t>(first);
}

Memory::Memory(const Queue& queue, uintptr_t address, size_t bytes)
    : address(address), bytes(bytes), kind(sycl::get_pointer_type(pointer_to(*this), queue.value.get_context())),
      context(queue.value.get_context()), device(queue.device), is_owner_(false) {
  if (kind == alloc::unknown)
    refuse(Report(Code::invalid_argument, "{} is not in a USM allocation of the context", pointer_to(*this))
               .fix("pass a queue of the context that has allocated the memory"));
  if (kind != alloc::host) device = sycl::get_pointer_device(pointer_to(*this), context);
}

Memory::~Memory() {
  if (!is_owner_) return;
  exported_ranges().erase(exported_ranges().lower_bound(address), exported_ranges().lower_bound(address + bytes));
  try {
    sycl::free(pointer_to(*this), context, source_location());
  } catch (const sycl::exception& error) {
    // After a device fault the driver frees nothing, and the fault itself has been raised already.
    if (error.diagnostic().code != info_of(Code::device_fault).name)
      PySys_FormatStderr("candor: error: %s\n", error.what());
  }
}

bool Memory::is_exported() const {
  return std::any_of(exported_ranges().begin(), exported_ranges().lower_bound(address + bytes),
                     [&](const auto& range) { return address < range.second; });
}

void bind_memory(nb::module_& module) {
  static const PyType_Slot slots[] = {{Py_bf_getbuffer, reinterpret_cast<void*>(get_buffer)}, {0, nullptr}};
  nb::class_<Memory>(module, "Memory", nb::type_slots(slots))
      .def("__init__", [](Memory* self, const Queue& queue, int kind, size_t bytes,
                          size_t alignment) { new (self) Memory(queue, static_cast<alloc>(kind), bytes, alignment); })
      .def(nb::init<const Queue&, uintptr_t, size_t>())
      .def_ro("_pointer", &Memory::address)
      .def_ro("nbytes", &Memory::bytes, "The size in bytes.")
      .def_prop_ro("_device", [](const Memory& self) { return Device(self.device); })
      .def("_prepare_access", prepare_access, nb::arg("by_gpu_library"));
  module.def("pointer_kind", [](uintptr_t address, const Context& context) {
    return static_cast<int>(sycl::get_pointer_type(reinterpret_cast<void*>(address), context.value));
  });
  module.def("pointer_device", [](uintptr_t address, const Context& context) {
    return Device(sycl::get_pointer_device(reinterpret_cast<void*>(address), context.value));
  });
}

} // namespace candor::python
