#define FMT_HEADER_ONLY
#include "runtime/streams/print_log.hpp"

#include "diagnostic/log.hpp"
#include "runtime/memory/allocation_failure.hpp"
#include "runtime/memory/log_memory.hpp"

#include <fmt/args.h>
#include <fmt/printf.h>

#include <algorithm>
#include <bit>
#include <cstring>

namespace candor::runtime {
namespace {

using detail::print_item;
using detail::print_launch;
using Items = std::span<const print_item>;

/// A CPU's log gets its pages only when they are touched. A GPU's is pinned, or on the device.
constexpr size_t cpu_log_bytes = 1 << 30;
constexpr size_t gpu_log_bytes = 128 << 20;

/// A log is replaced once it has held this much. It is also the size of the smallest log that is worth having.
constexpr size_t renewal_bytes = 8 << 20;

/// This many launches may be in flight with one log.
constexpr size_t record_count = 1 << 16;
constexpr size_t records_bytes = record_count * sizeof(print_launch);

/// Removes a string from the front of `items`, and returns it.
std::string take_text(Items& items) {
  const auto* start = reinterpret_cast<const char*>(items.data());
  std::string text(start, strnlen(start, items.size_bytes()));
  items = items.subspan(std::min(text.size() / sizeof(print_item) + 1, items.size()));
  return text;
}

/// Formats one call of printf. `call` holds its format and its arguments.
std::string text_of(Items call) {
  const std::string pattern = take_text(call);
  fmt::dynamic_format_arg_store<fmt::printf_context> arguments;
  while (!call.empty()) {
    const auto [kind, bits] = call[0];
    call = call.subspan(1);
    switch (kind) {
    case print_item::text: arguments.push_back(take_text(call)); break;
    case print_item::int32: arguments.push_back(static_cast<int>(bits)); break;
    case print_item::float32: arguments.push_back(double{std::bit_cast<float>(static_cast<uint32_t>(bits))}); break;
    case print_item::float64: arguments.push_back(std::bit_cast<double>(bits)); break;
    case print_item::pointer: arguments.push_back(reinterpret_cast<const void*>(bits)); break;
    default: arguments.push_back(static_cast<long long>(bits));
    }
  }
  try {
    return fmt::vsprintf(fmt::string_view(pattern), fmt::printf_args(arguments));
  } catch (const fmt::format_error& error) {
    log::at(log::Level::warning, "a kernel's printf has arguments that do not fit its format ({}): {}", error.what(),
            pattern);
    return "";
  }
}

} // namespace

size_t PrintLog::usual_bytes(const Device& device) {
  return std::min({device.info.type == CANDOR_DEVICE_CPU ? cpu_log_bytes : gpu_log_bytes,
                   device.info.max_allocation_bytes / 2, device.info.global_memory_bytes / 4});
}

PrintLog::PrintLog(Device& device) : device_(device), bytes_(usual_bytes(device)) {
  while (const candor_status status =
             device.adapter.usm_allocate(device.session(), LogMemory(device).kind(), bytes_, &memory_)) {
    if (status->kind != CANDOR_ERROR_OUT_OF_MEMORY || bytes_ <= renewal_bytes)
      raise(allocation_failure(device, status, bytes_, "the text of printf"));
    bytes_ /= 4;
  }
}

PrintLog::~PrintLog() {
  device_.check_release(device_.adapter.usm_free(device_.session(), LogMemory(device_).kind(), memory_));
}

bool PrintLog::is_used_up() const {
  return has_overflowed_ || printed_ * sizeof(print_item) > renewal_bytes || opened_ - closed_ == record_count;
}

print_launch* PrintLog::open(candor_stream stream) {
  const LogMemory memory(device_);
  if (!log_) {
    auto* log = reinterpret_cast<detail::print_log*>(static_cast<std::byte*>(memory_) + records_bytes);
    memory.write(stream, log, {0, static_cast<uint32_t>((bytes_ - records_bytes) / sizeof(print_item) - 1)});
    log_ = log;
  }
  // Starting again keeps a program that waits for its kernels on the first page.
  if (opened_ == closed_) opened_ = closed_ = 0;
  const size_t index = opened_ % record_count;
  print_launch* launch = static_cast<print_launch*>(memory_) + index;
  memory.write(stream, launch, {static_cast<uint32_t>(records_bytes - index * sizeof(print_launch)), 0, 0});
  ++opened_;
  return launch;
}

std::optional<Report> PrintLog::close(print_launch* record) {
  constexpr size_t piece_bytes = 1 << 16;
  ++closed_;
  LogMemory memory(device_);
  const print_launch launch = memory.read(record);
  const print_item* first = reinterpret_cast<print_item*>(log_ + 1) + std::exchange(printed_, printed_ + launch.count);
  has_overflowed_ |= launch.is_lost != 0;
  const Items all = memory.read(first, launch.count);
  std::string text;
  for (Items rest = all; !rest.empty() && rest[0].kind == print_item::pattern && rest[0].bits - 1 < rest.size();) {
    text += text_of(rest.subspan(1, rest[0].bits - 1));
    rest = rest.subspan(rest[0].bits);
    if (text.size() < piece_bytes) continue;
    std::fwrite(text.data(), 1, text.size(), stdout);
    text.clear();
  }
  std::fwrite(text.data(), 1, text.size(), stdout);
  if (!all.empty()) std::fflush(stdout);
  if (launch.is_lost == 0) return std::nullopt;
  return device_.about(Report(Code::out_of_memory,
                              "the kernels in flight have given printf more than {}, so some of the text is lost",
                              describe_bytes(bytes_))
                           .fact("allowed", bytes_)
                           .fix("print from fewer work-items, or wait between the launches"));
}

} // namespace candor::runtime
