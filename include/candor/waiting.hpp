// This header serves programs that must stay responsive while they wait, and libraries that order commands themselves.
#pragma once

#include <sycl/event.hpp>

#include <chrono>

namespace candor {

/// Waits for about `limit` at most, and returns whether the command has finished. Unlike `event::wait`, it never runs a
/// long kernel on the calling thread. It does not report failures, so call `wait` once it returns true.
bool wait_for(const sycl::event& done, std::chrono::nanoseconds limit, CANDOR_CALLER);

/// Stops the queue's kernels wherever they are, and returns once the queue is idle. If that has stopped a kernel, the
/// queue's next wait throws `cancelled`. Only the built-in CPU device can do this; any other throws.
void cancel(const sycl::queue& target, CANDOR_CALLER);

/// A bookmark refers to a command without the cost of an event. Keeping an event makes the device's stream record the
/// command's end, which takes about as long as a launch. The price is that a bookmark's event may complete only when
/// later commands of its queue do.
class bookmark {
public:
  bookmark() noexcept = default;
  explicit bookmark(const sycl::event& done) noexcept;
  bookmark(bookmark&& other) noexcept : node_(std::exchange(other.node_, nullptr)) {}
  bookmark& operator=(bookmark&& other) noexcept {
    std::swap(node_, other.node_);
    return *this;
  }
  ~bookmark();

  sycl::event get_event() const noexcept;

private:
  runtime::Node* node_ = nullptr;
};

} // namespace candor
