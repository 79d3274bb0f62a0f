#pragma once

#include "runtime/scheduling/storage.hpp"

#include <optional>

namespace candor::runtime {

/// What the copies of a `sycl::buffer` share. A sub-buffer is another `Buffer` on its parent's storage.
class Buffer : public std::enable_shared_from_this<Buffer> {
public:
  Buffer(detail::buffer_setup setup, source_location where);
  Buffer(std::shared_ptr<Buffer> parent, const detail::access_request& shape, source_location where);
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  /// The destructor blocks only if the user's memory or allocator is involved.
  ~Buffer();

  /// Checks a new accessor, and gives it an id.
  detail::buffer_binding bind(const detail::access_request& request, source_location where) const;

  /// Returns what an accessor needs on `device`, or on the host if that is null. The caller has to keep the buffer
  /// alive until the command has been submitted.
  Requirement requirement(const detail::access_request& request, uint64_t accessor, Device* device,
                          source_location where);

  /// Lets `find` find the buffer. That is for placeholder accessors, which hold no more than the buffer's id.
  void publish();
  static std::shared_ptr<Buffer> find(uint64_t id);

  void set_final_data(std::function<void(const void*)> write);
  void set_write_back(bool enabled);

  bool is_sub_buffer() const { return parent_ != nullptr; }
  size_t begin() const { return begin_; }
  size_t bytes() const { return end_ - begin_; }
  Storage& storage() const { return *storage_; }

private:
  using Writer = std::function<void(const void* contents)>;

  Writer final_writer() const;
  void finish();
  void run_last_command(const Writer& write, Device* home);
  void wait_for_users() noexcept;

  const uint64_t id_;
  const source_location made_at_;
  const std::shared_ptr<Buffer> parent_;
  std::shared_ptr<Storage> storage_;
  size_t begin_ = 0;
  size_t end_ = 0;
  std::atomic<bool> is_published_ = false;
  bool write_back_ = true;
  std::optional<Writer> final_data_; ///< Without this, the contents go to the memory that the buffer was made from.
};

/// What the copies of a `sycl::host_accessor` share. While it lives, later commands that conflict with it are held.
class HostAccess {
public:
  /// Blocks until the contents are on the host.
  HostAccess(std::shared_ptr<Buffer> buffer, const Requirement& need, source_location where);
  HostAccess(const HostAccess&) = delete;
  HostAccess& operator=(const HostAccess&) = delete;
  ~HostAccess();

private:
  std::shared_ptr<Buffer> buffer_;
  NodeRef node_;
};

/// Returns a number that no other call returns, and that is unlike any count or address.
uint64_t unique_id();

} // namespace candor::runtime
