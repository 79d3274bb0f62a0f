#include "runtime/error_sink.hpp"

#include "runtime/failure.hpp"

#include <algorithm>

namespace candor::runtime {

ErrorSink::ErrorSink(sycl::async_handler handler) : handler_(std::move(handler)) {
  // So that the host's running out of memory can be told.
  errors_.reserve(1);
  spare_failure();
}

ErrorSink::~ErrorSink() {
  for (const auto& [error, origin] : errors_)
    if (origin != Origin::repeated_fault)
      print_unthrowable("nobody collected this asynchronous error (call wait_and_throw): ", error);
}

void ErrorSink::add(const std::exception_ptr& error, Origin origin) noexcept {
  const std::lock_guard lock(mutex_);
  const auto is_from_device = [](const auto& entry) { return entry.second != Origin::host_task; };
  if (origin == Origin::repeated_fault && std::ranges::any_of(errors_, is_from_device)) return;
  try {
    errors_.emplace_back(error, origin);
    empty_ = false;
  } catch (const std::bad_alloc&) {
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
    handler_(detail::backstage::make<sycl::exception_list>(
        std::shared_ptr<const std::exception_ptr>(batch, batch->data()), batch->size()));
}

void ErrorSink::deliver() {
  if (empty_) return;
  if (!handler_) {
    if (const std::exception_ptr error = take_first(false)) std::rethrow_exception(error);
    return;
  }
  hand_over(adding([](Report& report) { report.note("asynchronous errors", "are kept for the next call"); },
                   [&] { return take_all(); }));
}

void ErrorSink::throw_device_failure() {
  if (handler_) return;
  if (const std::exception_ptr error = take_first(true)) std::rethrow_exception(error);
}

void ErrorSink::deliver_last() noexcept {
  if (!handler_ || empty_) return;
  Batch batch;
  try {
    batch = take_all();
    hand_over(batch);
  } catch (...) {
    print_unthrowable(batch ? "an async handler threw while its queue was being destroyed: "
                            : "there is no memory to pass a destroyed queue's errors to its handler: ",
                      std::current_exception());
  }
}

} // namespace candor::runtime
