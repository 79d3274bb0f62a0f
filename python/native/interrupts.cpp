#include "interrupts.hpp"

#include "sequence.hpp"

#include <candor/bindings.hpp>

#include <atomic>
#include <utility>

namespace candor::python {
namespace {

unsigned long main_thread = 0;

// Only the main thread uses these, and its signal handler.
bool is_watching = false;
bool has_own_handler = false;
struct sigaction pythons_handler{};
std::atomic<bool> saw_signal = false;

sycl::event& interrupted_command() {
  static auto* const command = new sycl::event;
  return *command;
}

void note_signal(int number) {
  saw_signal = true;
  pythons_handler.sa_handler(number);
}

/// The handler is put in only here, so that a call which compiles nothing makes no system call.
bool is_interrupted() {
  if (!is_main_thread() || !is_watching) return false;
  if (has_own_handler) return saw_signal;
  sigaction(SIGINT, nullptr, &pythons_handler);
  const auto handler = pythons_handler.sa_handler;
  if (handler == SIG_DFL || handler == SIG_IGN || (pythons_handler.sa_flags & SA_SIGINFO) != 0) return false;
  struct sigaction own = pythons_handler;
  own.sa_handler = note_signal;
  has_own_handler = sigaction(SIGINT, &own, nullptr) == 0;
  return false;
}

} // namespace

bool is_main_thread() { return PyThread_get_thread_ident() == main_thread; }

InterruptWatch::InterruptWatch() {
  if (!is_main_thread()) return;
  is_watching = true;
  saw_signal.store(false, std::memory_order_relaxed);
}

InterruptWatch::~InterruptWatch() {
  if (!is_main_thread()) return;
  is_watching = false;
  if (std::exchange(has_own_handler, false)) sigaction(SIGINT, &pythons_handler, nullptr);
}

bool InterruptWatch::has_seen_signal() { return is_main_thread() && saw_signal; }

void note_interrupted_wait(const sycl::event& command) { interrupted_command() = command; }

void bind_interrupts(nb::module_& module) {
  main_thread = nb::cast<unsigned long>(nb::module_::import_("threading").attr("main_thread")().attr("ident"));
  set_interruption_check(is_interrupted);
  module.def("is_interrupted_command_running", [] {
    return interrupted_command().get_info<sycl::info::event::command_execution_status>() !=
           sycl::info::event_command_status::complete;
  });
  module.def("abandon_work", [] { without_gil(abandon_work); });
  module.def("prepare_fork", [] { without_gil(prepare_fork); });
  module.def("finish_fork", [](bool is_child) {
    finish_fork(is_child);
    if (!is_child) return;
    main_thread = PyThread_get_thread_ident();
    Sequence::forget_other_devices();
    new (&interrupted_command()) sycl::event; // The old one may belong to a driver that the child must not call.
  });
}

} // namespace candor::python
