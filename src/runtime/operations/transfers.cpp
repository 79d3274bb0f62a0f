#include "runtime/operations/transfers.hpp"

#include "runtime/memory/usm.hpp"

#include <algorithm>
#include <numeric>

namespace candor::runtime {
namespace {

/// Returns the place of a box's byte `index`, and how many bytes follow it in its row.
std::pair<candor_place, uint64_t> run_at(const Box& box, uint64_t index) {
  const uint64_t row = index / box.row_bytes;
  const uint64_t column = index % box.row_bytes;
  const uint64_t offset = row / box.rows * box.plane_pitch + row % box.rows * box.row_pitch + column;
  return {{box.start.memory, box.start.offset + offset}, box.row_bytes - column};
}

/// Rows of one length at even distances become one region, which a driver copies in one call.
void add_run(std::vector<candor_copy>& regions, candor_place to, candor_place from, uint64_t bytes) {
  if (!regions.empty() && regions.back().row_bytes == bytes) {
    candor_copy& last = regions.back();
    if (last.rows == 1) {
      last.to_pitch = to.offset - last.to.offset;
      last.from_pitch = from.offset - last.from.offset;
    }
    if (to.offset == last.to.offset + last.rows * last.to_pitch &&
        from.offset == last.from.offset + last.rows * last.from_pitch) {
      ++last.rows;
      return;
    }
  }
  regions.push_back({to, from, bytes, 1, bytes, bytes});
}

bool may_block(const Device& device, const Box& to, const Box& from) {
  const auto counts_as_host = [&](const Box& box) {
    return box.is_on_host || (box.is_shared_usm && device.has(CANDOR_FEATURE_SHARED_USM_BLOCKS));
  };
  return device.has(CANDOR_FEATURE_ALL_COPIES_BLOCK) ||
         (device.has(CANDOR_FEATURE_HOST_COPIES_BLOCK) &&
          (to.is_pageable || from.is_pageable || (counts_as_host(to) && counts_as_host(from))));
}

void add_regions(Operation& operation, const Box& to, const Box& from) {
  for (uint64_t done = 0; done < from.bytes();) {
    const auto [to_place, to_left] = run_at(to, done);
    const auto [from_place, from_left] = run_at(from, done);
    add_run(operation.regions, to_place, from_place, std::min(to_left, from_left));
    done += std::min(to_left, from_left);
  }
  operation.may_block = may_block(*operation.device, to, from);
}

} // namespace

Box Box::of_pointer(const Operation& operation, const void* address, uint64_t count, uint64_t element_size,
                    PointerRole role) {
  uint64_t bytes = 0;
  if (__builtin_mul_overflow(count, element_size, &bytes) || bytes > INT64_MAX)
    raise(operation.about(Report(Code::outside_allocation, "{} of {} elements of {} is larger than any memory",
                                 operation.name, count, describe_bytes(element_size))
                              .fix("look for a negative number that became a size")));
  if (bytes == 0) return {};
  if (!address) {
    Report report(Code::null_pointer, "the {} of a {} of {} is null", name_of(role), operation.name,
                  describe_bytes(bytes));
    if (const auto failure = last_allocation_failure()) report.cause(*failure);
    raise(operation.about(report.fix("check what the allocation returned")));
  }

  const auto number = reinterpret_cast<uintptr_t>(address);
  const std::optional<UsmAllocation> allocation = find_usm(address);
  if (const uint64_t room = allocation ? allocation->address + allocation->bytes - number : bytes;
      allocation && bytes > room)
    raise(operation.about(Report(Code::outside_allocation, "a {} runs past the end of its {}: {} > {} bytes",
                                 operation.name, name_of(role), bytes, room)
                              .limit(bytes, room)
                              .note("memory", "byte {} of {}", number - allocation->address, describe(*allocation))
                              .fix("memcpy and memset count bytes; copy and fill count elements")));
  return {.start = {nullptr, number},
          .row_bytes = bytes,
          .is_pageable = !allocation,
          .is_on_host = !allocation || allocation->kind == sycl::usm::alloc::host,
          .is_shared_usm = allocation && allocation->kind == sycl::usm::alloc::shared};
}

Box Box::of_accessor(const Requirement& need, const detail::access_request& request) {
  const uint64_t row_pitch = request.buffer_range[2] * request.element_size;
  const uint64_t plane_pitch = request.buffer_range[1] * row_pitch;
  const uint64_t first =
      request.offset[0] * plane_pitch + request.offset[1] * row_pitch + request.offset[2] * request.element_size;
  Box box{{need.place.memory, need.place.offset + first},
          request.range[2] * request.element_size,
          request.range[1],
          row_pitch,
          request.range[0],
          plane_pitch,
          !need.location,
          !need.location};
  // Whole rows, and then whole planes, are one long row.
  if (box.row_bytes == row_pitch) box.row_bytes *= std::exchange(box.rows, 1);
  if (box.row_bytes == plane_pitch) box.row_bytes *= std::exchange(box.planes, 1);
  return box;
}

std::string_view name_of(PointerRole role) {
  if (role == PointerRole::hint) return "memory";
  return role == PointerRole::source ? "source" : "destination";
}

void build_copy(Operation& operation, const Box& to, const Box& from) {
  if (to.bytes() < from.bytes())
    raise(operation.about(Report(Code::outside_buffer,
                                 "the source of the copy is larger than its destination: {} > {} bytes", from.bytes(),
                                 to.bytes())
                              .limit(from.bytes(), to.bytes())
                              .fix("give the source's accessor a smaller range")));
  add_regions(operation, to, from);
  operation.kind = Copy{};
}

void build_fill(Operation& operation, Box to, const void* pattern, size_t pattern_bytes) {
  const auto* bytes = static_cast<const std::byte*>(pattern);
  operation.arguments.append(bytes, pattern_bytes);
  // An adapter sets a repeated word of up to 4 bytes in one call, and needs copies only for other patterns.
  const size_t word = std::gcd(pattern_bytes, sizeof(uint32_t));
  if (std::equal(bytes + word, bytes + pattern_bytes, bytes)) to.is_shared_usm = false;
  add_regions(operation, to, to);
  operation.kind = Fill{};
}

void build_prefetch(Operation& operation, const Box& memory) {
  if (memory.is_shared_usm) {
    operation.regions.push_back({.to = memory.start, .row_bytes = memory.bytes()});
    operation.may_block = operation.device->has(CANDOR_FEATURE_SHARED_USM_BLOCKS);
  }
  operation.kind = Prefetch{};
}

candor_status enqueue_transfer(const Operation& operation, candor_stream stream) {
  const candor_adapter& adapter = operation.device->adapter;
  const ArgumentBlock& pattern = operation.arguments;
  for (const candor_copy& region : operation.regions) {
    candor_status status = nullptr;
    if (operation.is<Fill>()) {
      for (uint64_t row = 0; row < region.rows && !status; ++row) {
        const candor_place start{region.to.memory, region.to.offset + row * region.to_pitch};
        status = adapter.fill(stream, start, pattern.data(), pattern.size(), region.row_bytes / pattern.size());
      }
    } else if (operation.is<Prefetch>()) {
      status = adapter.prefetch(stream, reinterpret_cast<const void*>(region.to.offset), region.row_bytes);
    } else {
      status = adapter.copy(stream, &region);
    }
    if (status) return status;
  }
  return nullptr;
}

} // namespace candor::runtime
