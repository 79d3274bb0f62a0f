#include "runtime/scheduling/storage.hpp"

#include "runtime/memory/allocation_failure.hpp"
#include "runtime/scheduling/transfer_queue.hpp"

#include <algorithm>
#include <cstring>

namespace candor::runtime {
namespace {

void depend(Node& node, const NodeRef& earlier) {
  if (earlier && earlier.get() != &node) node.edges.dependencies.push_back(earlier);
}

/// This aligns the memory itself. A block that `posix_memalign` has trimmed is too short for the next such request, so
/// a loop of large buffers would grow the heap.
std::shared_ptr<void> allocate_on_host(size_t bytes, size_t alignment) {
  alignment = std::max<size_t>(alignment, CANDOR_ALLOCATION_ALIGNMENT);
  size_t room = bytes + alignment;
  void* start = room > bytes ? std::malloc(room) : nullptr;
  if (!start) return nullptr;
  std::shared_ptr<void> block(start, std::free);
  return {std::move(block), std::align(alignment, bytes, start, room)};
}

/// Returns whether a command that depends on `a` needs no edge to `b`, and the other way round. Either may be null.
bool are_interchangeable(const NodeRef& a, const NodeRef& b) {
  // Checked mode follows the edges to finished commands too.
  const auto is_past = [](const NodeRef& node) { return !node || (is_known_complete(*node) && !node->observer); };
  return a.get() == b.get() ? !a || !a->is_held() : is_past(a) && is_past(b);
}

std::mutex* mutex_in(const detail::buffer_setup& setup) {
  using sycl::property::buffer::use_mutex;
  const bool is_guarded = setup.host_data && setup.properties.has_property<use_mutex>();
  return is_guarded ? setup.properties.get_property<use_mutex>().get_mutex_ptr() : nullptr;
}

} // namespace

Storage::Storage(detail::buffer_setup given, size_t bytes)
    : setup(std::move(given)), bytes(bytes), user_mutex(mutex_in(setup)), in_place_(setup.host_data && setup.writable),
      segments_{{0, bytes}} {
  if (setup.host_data) mark_filled_on_host();
}

Storage::~Storage() {
  for (const auto& [device, memory, address, padding] : allocations_) {
    if (is_forked() || device == home()) continue;
    device->primary.buffer_bytes -= bytes;
    device->check_release(device->adapter.buffer_free(device->session(), memory));
  }
  for (const Allocation& each : allocations_) --each.device->holders;
}

void Storage::mark_filled_on_host() { segments_[0].current = {{nullptr, {}}}; }

void Storage::adopt(NativeRef memory, void* address, NodeRef ready) {
  adopted_ = std::move(memory);
  allocations_.push_back({home(), reinterpret_cast<candor_memory>(adopted_->handle), address, 0});
  ++home()->holders;
  segments_[0].current = {{home(), {}}};
  segments_[0].writer = std::move(ready);
}

std::vector<std::pair<Device*, candor_memory>> Storage::memories_on(sycl::backend backend) {
  const std::lock_guard lock(allocating_);
  std::vector<std::pair<Device*, candor_memory>> found;
  for (const Allocation& each : allocations_)
    if (each.device->platform.backend == backend) found.emplace_back(each.device, each.memory);
  return found;
}

void Storage::leave_user_memory_alone() {
  const std::lock_guard lock(allocating_);
  if (!host_ && !setup.properties.has_property<sycl::property::buffer::use_host_ptr>()) in_place_ = false;
}

void* Storage::host_memory() {
  std::shared_ptr<void> memory; // If another thread is faster, this is freed after the lock is released.
  std::unique_lock lock(allocating_);
  if (host_ || bytes == 0) return host_;
  if (in_place_) {
    host_ = const_cast<void*>(setup.host_data);
    return host_;
  }
  lock.unlock();
  memory = setup.allocate ? setup.allocate() : allocate_on_host(bytes, setup.alignment);
  if (!memory)
    raise(Report(Code::out_of_memory, "cannot allocate {} of host memory for a buffer", describe_bytes(bytes))
              .fact("given", bytes)
              .fix("check the buffer's range, or work on less at a time"));
  lock.lock();
  if (host_) return host_;
  if (setup.host_data && !user_mutex) std::memcpy(memory.get(), setup.host_data, bytes);
  own_host_memory_ = std::move(memory);
  host_ = own_host_memory_.get();
  return host_;
}

void Storage::read_guarded_data() {
  void* const copy = host_memory();
  const std::lock_guard lock(allocating_);
  if (!std::exchange(has_read_guarded_data_, true) && copy != setup.host_data && bytes != 0)
    std::memcpy(copy, setup.host_data, bytes);
}

void Storage::prepare_for(const Device* location) {
  if (!setup.allocate && !user_mutex) return;
  std::unique_lock lock(allocating_);
  const auto is_elsewhere = [&](const Allocation& each) { return each.device != location; };
  if (!user_mutex && std::ranges::none_of(allocations_, is_elsewhere)) return;
  lock.unlock();
  host_memory();
}

Storage::Allocation Storage::allocation_on(Device& device) {
  const std::lock_guard lock(allocating_);
  if (const auto found = std::ranges::find(allocations_, &device, &Allocation::device); found != allocations_.end())
    return *found;
  Allocation fresh{&device, nullptr, nullptr, 0};
  if (bytes == 0) return fresh;
  if (bytes > device.info.max_allocation_bytes) raise(allocation_failure(device, nullptr, bytes, "a buffer"));
  const size_t slack = setup.alignment > CANDOR_ALLOCATION_ALIGNMENT ? setup.alignment : 0;
  allocations_.reserve(allocations_.size() + 1);
  if (const candor_status status =
          device.adapter.buffer_allocate(device.session(), bytes + slack, &fresh.memory, &fresh.address))
    raise(allocation_failure(device, status, bytes, "a buffer"));
  device.primary.buffer_bytes += bytes;
  ++device.holders;
  fresh.padding = -reinterpret_cast<uintptr_t>(fresh.address) % setup.alignment;
  return allocations_.emplace_back(fresh);
}

void Storage::locate(Requirement& need) {
  if (need.location) {
    const Allocation allocation = allocation_on(*need.location);
    need.address =
        reinterpret_cast<void*>(reinterpret_cast<uintptr_t>(allocation.address) + allocation.padding + need.begin);
    need.place = {allocation.memory, allocation.padding + need.begin};
  } else {
    need.address = static_cast<std::byte*>(host_memory()) + need.begin;
    need.place = {nullptr, reinterpret_cast<uintptr_t>(need.address)};
  }
}

candor_place Storage::place_of(Device* location, size_t offset, bool to_read) {
  // Constant host data goes to a device without being copied on the host first.
  if (!location && to_read) {
    const std::lock_guard lock(allocating_);
    if (!host_) return {nullptr, reinterpret_cast<uintptr_t>(setup.host_data) + offset};
  }
  Requirement need{.begin = offset, .location = location};
  locate(need);
  return need.place;
}

Storage::Current* Storage::Segment::at(const Device* location) {
  const auto found = std::ranges::find(current, location, &Current::location);
  return found == current.end() ? nullptr : &*found;
}

/// Drops the readers that a writer need not name: those that have finished, and all but the last in each stream.
void Storage::Segment::prune_readers() {
  std::vector<std::pair<const Stream*, uint64_t>> ends;
  for (const NodeRef& reader : readers) {
    if (reader->is_held() || !reader->stream) continue;
    const auto found = std::ranges::find(ends, reader->stream, [](const auto& end) { return end.first; });
    if (found == ends.end())
      ends.emplace_back(reader->stream, reader->position);
    else
      found->second = std::max(found->second, reader->position);
  }
  std::erase_if(readers, [&](const NodeRef& reader) {
    const auto is_later = [&](const auto& end) { return end.first == reader->stream && end.second > reader->position; };
    return is_known_complete(*reader) || (!reader->is_held() && std::ranges::any_of(ends, is_later));
  });
  prune_at = 2 * readers.size() + 8;
}

void Storage::Segment::add_reader(Node& node) {
  if (readers.size() >= prune_at) prune_readers();
  readers.emplace_back(&node);
}

bool Storage::Segment::has_state_of(const Segment& other) const {
  const auto is_alike = [](const Current& a, const Current& b) {
    return a.location == b.location && are_interchangeable(a.arrival, b.arrival);
  };
  return !displaced && !other.displaced && are_interchangeable(writer, other.writer) &&
         std::ranges::equal(current, other.current, is_alike) &&
         std::ranges::equal(readers, other.readers, are_interchangeable);
}

void Storage::join_segments(size_t begin, size_t end) {
  const std::span<Segment> range = segments_of(begin, end);
  if (range.size() < 2) return;
  for (Segment& segment : range)
    std::erase_if(segment.readers, [](const NodeRef& reader) { return are_interchangeable(reader, {}); });
  auto last = range.begin();
  for (Segment& next : range.subspan(1)) {
    if (last->has_state_of(next))
      last->end = next.end;
    else if (&*++last != &next)
      *last = std::move(next);
  }
  const auto first = segments_.begin() + (range.data() - segments_.data());
  segments_.erase(first + (last - range.begin()) + 1, first + std::ssize(range));
}

std::span<Storage::Segment> Storage::segments_of(size_t begin, size_t end) {
  const auto cut = [&](size_t offset) -> size_t {
    const auto found = std::ranges::upper_bound(segments_, offset, {}, &Segment::end);
    const size_t index = found - segments_.begin();
    if (found == segments_.end() || found->begin == offset) return index;
    segments_.insert(found, Segment(*found));
    segments_[index].end = offset;
    segments_[index + 1].begin = offset;
    return index + 1;
  };
  const size_t first = cut(begin);
  const size_t last = cut(end);
  return {segments_.data() + first, last - first};
}

NodeRef Storage::make_copy(const Move& move, source_location where) {
  Device& device = move.to ? *move.to : *move.from;
  NodeRef copy = Node::make(intern(where));
  copy->destination = transfer_queue(device);
  copy->errors = copy->destination->errors;
  copy->observer = observer().observe(nullptr);
  Operation& operation = copy->draft();
  operation.kind = BufferCopy{};
  operation.name = "buffer copy";
  operation.device = &device;
  operation.may_block = device.has(CANDOR_FEATURE_HOST_COPIES_BLOCK);
  operation.regions.push_back({place_of(move.to, move.begin, /*to_read=*/false),
                               place_of(move.from, move.begin, /*to_read=*/true), move.end - move.begin, 1});
  return copy;
}

/// Plans the copies that bring a segment to a location. Between two devices, they go through the host.
void Storage::bring(Segment& segment, Device* to, Node& user, NodeList& copies) {
  if (segment.at(to)) return;
  if (to) bring(segment, nullptr, user, copies);
  const Current source = to ? *segment.at(nullptr) : segment.current[0];
  const NodeRef copy = make_copy({segment.begin, segment.end, source.location, to}, user.operation().where);
  if (user.errors) {
    copy->errors = user.errors;
    copy->recovery.served = NodeRef(&user);
  }
  copy->recovery.fallbacks.push_back({this, segment.begin, segment.end, source.location});
  depend(*copy, segment.writer);
  depend(*copy, source.arrival);
  segment.current.reserve(segment.current.size() + 1); // Nothing may throw after the next line.
  segment.add_reader(*copy);
  segment.current.push_back({to, copy});
  copies.push(copy);
}

void Storage::fetch(const Requirement& need, Node& node, NodeList& copies) {
  if (segments_.size() > 1) join_segments(need.begin, need.end);
  for (Segment& segment : segments_of(need.begin, need.end)) {
    if (!need.needs_contents || segment.current.empty()) continue;
    bring(segment, need.location, node, copies);
    depend(node, segment.at(need.location)->arrival);
  }
}

void Storage::record(const Requirement& need, Node& node) {
  for (Segment& segment : segments_of(need.begin, need.end)) {
    depend(node, segment.writer);
    if (!need.writes) {
      segment.add_reader(node);
      continue;
    }
    for (const NodeRef& reader : segment.readers) depend(node, reader);
    segment.current.reserve(1); // Nothing may throw once the readers are cleared.
    if (!segment.current.empty() && !segment.at(need.location))
      node.recovery.fallbacks.push_back(
          {this, segment.begin, segment.end, segment.at(nullptr) ? nullptr : segment.current[0].location});
    segment.readers.clear();
    segment.writer = NodeRef(&node);
    segment.current.assign(1, {need.location, {}});
    was_written.store(true, std::memory_order_relaxed);
  }
}

void Storage::mark_displaced(const Fallback& bytes) {
  was_displaced = true;
  for (Segment& segment : segments_of(bytes.begin, bytes.end))
    if (!segment.displaced) segment.displaced = {!bytes.location, bytes.location};
}

bool Storage::is_displaced(const Fallback& bytes) {
  return std::ranges::any_of(segments_of(bytes.begin, bytes.end),
                             [](const Segment& segment) { return segment.displaced.has_value(); });
}

std::optional<Storage::Move> Storage::next_restore(const Requirement& need) {
  for (const Segment& segment : segments_of(need.begin, need.end)) {
    if (!segment.displaced) continue;
    const auto [on_host, device] = *segment.displaced;
    if (need.location ? device == need.location : on_host) continue;
    return Move{segment.begin, segment.end, on_host ? nullptr : device, on_host ? need.location : nullptr};
  }
  return std::nullopt;
}

void Storage::note_restored(const Move& move) {
  for (Segment& segment : segments_of(move.begin, move.end)) segment.displaced = {true, move.to ? move.to : move.from};
}

void Storage::note_write(const Requirement& need) {
  for (Segment& segment : segments_of(need.begin, need.end)) segment.displaced.reset();
}

NodeRef Storage::unfinished_user() const {
  for (const Segment& segment : segments_) {
    if (segment.writer && !is_known_complete(*segment.writer)) return segment.writer;
    for (const NodeRef& reader : segment.readers)
      if (!is_known_complete(*reader)) return reader;
  }
  return {};
}

} // namespace candor::runtime
