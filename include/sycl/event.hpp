#pragma once

#include <candor/source_location.hpp>
#include <sycl/backend.hpp>
#include <sycl/info/descriptor.hpp>

#include <vector>

namespace candor::detail {
std::uint64_t new_blank_event() noexcept;
} // namespace candor::detail

namespace sycl {

namespace info {
enum class event_command_status : int { submitted, running, complete };

namespace event {
CANDOR_INFO(event, command_execution_status, event_command_status)
} // namespace event

namespace event_profiling {
#define CANDOR_MOMENT(name, index)                                                                                     \
  struct name {                                                                                                        \
    using return_type = std::uint64_t;                                                                                 \
    static constexpr int moment = index;                                                                               \
  };
CANDOR_MOMENT(command_submit, 0)
CANDOR_MOMENT(command_start, 1)
CANDOR_MOMENT(command_end, 2)
#undef CANDOR_MOMENT
} // namespace event_profiling
} // namespace info

class event {
public:
  event() noexcept : blank_(candor::detail::new_blank_event()) {}
  event(const event& other) noexcept : impl_(other.impl_), blank_(other.blank_) {
    if (impl_) retain();
  }
  event(event&& other) noexcept : impl_(std::exchange(other.impl_, nullptr)), blank_(other.blank_) {}
  event& operator=(event other) noexcept {
    std::swap(impl_, other.impl_);
    blank_ = other.blank_;
    return *this;
  }
  ~event() {
    if (impl_) release();
  }

  backend get_backend() const noexcept;

  /// Returns the events that this event's command is still waiting for.
  std::vector<event> get_wait_list() const;

  void wait(CANDOR_CALLER) const;
  void wait_and_throw(CANDOR_CALLER) const;
  static void wait(const std::vector<event>& events, CANDOR_CALLER);
  static void wait_and_throw(const std::vector<event>& events, CANDOR_CALLER);

  CANDOR_GET_INFO

  /// Returns a time in nanoseconds on `std::chrono::steady_clock`. Asking for the start or the end waits for the
  /// command.
  template <class Descriptor> std::uint64_t get_profiling_info(CANDOR_CALLER) const {
    return time_of(Descriptor::moment, where);
  }

private:
  friend struct candor::detail::private_access;
  friend struct std::hash<event>;
  friend bool operator==(const event& a, const event& b) noexcept { return a.impl_ == b.impl_ && a.blank_ == b.blank_; }
  friend bool operator!=(const event& a, const event& b) noexcept { return !(a == b); }

  event(candor::detail::internal, candor::runtime::Node* impl) noexcept : impl_(impl) { retain(); }

  void retain() const noexcept;
  void release() const noexcept;
  std::uint64_t time_of(int moment, candor::source_location where) const;

  candor::runtime::Node* impl_ = nullptr;
  std::uint64_t blank_ = 0; ///< This tells default-constructed events apart, since they have no command.
};

} // namespace sycl

namespace candor::detail {

/// This parameter type accepts an event, a vector of events or a braced list, without copying them.
class event_list {
public:
  event_list() noexcept = default;
  event_list(const sycl::event& one) noexcept : event_list(&one, 1) {}
  event_list(const std::vector<sycl::event>& all) noexcept : event_list(all.data(), all.size()) {}
  event_list(const std::initializer_list<sycl::event>& all) noexcept : event_list(all.begin(), all.size()) {}

  /// This takes a class that converts to an event, such as a library's future. Like any temporary, `converted` lives
  /// until the end of the caller's statement.
  template <class T, when<!std::is_base_of_v<sycl::event, T> && std::is_convertible_v<const T&, sycl::event>> = 0>
  event_list(const T& source, sycl::event&& converted = sycl::event()) : event_list(&converted, 1) {
    const sycl::event event = source;
    converted = event;
  }

  const sycl::event* begin() const noexcept { return first_; }
  const sycl::event* end() const noexcept { return first_ + count_; }

private:
  event_list(const sycl::event* first, std::size_t count) noexcept : first_(first), count_(count) {}

  const sycl::event* first_ = nullptr;
  std::size_t count_ = 0;
};

} // namespace candor::detail

template <> struct std::hash<sycl::event> {
  std::size_t operator()(const sycl::event& event) const noexcept {
    return candor::detail::hash_by_identity<sycl::event>()(event) + event.blank_;
  }
};
