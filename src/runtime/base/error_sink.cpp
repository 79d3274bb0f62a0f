#include "runtime/base/error_sink.hpp"

#include "runtime/base/failure.hpp"
#include "runtime/base/process.hpp"

#include <algorithm>

namespace candor::runtime {
namespace {

struct Sinks {
  std::mutex mutex;
  std::list<ErrorSink*> all;
};

std::atomic<bool> failure_is_lost = false;

} // namespace

void print_lost_failure(std::string_view occasion, const std::exception_ptr& error) noexcept {
  failure_is_lost = true;
  print_unthrowable(occasion, error);
}

bool has_lost_failure() { return failure_is_lost; }

ErrorSink::ErrorSink(sycl::async_handler handler) : handler_(std::move(handler)) {
  // Reserve what it takes to report that the host has run out of memory.
  errors_.reserve(1);
  reserved_out_of_memory_failure();
  Sinks& sinks = never_destroyed<Sinks>();
  const std::lock_guard lock(sinks.mutex);
  entry_ = sinks.all.insert(sinks.all.end(), this);
}

ErrorSink::~ErrorSink() {
  if (is_forked()) return; // The errors belong to the parent.
  {
    const std::lock_guard lock(never_destroyed<Sinks>().mutex);
    never_destroyed<Sinks>().all.erase(entry_);
  }
  print_uncollected();
}

void ErrorSink::print_uncollected() noexcept {
  constexpr std::string_view occasion = "nobody collected this asynchronous error (call wait_and_throw): ";
  const std::lock_guard lock(mutex_);
  for (auto& [error, origin] : errors_) {
    if (origin == Origin::device) print_lost_failure(occasion, error);
    if (origin == Origin::host_task) print_unthrowable(occasion, error);
    origin = Origin::repeated_fault; // This keeps it from being printed again.
  }
}

void ErrorSink::print_all_uncollected() noexcept {
  Sinks& sinks = never_destroyed<Sinks>();
  const std::lock_guard lock(sinks.mutex);
  for (ErrorSink* sink : sinks.all) sink->print_uncollected();
}

void ErrorSink::add(const std::exception_ptr& error, Origin origin) noexcept {
  const std::lock_guard lock(mutex_);
  const auto is_from_device = [](const auto& entry) { return entry.second != Origin::host_task; };
  if (origin == Origin::repeated_fault && std::ranges::any_of(errors_, is_from_device)) return;
  try {
    errors_.emplace_back(error, origin);
    empty_ = false;
  } catch (const std::bad_alloc&) {
    if (origin == Origin::device) failure_is_lost = true;
    print_unthrowable("there is no memory to keep this asynchronous error: ", error);
  }
}

std::exception_ptr ErrorSink::take_first(bool from_device_only) {
  if (empty_) return nullptr;
  const std::lock_guard lock(mutex_);
  const auto found = std::ranges::find_if(
      errors_, [&](const auto& entry) { return !from_device_only || entry.second != Origin::host_task; });
  if (found == errors_.end()) return nullptr;
  std::exception_ptr error = std::move(found->first);
  errors_.erase(found);
  empty_ = errors_.empty();
  return error;
}

ErrorSink::Batch ErrorSink::take_all() {
  const auto all = std::make_shared<std::vector<std::exception_ptr>>();
  const std::lock_guard lock(mutex_);
  for (const auto& [error, origin] : errors_) all->push_back(error);
  errors_.clear();
  empty_ = true;
  return all;
}

void ErrorSink::hand_over(const Batch& batch) const {
  if (!batch->empty())
    handler_(detail::private_access::make<sycl::exception_list>(
        std::shared_ptr<const std::exception_ptr>(batch, batch->data()), batch->size()));
}

void ErrorSink::deliver() {
  if (empty_) return;
  if (!handler_) {
    if (const std::exception_ptr error = take_first(false)) std::rethrow_exception(error);
    return;
  }
  hand_over(with_context([](Report& report) { report.note("asynchronous errors", "are kept for the next call"); },
                         [&] { return take_all(); }));
}

void ErrorSink::throw_device_failure() {
  if (handler_) return;
  if (const std::exception_ptr error = take_first(true)) std::rethrow_exception(error);
}

void ErrorSink::deliver_last() noexcept {
  if (!handler_ || empty_) return;
  std::unique_lock lock(mutex_);
  const bool has_device_failure =
      std::ranges::count(errors_, Origin::device, [](auto& each) { return each.second; }) != 0;
  lock.unlock();
  Batch batch;
  try {
    batch = take_all();
    hand_over(batch);
  } catch (...) {
    if (batch && has_device_failure) failure_is_lost = true;
    print_unthrowable(batch ? "an async handler threw while its queue was being destroyed: "
                            : "there is no memory to pass a destroyed queue's errors to its handler: ",
                      std::current_exception());
  }
}

} // namespace candor::runtime
