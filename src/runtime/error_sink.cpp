#include "runtime/error_sink.hpp"

#include "diagnostic/log.hpp"
#include "runtime/failure.hpp"

#include <algorithm>

namespace candor::runtime {

ErrorSink::~ErrorSink() {
  for (const auto& [error, origin] : errors_)
    if (origin != Origin::repeated_fault)
      log::unthrowable(format("nobody collected this asynchronous error (call wait_and_throw): {}", describe(error)));
}

void ErrorSink::add(std::exception_ptr error, Origin origin) {
  const std::lock_guard lock(mutex_);
  const auto is_from_device = [](const auto& entry) { return entry.second != Origin::host_task; };
  if (origin == Origin::repeated_fault && std::ranges::any_of(errors_, is_from_device)) return;
  errors_.emplace_back(std::move(error), origin);
  empty_ = false;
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

void ErrorSink::deliver() {
  if (empty_) return;
  if (!handler_) {
    if (const std::exception_ptr error = take_first(false)) std::rethrow_exception(error);
    return;
  }
  const auto all = std::make_shared<std::vector<std::exception_ptr>>();
  {
    const std::lock_guard lock(mutex_);
    for (const auto& [error, origin] : errors_) all->push_back(error);
    errors_.clear();
    empty_ = true;
  }
  if (!all->empty())
    handler_(detail::backstage::make<sycl::exception_list>(std::shared_ptr<const std::exception_ptr>(all, all->data()),
                                                           all->size()));
}

void ErrorSink::throw_device_failure() {
  if (handler_) return;
  if (const std::exception_ptr error = take_first(true)) std::rethrow_exception(error);
}

void ErrorSink::deliver_last() noexcept {
  try {
    if (handler_) deliver();
  } catch (...) {
    log::unthrowable(
        format("an async handler threw while its queue was being destroyed: {}", describe(std::current_exception())));
  }
}

} // namespace candor::runtime
