#pragma once

#include "runtime/storage.hpp"

#include <optional>

namespace candor::runtime {

/// What the copies of a `sycl::buffer` share. A sub-buffer is another one, on its parent's storage.
class Buffer : public std::enable_shared_from_this<Buffer> {
public:
  Buffer(detail::buffer_setup setup, source_location where);
  Buffer(std::shared_ptr<Buffer> parent, const detail::access_request& shape, source_location where);
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  /// Blocks only if the user's memory or allocator is involved.
  ~Buffer();

  /// Checks an accessor, and gives it an identity.
  detail::buffer_binding bind(const detail::access_request& request, source_location where) const;

  /// What an accessor needs on `device`, or on the host if that is null.
  Requirement requirement(const detail::access_request& request, uint64_t accessor, Device* device,
                          source_location where);

  /// Lets `find` find it. A placeholder accessor holds no more than the buffer's id.
  void publish();
  static std::shared_ptr<Buffer> find(uint64_t id);

  void set_final_data(std::function<void(const void*)> write);
  void set_write_back(bool enabled);

  uint64_t id() const { return id_; }
  bool is_sub_buffer() const { return parent_ != nullptr; }
  size_t begin() const { return begin_; }
  size_t bytes() const { return end_ - begin_; }
  Storage& storage() const { return *storage_; }

private:
  void finish();
  void outlast_users() noexcept;

  const uint64_t id_;
  const source_location made_at_;
  const std::shared_ptr<Buffer> parent_;
  std::shared_ptr<Storage> storage_;
  size_t begin_ = 0;
  size_t end_ = 0;
  std::atomic<bool> published_ = false;
  bool write_back_ = true;
  std::optional<std::function<void(const void*)>> final_data_; ///< without one, the memory it was made from
};

/// While one lives, later commands that conflict with it are held.
class HostAccess {
public:
  /// Blocks until the contents are on the host.
  HostAccess(Requirement need, source_location where);
  HostAccess(const HostAccess&) = delete;
  HostAccess& operator=(const HostAccess&) = delete;
  ~HostAccess();

private:
  std::shared_ptr<Buffer> buffer_;
  CommandRef command_;
};

/// A number that no other call returns, and that is unlike any count or address.
uint64_t unique_id();

} // namespace candor::runtime
