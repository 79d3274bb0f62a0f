#include "runtime/text_stream.hpp"

#include "diagnostic/log.hpp"
#include "runtime/log_memory.hpp"
#include "runtime/usm.hpp"

#include <sycl/usm.hpp>

#include <bit>
#include <cstdio>
#include <map>
#include <span>
#include <sstream>

namespace candor::runtime {
namespace {

using detail::stream_entry;

/// A character takes one entry at most. Manipulators take one too, and print nothing.
uint32_t capacity_for(size_t characters) {
  constexpr size_t most_characters = size_t{1} << 24;
  return 2 * std::min(characters, most_characters) + 256;
}

void write(std::ostream& out, sycl::stream_manipulator manipulator) {
  using enum sycl::stream_manipulator;
  switch (manipulator) {
  case endl: out << '\n'; break;
  case dec: out << std::dec; break;
  case hex: out << std::hex; break;
  case oct: out << std::oct; break;
  case noshowbase: out << std::noshowbase; break;
  case showbase: out << std::showbase; break;
  case noshowpos: out << std::noshowpos; break;
  case showpos: out << std::showpos; break;
  case fixed: out << std::fixed; break;
  case scientific: out << std::scientific; break;
  case hexfloat: out << std::hexfloat; break;
  case defaultfloat: out << std::defaultfloat; break;
  case flush: break;
  }
}

void write(std::ostream& out, const stream_entry& entry) {
  const uint64_t bits = entry.bits;
  switch (entry.kind) {
  case stream_entry::text:
    out << std::string_view(reinterpret_cast<const char*>(&bits), sizeof bits).substr(0, entry.bytes);
    break;
  case stream_entry::signed_integer: // its width shows in the other bases
    entry.bytes == 2   ? out << static_cast<int16_t>(bits)
    : entry.bytes == 4 ? out << static_cast<int32_t>(bits)
                       : out << static_cast<int64_t>(bits);
    break;
  case stream_entry::unsigned_integer: out << bits; break;
  case stream_entry::float32: out << std::bit_cast<float>(static_cast<uint32_t>(bits)); break;
  case stream_entry::float64: out << std::bit_cast<double>(bits); break;
  case stream_entry::pointer: out << reinterpret_cast<const void*>(bits); break;
  case stream_entry::precision: out.precision(static_cast<int>(bits)); break;
  case stream_entry::width: out.width(static_cast<int>(bits)); break;
  case stream_entry::manipulator: write(out, static_cast<sycl::stream_manipulator>(bits)); break;
  }
}

} // namespace

TextStream::TextStream(const Queue& queue, size_t characters, source_location where)
    : context_(queue.context), device_(queue.device), where_(lasting(where)) {
  const uint32_t capacity = capacity_for(characters);
  const auto allocate = [&](sycl::usm::alloc kind, size_t count, size_t element_bytes) {
    const UsmAllocation wanted{.kind = kind, .device = &device_, .context = context_.get(), .where = where};
    void* memory = allocate_usm(wanted, alignof(stream_entry), count, element_bytes);
    if (!memory) throw sycl::exception(*last_allocation_failure());
    return memory;
  };
  log_ = static_cast<detail::stream_log*>(allocate(sycl::usm::alloc::host, capacity + 1, sizeof(stream_entry)));
  *log_ = {0, capacity, &log_->count};
  if (!LogMemory(device_).is_on_device()) return;
  try {
    log_->kernel_count = static_cast<uint32_t*>(allocate(sycl::usm::alloc::device, 1, sizeof(uint32_t)));
  } catch (...) {
    free_usm(log_, where_);
    throw;
  }
}

TextStream::~TextStream() {
  try {
    if (log_->kernel_count != &log_->count) free_usm(log_->kernel_count, where_);
    free_usm(log_, where_);
  } catch (const std::exception& error) {
    log::unthrowable(error.what());
  }
}

void TextStream::start(candor_stream stream) {
  LogMemory(device_).write(stream, log_->kernel_count, uint32_t{log_->count});
  is_started_ = true;
}

void TextStream::print() const {
  const uint32_t count = is_started_ ? LogMemory(device_).read(log_->kernel_count) : log_->count;
  std::map<uint64_t, std::vector<const stream_entry*>> by_work_item;
  for (const stream_entry& entry :
       std::span(reinterpret_cast<const stream_entry*>(log_ + 1), std::min(count, log_->capacity)))
    by_work_item[entry.work_item].push_back(&entry);
  std::string text;
  for (const auto& [work_item, entries] : by_work_item) {
    std::ostringstream out;
    for (const stream_entry* entry : entries) write(out, *entry);
    text += out.view();
  }
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
  if (count > log_->capacity)
    log::at(log::Level::warning,
            "the sycl::stream made at {} is too small, so some of its text is lost: raise its total size",
            candor::describe(where_));
}

} // namespace candor::runtime
