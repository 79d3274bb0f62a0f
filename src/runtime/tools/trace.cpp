#include "runtime/tools/trace.hpp"

#include "diagnostic/json.hpp"
#include "diagnostic/log.hpp"
#include "diagnostic/rank.hpp"
#include "runtime/streams/stream.hpp"
#include "support/thread_id.hpp"

#include <fcntl.h>
#include <filesystem>
#include <map>
#include <sys/file.h>
#include <unistd.h>

namespace candor::runtime::trace {
namespace {

/// The rows of streams are numbered from here, which is above the id of any thread.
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
    if (open_locked() == EWOULDBLOCK) { // A parent or a sibling process is writing that file.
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
    errno = ENOSPC; // A short write sets no error, and means this one.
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
    errno = EWOULDBLOCK;
    return errno;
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

std::string_view title_of(const Operation& operation) {
  if (operation.kernel) return operation.kernel->facts.name;
  return operation.name ? operation.name : "empty command group";
}

std::string_view category_of(const Operation& operation) {
  if (operation.is<Launch>()) return "kernel";
  if (operation.is<Copy>() || operation.is<BufferCopy>() || operation.is<Fill>() || operation.is<Prefetch>())
    return "copy";
  return operation.runs_on_host() ? "host" : "marker";
}

std::string arguments_of(const Operation& operation) {
  std::string arguments = format(R"(,"device":{})", json_string(operation.device->id));
  uint64_t bytes = 0;
  for (const candor_copy& region : operation.regions) bytes += std::max<uint64_t>(region.rows, 1) * region.row_bytes;
  if (bytes != 0) arguments += format(R"(,"bytes":{})", bytes);
  if (operation.is<BufferCopy>())
    arguments += format(R"(,"to":"{}")", operation.regions[0].to.memory ? "device" : "host");
  if (const Launch* launch = operation.as<Launch>())
    arguments += format(R"(,"work_items":{})", launch->global[0] * launch->global[1] * launch->global[2]);
  return arguments;
}

std::string run_of(const Operation& operation, uint64_t id, int row, std::array<uint64_t, 2> times,
                   std::string_view more_arguments) {
  const bool was_submitted = !operation.is<BufferCopy>();
  return slice(category_of(operation), title_of(operation), row, times, operation.where,
               arguments_of(operation).append(more_arguments),
               was_submitted ? format(R"(,"bind_id":"{:#x}","flow_in":true)", id) : "");
}

/// The row of a stream. The stream's lock guards `end`.
struct Track {
  int row;
  uint64_t end; ///< The last slice ends at this time.
};

struct Tracks {
  std::mutex mutex;
  std::map<const Stream*, Track> by_stream;
};

/// The first call for a stream names its row.
Track& track_of(const Stream& stream) {
  auto& [mutex, by_stream] = never_destroyed<Tracks>();
  const std::lock_guard lock(mutex);
  const int number = static_cast<int>(by_stream.size()) + 1;
  const auto [entry, is_new] = by_stream.try_emplace(&stream, Track{first_track + number, 0});
  if (is_new)
    write_event([&] {
      return format(R"({{"ph":"M","name":"thread_name","pid":{},"tid":{},"args":{{"name":{}}}}})", getpid(),
                    first_track + number, json_string(format("{} stream {}", stream.device.id, number)));
    });
  return entry->second;
}

} // namespace

bool is_on() noexcept try {
  static const bool on = never_destroyed<File>().is_open();
  return on;
} catch (const std::bad_alloc&) {
  return false;
}

void write_activity(const char* category, std::string_view name, source_location where, uint64_t start) noexcept {
  write_event([&] { return slice(category, name, thread_id(), {start, now_in_nanoseconds()}, where); });
}

TracedCommand::TracedCommand() {
  static std::atomic<uint64_t> next_id = 1;
  id_ = next_id++;
}

void TracedCommand::submitted(const Node& node) const noexcept {
  const Operation& operation = node.operation();
  write_event([&] {
    return slice("submit", format("submit {}", title_of(operation)), thread_id(),
                 {submission_start_, now_in_nanoseconds()}, operation.where, arguments_of(operation),
                 format(R"(,"bind_id":"{:#x}","flow_out":true)", id_));
  });
}

void TracedCommand::completed(const Node& node) const {
  if (!node.stream)
    return write_event([&] {
      return run_of(node.operation(), id_, thread_id(), {node.host_times[Node::started], node.host_times[Node::ended]},
                    "");
    });
  if (issue_time_ == 0) return; // The driver has refused the command.
  // Without the device's times, the slice lasts from when the command was issued until it was seen to have finished.
  const bool is_timed = node.start_event && node.end_event;
  const std::array<uint64_t, 2> times = is_timed ? device_times(node) : std::array{issue_time_, now_in_nanoseconds()};
  write_event([&] {
    // The device's clock agrees only roughly with the host's, and the slices of one row must not overlap.
    Track& track = track_of(*node.stream);
    const uint64_t start = std::max(times[0], track.end);
    track.end = is_timed ? start + (times[1] - times[0]) : std::max(times[1], start);
    return run_of(node.operation(), id_, track.row, {start, track.end}, is_timed ? "" : R"(,"timed_by":"host")");
  });
}

} // namespace candor::runtime::trace
