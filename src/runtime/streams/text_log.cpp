#include "runtime/streams/text_log.hpp"

#include "diagnostic/log.hpp"
#include "runtime/base/libraries.hpp"
#include "runtime/memory/log_memory.hpp"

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

/// Writes a number in its own type, whose width shows in octal and hexadecimal.
void write_signed(std::ostream& out, uint64_t bits, size_t bytes) {
  if (bytes == sizeof(int16_t))
    out << static_cast<int16_t>(bits);
  else if (bytes == sizeof(int32_t))
    out << static_cast<int32_t>(bits);
  else
    out << static_cast<int64_t>(bits);
}

void write(std::ostream& out, const stream_entry& entry) {
  const uint64_t bits = entry.bits;
  switch (entry.kind) {
  case stream_entry::text:
    out << std::string_view(reinterpret_cast<const char*>(&bits), sizeof bits).substr(0, entry.bytes);
    break;
  case stream_entry::signed_integer: write_signed(out, bits, entry.bytes); break;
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

TextLog::TextLog(Device& device, size_t characters, source_location where, const Allocate& allocate)
    : device_(device), characters_(characters), where_(intern(where)) {
  const uint32_t capacity = capacity_for(characters);
  memory_ = allocate(sycl::usm::alloc::host, (capacity + size_t{1}) * sizeof(stream_entry));
  if (LogMemory(device).is_on_device()) device_counter_ = allocate(sycl::usm::alloc::device, sizeof(uint32_t));
  *log() = {0, capacity, device_counter_ ? static_cast<uint32_t*>(device_counter_.get()) : &log()->count};
}

void TextLog::start(candor_stream stream) {
  LogMemory(device_).write(stream, log()->kernel_count, uint32_t{log()->count});
  is_started_ = true;
}

void TextLog::print() const {
  const uint32_t count = is_started_ ? LogMemory(device_).read(log()->kernel_count) : log()->count;
  std::map<uint64_t, std::vector<const stream_entry*>> by_work_item;
  for (const stream_entry& entry :
       std::span(reinterpret_cast<const stream_entry*>(log() + 1), std::min(count, log()->capacity)))
    by_work_item[entry.work_item].push_back(&entry);
  std::string text;
  for (const auto& [work_item, entries] : by_work_item) {
    std::ostringstream out;
    for (const stream_entry* entry : entries) write(out, *entry);
    text += out.view();
  }
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
  if (count > log()->capacity)
    log::at(log::Level::warning,
            "the sycl::stream made at {} is too small, so some of its text is lost: raise its total size",
            candor::describe(where_));
}

} // namespace candor::runtime
