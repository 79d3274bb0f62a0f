#include "runtime/streams/native_graph.hpp"

#include "runtime/memory/allocation_failure.hpp"
#include "runtime/operations/transfers.hpp"

#include <algorithm>
#include <map>

namespace candor::runtime {
namespace {

/// A captured stream is a chain of the graph, so this many parts can run together.
constexpr size_t capture_width = 8;

/// The streams that graphs are captured in. They never run anything.
struct CaptureStreams {
  std::mutex mutex;
  std::map<const Device*, std::vector<candor_stream>> by_device;
};

/// Spreads the parts of a graph over the captured streams, and orders them with events.
class Chains {
public:
  Chains(Device& device, std::span<const candor_stream> streams)
      : device_(device), streams_(streams), start_(record(streams[0])) {}

  /// Returns the stream for the next part, which has been made to wait for the part's predecessors.
  candor_stream begin_part(std::span<const size_t> predecessors) {
    const auto continued = std::ranges::find_first_of(last_parts_, predecessors);
    chain_ = continued - last_parts_.begin();
    if (chain_ == streams_.size()) chain_ = std::ranges::min_element(last_parts_) - last_parts_.begin();
    if (chain_ == last_parts_.size()) {
      last_parts_.emplace_back();
      if (chain_ != 0) await(chain_, start_); // This brings the stream into the capture.
    } else {
      // A later part of another chain may have to wait for the one that this chain leaves behind.
      end_of(last_parts_[chain_]);
    }
    for (const size_t earlier : predecessors)
      if (ends_[earlier].chain != chain_) await(chain_, end_of(earlier));
    last_parts_[chain_] = ends_.size();
    ends_.push_back({chain_, nullptr});
    return streams_[chain_];
  }

  /// Makes the first stream wait for all others, as the end of a capture demands.
  void join() {
    for (size_t chain = 1; chain < last_parts_.size(); ++chain) await(0, end_of(last_parts_[chain]));
  }

private:
  using Event = std::shared_ptr<candor_event_t>;

  struct End {
    size_t chain;
    Event event;
  };

  Event record(candor_stream stream) const {
    candor_event event = nullptr;
    device_.check(device_.adapter.event_record(stream, /*timed=*/0, &event));
    return {event,
            [&device = device_](candor_event used) { device.check_release(device.adapter.event_release(used)); }};
  }

  const Event& end_of(size_t part) {
    End& end = ends_[part];
    if (!end.event) end.event = record(streams_[end.chain]);
    return end.event;
  }

  void await(size_t chain, const Event& event) const {
    device_.check(device_.adapter.await_event(streams_[chain], event.get()));
  }

  Device& device_;
  const std::span<const candor_stream> streams_;
  const Event start_;
  std::vector<size_t> last_parts_; ///< This has the last part of each chain that is in use.
  std::vector<End> ends_;
  size_t chain_ = 0;
};

} // namespace

bool NativeGraph::can_hold(const Node& node) {
  const Operation& operation = node.operation();
  const auto is_on_device = [](const Requirement& need) { return need.location && !need.user_mutex; };
  if (!operation.device->adapter.graphs || operation.may_block || node.resources.keep_alive ||
      !node.resources.text_logs.empty() || !std::ranges::all_of(operation.requirements, is_on_device))
    return false;
  if (const Launch* launch = operation.as<Launch>())
    return !launch->binary->lowered.prints && launch->binary->lowered.traps.empty();
  return operation.is<Marker>() || operation.is<Copy>() || operation.is<Fill>();
}

NativeGraph::NativeGraph(Device& device, std::vector<Part> parts)
    : device_(device), parts_(std::move(parts)), scratch_(parts_.size()) {
  auto& [mutex, by_device] = never_destroyed<CaptureStreams>();
  const std::lock_guard lock(mutex);
  std::vector<candor_stream>& streams = by_device[&device];
  while (streams.size() < capture_width) {
    candor_stream stream = nullptr;
    device.check(device.adapter.stream_create(device.session(), CANDOR_STREAM_IN_ORDER, &stream));
    streams.push_back(stream);
  }
  const candor_graphs& graphs = *device.adapter.graphs;
  bool is_capturing = false;
  try {
    allocate_scratch(streams[0]);
    device.check(graphs.capture_begin(streams[0]));
    is_capturing = true;
    enqueue_parts(streams);
    is_capturing = false;
    device.check(graphs.capture_end(streams[0], &handle_));
  } catch (...) {
    if (is_capturing) std::ignore = graphs.capture_end(streams[0], &handle_);
    release();
    throw;
  }
}

/// The first word of such memory is zeroed once, and each kernel leaves it zero for the next.
void NativeGraph::allocate_scratch(candor_stream stream) {
  const candor_adapter& adapter = device_.adapter;
  for (size_t part = 0; part < parts_.size(); ++part) {
    const Launch* launch = parts_[part].node->operation().as<Launch>();
    if (!launch || launch->scratch_bytes == 0) continue;
    void*& memory = scratch_[part];
    if (const candor_status status =
            adapter.usm_allocate(device_.session(), CANDOR_USM_DEVICE, launch->scratch_bytes, &memory))
      raise(allocation_failure(device_, status, launch->scratch_bytes, "the partial results of reductions"));
    const uint64_t zero = 0;
    device_.check(adapter.fill(stream, {nullptr, reinterpret_cast<uintptr_t>(memory)}, &zero, sizeof zero, 1));
    device_.check(adapter.stream_wait(stream));
  }
}

void NativeGraph::enqueue_parts(std::span<const candor_stream> streams) const {
  Chains chains(device_, streams);
  for (size_t part = 0; part < parts_.size(); ++part) enqueue(part, chains.begin_part(parts_[part].predecessors));
  chains.join();
}

void NativeGraph::enqueue(size_t part, candor_stream stream) const {
  const Operation& operation = parts_[part].node->operation();
  const Launch* launch = operation.as<Launch>();
  if (!launch) return device_.check(enqueue_transfer(operation, stream));
  ArgumentBlock arguments = operation.arguments;
  if (scratch_[part]) arguments.set_capture(0, reinterpret_cast<uintptr_t>(scratch_[part]));
  candor_launch native = launch->native;
  if (native.arguments) native.arguments = arguments.data();
  device_.check(device_.adapter.launch(stream, &native));
}

void NativeGraph::release() noexcept {
  if (device_.is_lost_by_fork()) return;
  if (handle_) device_.check_release(device_.adapter.graphs->release(device_.session(), handle_));
  for (void* memory : scratch_)
    if (memory) device_.check_release(device_.adapter.usm_free(device_.session(), CANDOR_USM_DEVICE, memory));
}

} // namespace candor::runtime
