#include "toolchain/lowerer.hpp"

#include "diagnostic/settings.hpp"
#include "toolchain/build_failures.hpp"
#include "toolchain/cache_folder.hpp"
#include "toolchain/lower_process.hpp"

#include <sched.h>
#include <thread>
#include <unistd.h>

namespace candor {
namespace {

/// An idle process keeps its memory, so only this many outlast a burst of requests.
constexpr size_t max_idle_processes = 4;

Lowerer::Answer without_verdict(const Report& why) { return {{.failure = why.diagnostic()}, "", false}; }

std::vector<std::string_view> message_of(const std::string& request, std::span<const image::View> images) {
  std::vector<std::string_view> message{request};
  for (const image::View& image : images) message.push_back(image.bytes());
  return message;
}

} // namespace

/// The right to have one process, for the length of one request.
class Lowerer::Slot {
public:
  /// Waits for a free slot, and takes the idle process that was used last, if there is one.
  explicit Slot(Lowerer& pool) : pool_(pool) {
    std::unique_lock lock(pool_.mutex_);
    pool_.slot_freed_.wait(lock, [&] { return pool_.busy_slots_ < pool_.max_processes_; });
    ++pool_.busy_slots_;
    // After a fork, the idle processes are the parent's, and their destructors would end them.
    if (std::exchange(pool_.owner_, getpid()) != getpid()) std::construct_at(&pool_.idle_);
    if (pool_.idle_.empty()) return;
    process = std::move(pool_.idle_.back());
    pool_.idle_.pop_back();
  }

  Slot(const Slot&) = delete;
  Slot& operator=(const Slot&) = delete;

  /// Ends the process unless it has been put back, and then frees the slot.
  ~Slot() {
    process.reset();
    const std::lock_guard lock(pool_.mutex_);
    --pool_.busy_slots_;
    pool_.slot_freed_.notify_one();
  }

  /// Puts a process that has answered back into the pool, if the pool has room for it.
  void put_back() {
    const std::lock_guard lock(pool_.mutex_);
    if (pool_.idle_.size() < max_idle_processes) pool_.idle_.push_back(std::move(process));
  }

  std::unique_ptr<LowerProcess> process;

private:
  Lowerer& pool_;
};

Lowerer::Lowerer(const std::string& folder) : folder_(folder), max_processes_(usable_cores()) {}

Lowerer::~Lowerer() = default;

Lowerer::Answer Lowerer::lower(const LowerRequest& request, std::span<const image::View> images,
                               std::string_view kernel) {
  const std::string encoded = encode(request);
  std::string log;
  Answer answer = ask(message_of(encoded, images), kernel, log);
  std::optional<Diagnostic>& failure = answer.reply.failure;
  // A failure that has a fix is understood already.
  if (!failure || failure->code != info_of(Code::build_failed).name || !failure->fixes.empty()) return answer;

  Report report(*failure);
  add_llvm_log(report, log);
  LowerRequest with_lines = request;
  with_lines.keeps_lines = true;
  ask(message_of(encode(with_lines), images), kernel, log);
  if (const std::string place = users_line_in(log); !place.empty()) report.fact("place", place).note("at", "{}", place);
  save_reproducer(report, frame_message(message_of(encoded, images)), "request", folder_ + "/candor-lower");
  failure = report.diagnostic();
  return answer;
}

Lowerer::Answer Lowerer::ask(std::span<const std::string_view> message, std::string_view kernel, std::string& log) {
  Slot slot(*this);
  std::optional<std::vector<std::string>> parts;
  if (slot.process) {
    parts = slot.process->ask(message, kernel);
    if (!parts && slot.process->is_overdue()) return without_verdict(slot.process->explain_silence());
  }
  // An idle process may have been killed while it had nothing to do, so only the death of a new one is reported.
  if (!parts) {
    slot.process = std::make_unique<LowerProcess>();
    const std::string problem = slot.process->start(folder_);
    if (!problem.empty())
      return without_verdict(Report(Code::toolchain_missing, "cannot start {}/candor-lower: {}", folder_, problem)
                                 .fix("reinstall Candor"));
    parts = slot.process->ask(message, kernel);
  }

  Answer answer = parts ? Answer{decode_reply((*parts)[0]), std::move((*parts)[1])}
                        : without_verdict(slot.process->explain_silence());
  if (answer.reply.failure) log = slot.process->log();
  if (parts && !adopts_orphans()) slot.put_back();
  return answer;
}

unsigned usable_cores() {
  cpu_set_t cores;
  if (sched_getaffinity(getpid(), sizeof cores, &cores) == 0) return CPU_COUNT(&cores);
  return std::max(std::thread::hardware_concurrency(), 1U); // The machine has more cores than the set can hold.
}

std::string lowering_identity(const std::string& folder) {
  std::string text = CANDOR_VERSION;
  // An installation may be moved, so the paths are left out.
  const auto add = [&](const std::string& path) {
    text += ' ' + std::string(split(cache::stamp_of(path), ' ').front());
  };
  for (const char* name : {"candor-lower", "device-library.bc", "checks.bc", "corrections.bc", "elementary.bc",
                           "elementary-nvidia.bc", "math-ptx.bc", "math-amdgcn.bc"})
    add(folder + '/' + name);
  add(settings::llvm_folder() + "/lib/libLLVM.so.22.1");
  return text;
}

} // namespace candor
