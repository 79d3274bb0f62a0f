// Checks explicit copies and fills, and divides them into the regions that an adapter takes.
#pragma once

#include "runtime/base/observer.hpp"
#include "runtime/operations/operation.hpp"

#include <sycl/detail/binding.hpp>

namespace candor::runtime {

/// The bytes of one end of a copy or a fill, in the order of its elements. They are rows of equal length in a buffer,
/// or one row of plain memory.
struct Box {
  candor_place start{};
  uint64_t row_bytes = 0;
  uint64_t rows = 1;
  uint64_t row_pitch = 0;
  uint64_t planes = 1;
  uint64_t plane_pitch = 0;
  bool is_pageable = false; ///< The bytes are in host memory that no driver knows.
  bool is_on_host = false;
  bool is_shared_usm = false;

  uint64_t bytes() const { return row_bytes * rows * planes; }

  /// Throws if the pointer is null, or if the bytes leave the USM allocation that they start in.
  static Box of_pointer(const Operation& operation, const void* address, uint64_t count, uint64_t element_size,
                        PointerRole role);

  static Box of_accessor(const Requirement& need, const detail::access_request& request);
};

/// Returns the word by which messages refer to the pointer.
std::string_view name_of(PointerRole role);

// Each of these completes an operation of its kind.
void build_copy(Operation& operation, const Box& to, const Box& from);
void build_fill(Operation& operation, Box to, const void* pattern, size_t pattern_bytes);
void build_prefetch(Operation& operation, const Box& memory);

/// Passes the regions of a copy, a fill or a prefetch to the driver. It stops at the first failure.
candor_status enqueue_transfer(const Operation& operation, candor_stream stream);

} // namespace candor::runtime
