// A background thread that notices finished work while the program waits for none. It prints the text of kernels,
// releases the sources of copies, and returns freed memory to the drivers. It sleeps unless such work is outstanding.
#pragma once

namespace candor::runtime {

inline constexpr char poller_thread_name[] = "candor-poller";

/// What the poller looks after, in the order in which it does so.
enum class Polled { commands, memory };

/// Makes the poller call `poll` regularly, until that returns false to say that nothing is left. If the thread cannot
/// be started, the work is left to the program's next wait or allocation.
void request_polling(Polled subject, bool (*poll)()) noexcept;

/// Returns once the poller has stopped for good, so that drivers can shut down.
void stop_polling();

/// These two keep the poller from holding any lock during a `fork`. The child starts a new one when it needs that.
void pause_polling();
void resume_polling(bool is_child);

} // namespace candor::runtime
