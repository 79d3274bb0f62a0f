// Passes a stream's commands to the driver.
#include "runtime/base/poller.hpp"
#include "runtime/memory/allocation_failure.hpp"
#include "runtime/memory/epochs.hpp"
#include "runtime/operations/transfers.hpp"
#include "runtime/streams/native_graph.hpp"
#include "runtime/streams/stream.hpp"
#include "runtime/streams/text_log.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace candor::runtime {
namespace {

/// If the program never waits, its stream is polled each time that this many completions have piled up.
constexpr size_t backlog_step = 256;

/// Estimates an operation's instructions. Only on the built-in CPU, and for a kernel without loops, is that possible.
double work_of(const Operation& operation) {
  if (!operation.device->is_builtin_cpu()) return HUGE_VAL;
  if (const Launch* launch = operation.as<Launch>()) {
    const candor_launch& native = launch->native;
    const auto cost = static_cast<double>(launch->binary->lowered.cost);
    const uint64_t items =
        native.groups[0] * native.groups[1] * native.groups[2] * native.local[0] * native.local[1] * native.local[2];
    return cost == 0 ? HUGE_VAL : cost * static_cast<double>(items);
  }
  uint64_t bytes = 0;
  for (const candor_copy& region : operation.regions) bytes += region.rows * region.row_bytes;
  return static_cast<double>(bytes);
}

bool is_pending_elsewhere(const Node& dependency, const Stream& stream) {
  return dependency.stream != &stream && !is_known_complete(dependency);
}

/// Advances the end of a stream at the end of a scope. Waiters read the end before they ask the driver, so it may move
/// only once the driver has the command, or has refused it.
struct AdvanceEnd {
  std::atomic<uint64_t>& end;
  ~AdvanceEnd() { end.store(end.load(std::memory_order_relaxed) + 1, std::memory_order_release); }
};

} // namespace

std::span<const std::byte> Stream::RecentLaunch::closure() const {
  return std::span(bytes).first(std::min<size_t>(kernel->facts.closure_size, bytes.size()));
}

void Stream::RecentLaunch::set(uint64_t at, const Operation& operation, const candor_launch& native) {
  position = at;
  kernel = operation.kernel;
  where = operation.where;
  has_atomics = operation.as<Launch>()->binary->lowered.has_atomics;
  if (native.arguments)
    std::copy_n(static_cast<const std::byte*>(native.arguments) + abi::closure_offset, closure().size(), bytes.begin());
}

void Stream::check(candor_status status, const Node& node) {
  if (!status) return;
  Report failure = report(*status);
  // Earlier work has caused a fault, so the report must not name this command's kernel.
  raise(status->kind == CANDOR_ERROR_DEVICE_FAULT ? failure.at(node.operation().where)
                                                  : node.operation().about(failure));
}

void Stream::record_end(Node& node) {
  if (node.end_event) return;
  check(device.adapter.event_record(native_, /*timed=*/node.start_event != nullptr, &node.end_event), node);
}

NodeRef Stream::last() {
  const std::lock_guard lock(mutex_);
  return last_;
}

void Stream::make_pollable(Node& node) {
  const std::lock_guard lock(mutex_);
  if (!has_passed(node.position)) or_fail([&] { record_end(node); });
}

candor_event Stream::event_after(Node& node) {
  const std::lock_guard lock(mutex_);
  record_end(node);
  return node.end_event;
}

/// Returns device memory for the partial results of reductions. Its `scratch_header` is zeroed once, and each kernel
/// leaves that zero for the next.
void* Stream::scratch(size_t bytes, const Node& node) {
  if (bytes <= scratch_bytes_) return scratch_;
  bytes = std::max<size_t>(std::bit_ceil(bytes), 1 << 16);
  void* larger = nullptr;
  if (const candor_status status = device.adapter.usm_allocate(device.session(), CANDOR_USM_DEVICE, bytes, &larger))
    raise(node.operation().about(allocation_failure(device, status, bytes, "the partial results of reductions")));
  const auto free = [owner = &device](void* memory) {
    owner->check_release(owner->adapter.usm_free(owner->session(), CANDOR_USM_DEVICE, memory));
  };
  std::unique_ptr<void, decltype(free)> fresh(larger, free);
  zero_scratch(larger, node);
  // A worker frees the old memory, since a driver may block in that call.
  if (scratch_)
    completions_.push_back(
        {.position = node.position, .keep_alive = destroyed_on_worker(std::shared_ptr<void>(scratch_, free), nullptr)});
  scratch_bytes_ = bytes;
  scratch_ = fresh.release();
  return scratch_;
}

void Stream::zero_scratch(void* memory, const Node& node) {
  const uint64_t zero = 0;
  check(device.adapter.fill(native_, {nullptr, reinterpret_cast<uintptr_t>(memory)}, &zero, sizeof zero, 1), node);
}

void* Stream::open_print_log(const Node& node) {
  if (!print_log_ || print_log_->is_used_up())
    print_log_ = destroyed_on_worker(std::make_shared<PrintLog>(device), nullptr);
  Completion& entry = completions_.emplace_back(
      Completion{.position = node.position, .kernel = node.operation().kernel, .where = node.operation().where});
  entry.print_launch = print_log_->open(native_);
  entry.print_log = print_log_;
  text_until_.store(node.position, std::memory_order_relaxed);
  return entry.print_launch;
}

/// Returns the record in which a kernel reports traps, text and findings, or null if it has nothing to report.
const void* Stream::open_record(const Node& node, const Launch& launch, const void* scratch) {
  const Lowered& lowered = launch.binary->lowered;
  void* const print_log = lowered.prints ? open_print_log(node) : nullptr;
  if (const void* record = node.observer ? node.observer->issuing(node, native_, print_log, scratch) : nullptr)
    return record;
  if (!print_log && lowered.traps.empty()) return nullptr;
  Completion& entry =
      completions_.emplace_back(Completion{.position = node.position,
                                           .kernel = node.operation().kernel,
                                           .binary = launch.binary,
                                           .where = node.operation().where,
                                           .global = {launch.global[2], launch.global[1], launch.global[0]}});
  entry.trap = traps_.take(native_, print_log);
  return entry.trap;
}

void Stream::launch(const Node& node, const candor_launch& native) {
  const Operation& operation = node.operation();
  const candor_status status = device.adapter.launch(native_, &native);
  if (status && status->kind == CANDOR_ERROR_INVALID)
    raise(operation.about(report_of(*status, "", Code::bad_argument)));
  check(status, node);
  if (device.is_builtin_cpu()) return;

  recent_[launch_count_++ % recent_.size()].set(node.position, operation, native);
}

/// Launches a kernel that may need the stream's scratch memory, or a record to report in. Their addresses go into a
/// copy of the arguments, since the operation is immutable.
void Stream::launch_with_stream_memory(Node& node, const Launch& launch) {
  const Operation& operation = node.operation();
  const void* const memory = launch.scratch_bytes != 0 ? scratch(launch.scratch_bytes, node) : nullptr;
  const void* const record = open_record(node, launch, memory);
  candor_launch native = launch.native;
  if (memory || record) {
    patched_arguments_.assign(operation.arguments);
    if (memory) patched_arguments_.set_capture(0, reinterpret_cast<uintptr_t>(memory));
    patched_arguments_.set_record(record);
    native.arguments = patched_arguments_.data();
    if (native.parameters) {
      patched_parameters_ = operation.parameters;
      patched_parameters_[0].value = native.arguments;
      native.parameters = patched_parameters_.data();
    }
  }
  this->launch(node, native);
  or_fail([&] {
    if (node.observer) node.observer->issued(node, native_);
    // A work-item that stops early does not reset the first word of the scratch memory.
    if (memory && record) zero_scratch(scratch_, node);
    if (launch.binary->lowered.prints) watch(node);
  });
}

void Stream::run(Node& node) {
  const Operation& operation = node.operation();
  if (const Launch* kernel = operation.as<Launch>()) [[likely]] {
    const Lowered& lowered = kernel->binary->lowered;
    if (kernel->scratch_bytes != 0 || node.observer || lowered.prints || !lowered.traps.empty()) [[unlikely]]
      return launch_with_stream_memory(node, *kernel);
    return launch(node, kernel->native);
  }
  if (node.observer) node.observer->issuing(node, native_, nullptr, nullptr);
  if (const NativeWait* wait = operation.as<NativeWait>()) {
    for (const NativeRef& event : wait->events) {
      awaits_users_event_ = true;
      completions_.push_back({.position = node.position, .keep_alive = event});
      check(device.adapter.interop->await_native(native_, event->handle), node);
    }
  } else if (operation.is<HostTask>()) {
    record_end(node); // An adapter may know nothing of the work of a native command, until an event follows it.
  } else if (const GraphLaunch* launch = operation.as<GraphLaunch>()) {
    completions_.push_back({.position = node.position, .graph = launch->graph});
    check(device.adapter.graphs->launch(native_, launch->graph->handle()), node);
  } else {
    check(enqueue_transfer(operation, native_), node);
  }
  if (node.observer) or_fail([&] { node.observer->issued(node, native_); });
}

/// Takes over the node's resources, which the stream releases when the command has finished.
void Stream::keep_until_finished(Node& node) {
  Node::Resources& resources = node.resources;
  if (resources.keep_alive) completions_.push_back({.position = node.position, .keep_alive = resources.keep_alive});
  for (const std::shared_ptr<TextLog>& text : resources.text_logs) {
    completions_.push_back({.position = node.position, .text = text});
    text->start(native_);
    text_until_.store(node.position, std::memory_order_relaxed);
  }
  resources.keep_alive.reset();
  resources.text_logs.clear();
}

/// Makes the driver's stream wait for the unfinished dependencies in other streams, which must have end events.
void Stream::await_dependencies(const Node& node) {
  for (const NodeRef& dependency : node.edges.dependencies) {
    if (!is_pending_elsewhere(*dependency, *this)) continue;
    check(device.adapter.await_event(native_, dependency->end_event), node);
    // A wait for this command does not ask the other stream, but still has to print that stream's text.
    const Stream& other = *dependency->stream;
    if (other.has_passed(other.text_until_.load(std::memory_order_relaxed))) continue;
    earlier_text_.push_back({node.position, dependency});
    text_until_.store(node.position, std::memory_order_relaxed);
  }
}

/// Makes the poller notice the command's end, in case the program does not wait for it.
void Stream::watch(Node& node) {
  record_end(node);
  watched_.emplace_back(&node);
  request_polling(Polled::commands, poll_watched);
}

[[gnu::hot]] void Stream::issue(Node& node) {
  // The other streams record their events first, since two streams' locks are never held together.
  bool follows_other_streams = false;
  for (const NodeRef& dependency : node.edges.dependencies) {
    if (!is_pending_elsewhere(*dependency, *this)) continue;
    dependency->stream->event_after(*dependency);
    follows_other_streams = true;
  }

  NodeRef previous(&node); // After the swap below, this drops the previous command outside the lock.
  node.publish();
  {
    const std::lock_guard lock(mutex_);
    if (last_ && last_->has_event() && !has_passed(last_->position)) [[unlikely]]
      record_end(*last_);
    previous.swap(last_);
    const double earlier_work = has_passed(end()) ? 0 : pending_work_.load(std::memory_order_relaxed);
    pending_work_.store(follows_other_streams ? HUGE_VAL : earlier_work + work_of(node.operation()),
                        std::memory_order_relaxed);
    node.stream = this;
    node.position = end() + 1;
    epoch_.store(current_epoch.load(std::memory_order_relaxed), std::memory_order_relaxed);
    const AdvanceEnd advance{end_};

    if (node.observer) [[unlikely]]
      completions_.push_back({.position = node.position, .observed = NodeRef(&node)});
    if (follows_other_streams) [[unlikely]]
      await_dependencies(node);
    const bool is_timed = node.is_profiled || (traits_ & CANDOR_STREAM_TIMED);
    if (is_timed) [[unlikely]]
      check(device.adapter.event_record(native_, /*timed=*/true, &node.start_event), node);
    const bool has_resources = node.resources.keep_alive || !node.resources.text_logs.empty();
    if (has_resources) [[unlikely]]
      keep_until_finished(node);
    run(node);
    if (has_resources) [[unlikely]]
      or_fail([&] { watch(node); });
    if (is_timed) [[unlikely]]
      or_fail([&] { record_end(node); });
    if (node.position % backlog_step != 0 || completions_.size() < backlog_step) [[likely]]
      return;
  }
  keep_backlog_short(node);
}

/// Retires the commands up to the last checkpoint if they have finished, and then makes `newest` the checkpoint.
void Stream::keep_backlog_short(Node& newest) {
  if (checkpoint_ && !poll(*checkpoint_)) return;
  const std::lock_guard lock(mutex_);
  or_fail([&] { record_end(newest); });
  checkpoint_ = NodeRef(&newest);
}

} // namespace candor::runtime
