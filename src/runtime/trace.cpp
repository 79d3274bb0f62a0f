#include "runtime/trace.hpp"

#include "diagnostic/json.hpp"
#include "diagnostic/log.hpp"
#include "diagnostic/rank.hpp"
#include "runtime/kernel.hpp"
#include "runtime/process.hpp"
#include "runtime/storage.hpp"

#include <fcntl.h>
#include <filesystem>
#include <sys/file.h>
#include <unistd.h>

namespace candor::runtime::trace {
namespace {

/// Above the id of any thread.
constexpr int first_track = 1 << 23;

std::string with_infix(const std::filesystem::path& path, const std::string& infix) {
  return std::filesystem::path(path).replace_extension(infix + path.extension().string());
}

/// Each event is written over the closing bracket, with a new one. So the file is whole, however the process ends.
class File {
public:
  File() {
    path_ = settings::trace.value();
    if (path_.empty()) return;
    if (const Rank* rank = Rank::of_this_process()) path_ = with_infix(path_, format("rank{}", rank->global));
    if (open_locked() == EWOULDBLOCK) { // a parent or a sibling is writing it
      path_ = with_infix(path_, std::to_string(getpid()));
      open_locked();
    }
    if (file_ < 0 || ftruncate(file_, 0) != 0) {
      give_up();
      return;
    }
    add(format(R"({{"ph":"M","name":"process_name","pid":{},"args":{{"name":{}}}}})", getpid(),
               json_string(format("{}{}", Rank::label(), program_invocation_short_name))));
  }

  bool is_open() const { return file_ >= 0; }

  void add(const std::string& event) {
    constexpr std::string_view end = "\n]\n";
    if (is_forked()) return;
    const std::lock_guard lock(mutex_);
    if (!is_open()) return;
    const std::string text = format("{}\n{}{}", size_ == 0 ? '[' : ',', event, end);
    errno = ENOSPC; // what a short write means
    if (pwrite(file_, text.data(), text.size(), size_) == std::ssize(text)) {
      size_ += std::ssize(text) - std::ssize(end);
      return;
    }
    const int error = errno;
    if (size_ != 0 && pwrite(file_, end.data(), end.size(), size_) > 0)
      std::ignore = ftruncate(file_, size_ + std::ssize(end));
    errno = error;
    give_up();
  }

private:
  /// Returns an `errno`, or 0.
  int open_locked() {
    file_ = open(path_.c_str(), O_WRONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666);
    if (file_ < 0) return errno;
    if (flock(file_, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) return 0;
    close(file_.exchange(-1));
    return errno = EWOULDBLOCK;
  }

  void give_up() {
    const std::string reason = errno == EINVAL ? "it is no regular file" : describe_errno(errno);
    close(file_.exchange(-1));
    log::at(log::Level::warning, "cannot write the trace {}: {}. Set {} to a file that you can write", path_, reason,
            settings::trace.name);
  }

  std::string path_;
  std::mutex mutex_;
  std::atomic<int> file_ = -1;
  off_t size_ = 0;
};

template <class Make> void write_event(const Make& make) noexcept {
  try {
    never_destroyed<File>().add(make());
  } catch (const std::exception&) {
    log::unthrowable("the host has no memory left for an event of the trace");
  }
}

/// `arguments` and `more` are members of JSON objects, each with a comma before it.
std::string slice(std::string_view category, std::string_view name, int row, std::array<uint64_t, 2> times,
                  source_location where, std::string arguments = "", std::string_view more = "") {
  if (where.file) arguments += format(R"(,"source":{})", json_string(candor::describe(where)));
  const auto microseconds = [](uint64_t time) { return format("{}.{:03}", time / 1000, time % 1000); };
  return format(R"({{"ph":"X","cat":"{}","name":{},"pid":{},"tid":{},"ts":{},"dur":{},"args":{{{}}}{}}})", category,
                json_string(name), getpid(), row, microseconds(times[0]), microseconds(times[1] - times[0]),
                arguments.erase(0, 1), more);
}

std::string_view name_of(const Command& command) {
  if (command.launch.kernel) return command.launch.kernel->facts.name;
  return command.action_name ? command.action_name : "empty command group";
}

std::string_view category_of(const Command& command) {
  using enum Command::Action;
  if (command.action == launch) return "kernel";
  if (command.action == copy || command.action == fill || command.action == prefetch) return "copy";
  return command.runs_on_host() ? "host" : "marker";
}

std::string arguments_of(const Command& command) {
  std::string arguments = format(R"(,"device":{})", json_string(command.device->id));
  uint64_t bytes = 0;
  for (const candor_copy& region : command.regions) bytes += std::max<uint64_t>(region.rows, 1) * region.row_bytes;
  if (bytes != 0) arguments += format(R"(,"bytes":{})", bytes);
  if (command.action_name == buffer_copy_action)
    arguments += format(R"(,"to":"{}")", command.regions[0].to.memory ? "device" : "host");
  if (const detail::triple& global = command.launch.request.global; command.action == Command::Action::launch)
    arguments += format(R"(,"work_items":{})", global[0] * global[1] * global[2]);
  return arguments;
}

std::string run_of(const Command& command, int row, std::array<uint64_t, 2> times, std::string_view more_arguments) {
  const bool was_submitted = command.action_name != buffer_copy_action;
  return slice(category_of(command), name_of(command), row, times, command.where,
               arguments_of(command).append(more_arguments),
               was_submitted ? format(R"(,"bind_id":"{:#x}","flow_in":true)", command.trace_id) : "");
}

} // namespace

bool is_on() noexcept try {
  static const bool on = never_destroyed<File>().is_open();
  return on;
} catch (const std::bad_alloc&) {
  return false;
}

uint64_t new_id() {
  static std::atomic<uint64_t> next = 1;
  return next++;
}

void Span::write() const noexcept {
  write_event([&] { return slice(category_, name_, gettid(), {start_, now_in_nanoseconds()}, where_); });
}

void Submit::write() const noexcept {
  write_event([&] {
    return slice("submit", format("submit {}", name_of(command_)), gettid(), {start_, now_in_nanoseconds()},
                 command_.where, arguments_of(command_),
                 format(R"(,"bind_id":"{:#x}","flow_out":true)", command_.trace_id));
  });
}

void ran_on_this_thread(const Command& command) noexcept {
  write_event([&] { return run_of(command, gettid(), {command.times[1], command.times[2]}, ""); });
}

void Track::add(const Command& command, std::array<uint64_t, 2> times, bool timed_by_device) noexcept {
  static std::atomic<int> tracks = 0;
  if (number_ == 0) {
    number_ = ++tracks;
    write_event([&] {
      return format(R"({{"ph":"M","name":"thread_name","pid":{},"tid":{},"args":{{"name":{}}}}})", getpid(),
                    first_track + number_, json_string(format("{} stream {}", command.device->id, number_)));
    });
  }
  // The device's clock is only roughly tied to the host's, and the slices of one row must not overlap.
  const uint64_t start = std::max(times[0], end_);
  end_ = timed_by_device ? start + (times[1] - times[0]) : std::max(times[1], start);
  write_event([&] {
    return run_of(command, first_track + number_, {start, end_}, timed_by_device ? "" : R"(,"timed_by":"host")");
  });
}

} // namespace candor::runtime::trace
