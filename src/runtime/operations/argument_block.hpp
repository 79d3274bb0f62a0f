// The bytes that a kernel gets as its one argument. All code that writes them goes through this class.
#pragma once

#include "format/launch_abi.hpp"

#include <algorithm>
#include <cstring>
#include <span>
#include <utility>
#include <vector>

namespace candor::runtime {

/// Holds a launch header, then the closure, then whatever is appended (see format/launch_abi.hpp). Operations that are
/// no launch use it for plain bytes, such as the pattern of a fill.
class ArgumentBlock {
public:
  using Storage = std::vector<std::byte>;

  ArgumentBlock() = default;

  /// Makes an empty block that reuses the storage of an earlier one.
  explicit ArgumentBlock(Storage storage) : storage_(std::move(storage)) {}
  Storage take_storage() { return std::move(storage_); }

  /// Makes room for the header and the closure. If `closure` is null, its bytes are left for `set_capture`.
  void start_launch(const void* closure, size_t closure_size) {
    resize(abi::offset_position(closure_size));
    if (closure) std::memcpy(&storage_[abi::closure_offset], closure, closure_size);
  }

  void set_header(const abi::LaunchHeader& header) { write(0, &header, sizeof header); }

  /// Points the header at the record in which the kernel reports traps and text.
  void set_record(const void* record) {
    write(offsetof(abi::LaunchHeader, trap), static_cast<const void*>(&record), sizeof record);
  }

  /// Returns the value at an offset in the closure.
  template <class T> T captured(size_t offset) const {
    T value;
    std::memcpy(static_cast<void*>(&value), &storage_[abi::closure_offset + offset], sizeof value);
    return value;
  }

  uint64_t word_at(size_t position) const {
    uint64_t word = 0;
    std::memcpy(&word, &storage_[position], sizeof word);
    return word;
  }

  void set_capture(size_t offset, const void* value, size_t bytes) {
    write(abi::closure_offset + offset, value, bytes);
  }
  void set_capture(size_t offset, uint64_t word) { set_capture(offset, &word, sizeof word); }

  /// Adds bytes at the end. This may move the block.
  void append(const void* value, size_t bytes) {
    if (bytes == 0) return;
    resize(size_ + bytes);
    write(size_ - bytes, value, bytes);
  }
  template <class T> void append(const T& value) { append(&value, sizeof value); }

  /// Replaces a word that was appended when the block had `position` bytes.
  void set_appended(size_t position, uint64_t word) { write(position, &word, sizeof word); }

  /// Replaces the contents with a copy of another block's.
  void assign(const ArgumentBlock& other) {
    size_ = 0;
    append(other.data(), other.size());
  }

  const std::byte* data() const { return storage_.data(); }
  size_t size() const { return size_; }
  std::span<const std::byte> bytes() const { return {data(), size_}; }

private:
  void resize(size_t size) {
    if (size > storage_.size()) [[unlikely]]
      storage_.resize(std::max(size, 2 * storage_.size()));
    size_ = size;
  }

  void write(size_t position, const void* value, size_t bytes) {
    std::memcpy(storage_.data() + position, value, bytes);
  }

  Storage storage_; ///< This never shrinks, so a block that is reused is not zeroed again.
  size_t size_ = 0;
};

} // namespace candor::runtime
