// Ctrl-C while a compiler runs, exit after an interrupted wait, and fork.
#pragma once

#include "objects.hpp"

#include <csignal>

namespace candor::python {

/// Whether this is the only thread that Python gives signals to.
bool is_main_thread();

/// While this lives on the main thread, SIGINT makes the runtime stop waiting for a compiler. Python's handlers cannot
/// run there, since the runtime holds locks that another thread may be waiting for with the GIL.
class InterruptWatch {
public:
  InterruptWatch();
  InterruptWatch(const InterruptWatch&) = delete;
  InterruptWatch& operator=(const InterruptWatch&) = delete;
  ~InterruptWatch();

  static bool has_seen_signal();
};

/// Runs an action that may compile, with the GIL released. It must be one that can be repeated after it has thrown.
template <class Action> auto interruptibly(const Action& action) {
  try {
    const InterruptWatch watch;
    return without_gil(action);
  } catch (const std::exception&) {
    if (!InterruptWatch::has_seen_signal()) throw;
  }
  if (PyErr_CheckSignals() != 0) throw nb::python_error();
  return without_gil(action); // The program has a handler of its own, which wants to go on.
}

/// Records that a signal handler has raised an exception during the wait for this command.
void note_interrupted_wait(const sycl::event& command);

void bind_interrupts(nb::module_& module);

} // namespace candor::python
