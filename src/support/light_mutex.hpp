#pragma once

#include "support/tsan.hpp"

#include <atomic>

namespace candor {

/// For the path of a launch. Uncontended, it is one instruction each way, where `std::mutex` is some forty.
class LightMutex {
public:
  void lock() {
    if (State expected = State::free; !state_.compare_exchange_strong(expected, State::held, std::memory_order_acquire))
        [[unlikely]]
      while (state_.exchange(State::wanted, std::memory_order_acquire) != State::free) state_.wait(State::wanted);
    tsan::acquire(this);
  }

  void unlock() {
    tsan::release(this);
    if (state_.exchange(State::free, std::memory_order_release) == State::wanted) [[unlikely]]
      state_.notify_one();
  }

private:
  enum class State { free, held, wanted };

  std::atomic<State> state_ = State::free;
};

} // namespace candor
