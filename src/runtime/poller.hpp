// A thread that notices finished work while the program waits for none: it prints the text of kernels, lets go of the
// sources of copies, and gives freed memory back. It sleeps unless something of that kind is outstanding.
#pragma once

namespace candor::runtime {

/// The name of its thread.
inline constexpr char poller_name[] = "candor-poller";

/// Tells the poller that there is something new to look for. If its thread cannot be started, that work is left to the
/// program's next wait or allocation.
void request_polling() noexcept;

/// Returns once the poller has stopped for good, so that drivers can shut down.
void stop_polling();

} // namespace candor::runtime
