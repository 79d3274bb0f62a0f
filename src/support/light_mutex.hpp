#pragma once

#include "support/tsan.hpp"

#include <atomic>

namespace candor {

/// A mutex for the path of a launch. Without contention, locking and unlocking each take one instruction, where
/// `std::mutex` takes about forty.
class LightMutex {
public:
  void lock() {
    State expected = State::free;
    if (!state_.compare_exchange_strong(expected, State::held, std::memory_order_acquire)) [[unlikely]] {
      while (state_.exchange(State::wanted, std::memory_order_acquire) != State::free) state_.wait(State::wanted);
    }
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
