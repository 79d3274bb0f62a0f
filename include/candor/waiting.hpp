// For programs that must stay responsive, and for layers that order commands themselves.
#pragma once

#include <sycl/event.hpp>

#include <chrono>

namespace candor {

/// Whether the command has finished within about `limit`. Unlike `event::wait`, it never lets this thread run a kernel
/// that may take long. It reports no failure: call `wait` once it says yes.
bool wait_for(const sycl::event& done, std::chrono::nanoseconds limit, CANDOR_CALLER);

/// Remembers a command at no cost. An event that is kept makes the device's stream mark the command's end, which takes
/// about as long as a launch. The event of a bookmark may in turn finish only with later commands of its queue.
class bookmark {
public:
  bookmark() noexcept = default;
  explicit bookmark(const sycl::event& done) noexcept;
  bookmark(bookmark&& other) noexcept : command_(std::exchange(other.command_, nullptr)) {}
  bookmark& operator=(bookmark&& other) noexcept {
    std::swap(command_, other.command_);
    return *this;
  }
  ~bookmark();

  sycl::event get_event() const noexcept;

private:
  runtime::Command* command_ = nullptr;
};

} // namespace candor
