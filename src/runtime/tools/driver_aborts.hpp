// AMD's and Intel's drivers abort the process at a kernel's bad access, instead of returning an error.
#pragma once

namespace candor::runtime {

/// Loads what `explain_abort` needs, since a signal handler must not.
void prepare_for_aborts();

/// The handler of SIGABRT calls this. If a GPU's driver is aborting, it prints a Diagnostic for each stream with
/// kernels in flight. Should that block on a lock, SIGABRT comes again from a timer, and has to end the process.
void explain_abort() noexcept;

} // namespace candor::runtime
