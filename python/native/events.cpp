#include "interrupts.hpp"
#include "sequence.hpp"

namespace candor::python {
namespace {

template <class Moment> uint64_t time_of(const Event& event) {
  if (!std::is_same_v<Moment, sycl::info::event_profiling::command_submit>) event.wait(caller());
  return event.value.get_profiling_info<Moment>();
}

int status_of(const Event& event) {
  const auto status = event.value.get_info<sycl::info::event::command_execution_status>();
  if (event.sequence && status == sycl::info::event_command_status::complete)
    event.sequence->release_up_to(event.serial);
  return static_cast<int>(status);
}

} // namespace

void Event::wait(source_location where) const {
  constexpr std::chrono::milliseconds between_signal_checks(20);
  const bool gets_signals = is_main_thread();
  const auto finish = [&] {
    if (gets_signals && !wait_for(value, between_signal_checks, where)) return false;
    value.wait(where);
    return true;
  };
  try {
    while (!without_gil(finish)) {
      if (PyErr_CheckSignals() == 0) continue;
      note_interrupted_wait(value);
      throw nb::python_error();
    }
  } catch (const sycl::exception&) {
    if (sequence) sequence->release_up_to(serial);
    throw;
  }
  if (sequence) sequence->release_up_to(serial);
}

nb::object as_python(Event event) {
  nb::object made = nb::inst_alloc(callbacks().event_class);
  new (nb::inst_ptr<Event>(made)) Event(std::move(event));
  nb::inst_mark_ready(made);
  return made;
}

void bind_events(nb::module_& module) {
  namespace moment = sycl::info::event_profiling;
  bind_object<Event>(module, "Event")
      .def_static("_complete", [] { return Event(sycl::event()); })
      .def(
          "wait", [](const Event& self) { self.wait(caller()); },
          "Waits for the command, and raises what went wrong on its queue. Other threads run, and Ctrl-C is answered.")
      .def_prop_ro("_status", status_of)
      .def_prop_ro("_backend", [](const Event& self) { return static_cast<int>(self.value.get_backend()); })
      .def(
          "get_wait_list",
          [](const Event& self) {
            nb::list all;
            for (const sycl::event& each : self.value.get_wait_list()) all.append(as_python(Event(each)));
            return all;
          },
          "The commands that this one is still held back for.")
      .def_prop_ro("profiling_info_submit", time_of<moment::command_submit>, "When it was submitted, in nanoseconds.")
      .def_prop_ro("profiling_info_start", time_of<moment::command_start>,
                   "When it started, in nanoseconds. Waits for it.")
      .def_prop_ro("profiling_info_end", time_of<moment::command_end>, "When it ended, in nanoseconds. Waits for it.");
  module.def("wait_for_all", [] { Sequence::wait_for_users(0, SIZE_MAX); });
}

} // namespace candor::python
