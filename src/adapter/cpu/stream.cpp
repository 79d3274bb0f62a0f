#include "adapter/cpu/stream.hpp"

#include "adapter/support.hpp"

#include <immintrin.h>
#include <memory>
#include <pthread.h>
#include <sys/mman.h>
#include <thread>
#include <unistd.h>
#include <utility>

namespace candor::adapter::cpu {
namespace {

constexpr std::chrono::microseconds poll_interval{50};
constexpr int polls_before_sleep = 20;
constexpr int spins_before_sleep = 1000;

/// A worker that has slept for this long ends, and so does one that would have to sleep beside too many others.
constexpr std::chrono::microseconds longest_sleep = std::chrono::seconds(2);
constexpr unsigned max_sleeping_workers = 8;
std::atomic<unsigned> sleeping_workers = 0;

/// A queue that has grown past this many blocks frees them once it is empty.
constexpr size_t kept_blocks = 1 << 14;

/// Storage up to this size goes back to `malloc` without releasing its pages.
constexpr size_t recycled_bytes = 1 << 17;

} // namespace

void Stream::Allocator::deallocate(Block* blocks, size_t count) {
  if (count * sizeof(Block) > recycled_bytes) {
    const auto page = static_cast<uintptr_t>(getpagesize());
    auto* const start = reinterpret_cast<std::byte*>(blocks);
    const uintptr_t skip = -reinterpret_cast<uintptr_t>(start) % page;
    madvise(start + skip, (count * sizeof(Block) - skip) / page * page, MADV_DONTNEED);
  }
  std::allocator<Block>().deallocate(blocks, count);
}

Stream::Stream(Team& team) : team_(team) {
  while (!first_.compare_exchange_weak(next_, this)) {
  }
}

void Stream::restart_all() {
  sleeping_workers = 0;
  // A worker may have been in the middle of any change, so the old members are overwritten and not destroyed.
  for (Stream* each = first_; each; each = each->next_) {
    std::construct_at(&each->mutex_);
    std::construct_at(&each->work_arrived_);
    std::construct_at(&each->progress_);
    std::construct_at(&each->pending_);
    std::construct_at(&each->active_);
    each->running_ = each->has_worker_ = each->worker_asleep_ = false;
    each->cursor_ = 0;
    each->done_ = each->end();
    each->awaited_ = UINT64_MAX;
  }
}

uint64_t Stream::push_head(const Head& head, std::span<const std::byte> payload) {
  const std::lock_guard lock(mutex_);
  if (!has_worker_) {
    try {
      std::thread(&Stream::work, this).detach();
    } catch (const std::system_error& error) {
      throw Error{CANDOR_ERROR_NO_THREAD, std::string("cannot start a thread for the queue: ") + error.what()};
    }
    has_worker_ = true;
  }
  const size_t at = pending_.size();
  pending_.resize(at + 1 + head.payload_blocks);
  std::memcpy(&pending_[at], &head, sizeof head);
  if (!payload.empty()) std::memcpy(&pending_[at + 1], payload.data(), payload.size());
  const uint64_t position = pushed_.load(std::memory_order_relaxed) + 1;
  pushed_.store(position, std::memory_order_release);
  if (!running_) wake_worker();
  return position;
}

void Stream::wake_worker() {
  if (std::exchange(worker_asleep_, false)) work_arrived_.notify_one();
}

void Stream::drop_finished() {
  active_.clear();
  cursor_ = 0;
  if (active_.capacity() > kept_blocks) active_.shrink_to_fit();
}

void Stream::run_until(uint64_t position, std::unique_lock<std::mutex>& lock) {
  running_ = true;
  while (!has_reached(position)) {
    if (cursor_ == active_.size()) {
      drop_finished();
      active_.swap(pending_);
    }
    lock.unlock();
    while (cursor_ < active_.size() && !has_reached(position)) {
      const auto* head = reinterpret_cast<const Head*>(&active_[cursor_]);
      try {
        head->run(head->operation, team_, active_.data() + cursor_ + 1);
      } catch (...) {
        const std::lock_guard guard(mutex_);
        if (!failed_.exchange(true)) failure_ = std::current_exception();
      }
      cursor_ += 1 + head->payload_blocks;
      tsan::release(&done_);
      if (++done_ < awaited_) continue;
      const std::lock_guard guard(mutex_);
      awaited_ = UINT64_MAX;
      progress_.notify_all();
    }
    lock.lock();
  }
  running_ = false;
  if (has_reached(end())) return drop_finished();
  // Work remains, so the worker or a waiting thread has to take over.
  wake_worker();
  if (awaited_.exchange(UINT64_MAX) != UINT64_MAX) progress_.notify_all();
}

void Stream::wait_until(uint64_t position) {
  if (has_reached(position)) return;
  std::unique_lock lock(mutex_);
  if (running_) {
    lock.unlock();
    for (int spin = 0; spin < spins_before_sleep; ++spin) {
      if (has_reached(position)) return;
      _mm_pause();
    }
    lock.lock();
  }
  while (running_) {
    awaited_ = std::min(awaited_.load(), position);
    if (done_ >= position) return tsan::acquire(&done_);
    progress_.wait(lock);
  }
  run_until(position, lock);
}

bool Stream::poll(uint64_t position) {
  if (has_reached(position)) return true;
  if (polled_.load(std::memory_order_relaxed) < position) {
    std::unique_lock lock(mutex_);
    polled_ = std::max(polled_.load(), position);
    lock.unlock();
    work_arrived_.notify_one();
  }
  return false;
}

void Stream::rethrow_failure() {
  if (!failed_.load(std::memory_order_acquire)) return;
  const std::lock_guard lock(mutex_);
  if (failed_.exchange(false)) std::rethrow_exception(std::exchange(failure_, nullptr));
}

void Stream::work() {
  pthread_setname_np(pthread_self(), "candor-stream");
  std::unique_lock lock(mutex_);
  for (int idle_polls = 0;;) {
    const uint64_t seen = end();
    const uint64_t done_before = done_;
    const bool is_wanted =
        work_arrived_.wait_for(lock, poll_interval, [this] { return !running_ && !has_reached(polled_); });
    if (is_wanted || (!running_ && !has_reached(seen))) {
      while (!has_reached(end())) run_until(end(), lock);
      idle_polls = 0;
    } else if (end() != seen || done_ != done_before) {
      idle_polls = 0;
    } else if (running_ || ++idle_polls == polls_before_sleep) { // Polling would only take time from a long kernel.
      if (!sleep(lock)) return;
      idle_polls = 0;
    }
  }
}

bool Stream::sleep(std::unique_lock<std::mutex>& lock) {
  const auto is_woken = [this] { return !worker_asleep_; };
  worker_asleep_ = true;
  work_arrived_.wait_for(lock, ++sleeping_workers <= max_sleeping_workers ? longest_sleep : poll_interval, is_woken);
  --sleeping_workers;
  // While another thread runs the work, it may still have to hand the rest over.
  if (running_) work_arrived_.wait_for(lock, longest_sleep, is_woken);
  if (std::exchange(worker_asleep_, false) && !running_ && has_reached(end())) has_worker_ = false;
  return has_worker_;
}

} // namespace candor::adapter::cpu
