// The memory in which kernels record their printed text and their traps. Kernels update it with atomics, so it is host
// USM only where the device has atomics on host USM. Elsewhere it is device USM, which the host copies.
#pragma once

#include "runtime/devices/device.hpp"

#include <memory>
#include <span>

namespace candor::runtime {

class LogMemory {
public:
  explicit LogMemory(Device& device) : device_(device) {}

  bool is_on_device() const { return device_.has(CANDOR_FEATURE_NO_ATOMICS_ON_HOST_USM); }
  candor_usm_kind kind() const { return is_on_device() ? CANDOR_USM_DEVICE : CANDOR_USM_HOST; }

  /// Stores a value for the kernels that `stream` is given from now on. No earlier kernel may use those bytes.
  template <class T> void write(candor_stream stream, T* to, const T& value) const {
    write_bytes(stream, to, std::as_bytes(std::span(&value, 1)));
  }

  /// Returns what finished kernels have written. The result is valid until the next call. It is all zeros if a fault
  /// has made device memory unreadable; the stream that met the fault reports that.
  template <class T> std::span<const T> read(const T* from, size_t count) {
    return {static_cast<const T*>(read_bytes(from, count * sizeof(T))), count};
  }

  template <class T> T read(const T* from) { return read(from, 1)[0]; }

private:
  void write_bytes(candor_stream stream, void* to, std::span<const std::byte> bytes) const;
  const void* read_bytes(const void* from, size_t bytes);

  Device& device_;
  std::unique_ptr<std::byte[]> copy_;
};

} // namespace candor::runtime
