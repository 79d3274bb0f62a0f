#define FMT_HEADER_ONLY
#include "runtime/print_log.hpp"

#include "diagnostic/log.hpp"

#include <fmt/args.h>
#include <fmt/printf.h>

#include <bit>
#include <cstring>

namespace candor::runtime {
namespace {

using detail::print_item;
using Items = std::span<print_item>;

/// Takes the characters that are first in `items`.
std::string take_text(Items& items) {
  const auto* start = reinterpret_cast<const char*>(items.data());
  std::string text(start, strnlen(start, items.size_bytes()));
  items = items.subspan(std::min(text.size() / sizeof(print_item) + 1, items.size()));
  return text;
}

/// `call` is what follows the first item.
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

detail::print_log* PrintLog::open(Device& device) {
  if (log_) return log_;
  void* memory = nullptr;
  if (const candor_status status = device.adapter.usm_allocate(device.session(), CANDOR_USM_HOST, bytes, &memory))
    raise(device.allocation_failure(status, bytes, "the text of printf"));
  return log_ = new (std::memset(memory, 0, bytes)) detail::print_log{0, bytes / sizeof(print_item) - 1};
}

void PrintLog::print_calls() {
  const Items all(reinterpret_cast<print_item*>(log_ + 1), std::min(log_->count, log_->capacity));
  std::string text;
  for (Items rest = all; !rest.empty() && rest[0].kind == print_item::pattern && rest[0].bits - 1 < rest.size();
       rest = rest.subspan(rest[0].bits))
    text += text_of(rest.subspan(1, rest[0].bits - 1));
  std::fwrite(text.data(), 1, text.size(), stdout);
  std::fflush(stdout);
  if (log_->count > log_->capacity)
    log::at(log::Level::warning, "kernels have given printf more than {} between two waits, so some text is lost",
            describe_bytes(bytes));
  std::ranges::fill(all, print_item{});
  log_->count = 0;
}

} // namespace candor::runtime
