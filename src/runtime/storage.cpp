#include "runtime/storage.hpp"

#include "runtime/backend.hpp"
#include "runtime/libraries.hpp"
#include "runtime/process.hpp"

#include <algorithm>
#include <cstring>

namespace candor::runtime {
namespace {

void depend(Command& command, const CommandRef& earlier) {
  if (earlier && earlier.get() != &command) command.dependencies.push_back(earlier);
}

std::shared_ptr<void> allocate_on_host(size_t bytes, size_t alignment) {
  void* memory = nullptr;
  if (posix_memalign(&memory, std::max<size_t>(alignment, CANDOR_ALLOCATION_ALIGNMENT), bytes) != 0) return nullptr;
  return {memory, [](void* block) { std::free(block); }};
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

void Storage::adopt(NativeRef memory, void* address, CommandRef ready) {
  users_ = std::move(memory);
  allocations_.push_back({home(), reinterpret_cast<candor_memory>(users_->handle), address, 0});
  ++home()->holders;
  segments_[0].current = {{home(), {}}};
  segments_[0].writer = std::move(ready);
}

std::vector<std::pair<Device*, candor_memory>> Storage::memories_on(sycl::backend backend) {
  const std::lock_guard lock(allocating_);
  std::vector<std::pair<Device*, candor_memory>> found;
  for (const Allocation& each : allocations_)
    if (each.device->platform.backend.id == backend) found.emplace_back(each.device, each.memory);
  return found;
}

void Storage::spare_user_memory() {
  const std::lock_guard lock(allocating_);
  if (!host_ && !setup.properties.has_property<sycl::property::buffer::use_host_ptr>()) in_place_ = false;
}

void* Storage::host_memory() {
  std::shared_ptr<void> memory; // if another thread is faster, this is given back after the lock
  std::unique_lock lock(allocating_);
  if (host_ || bytes == 0) return host_;
  if (in_place_) return host_ = const_cast<void*>(setup.host_data);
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
  return host_ = own_host_memory_.get();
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
  if (bytes > device.info.max_allocation_bytes) raise(device.allocation_failure(nullptr, bytes, "a buffer"));
  const size_t slack = setup.alignment > CANDOR_ALLOCATION_ALIGNMENT ? setup.alignment : 0;
  allocations_.reserve(allocations_.size() + 1);
  if (const candor_status status =
          device.adapter.buffer_allocate(device.session(), bytes + slack, &fresh.memory, &fresh.address))
    raise(device.allocation_failure(status, bytes, "a buffer"));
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
  if (!location && to_read) { // constant host data goes to a device without a copy on the host first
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

void Storage::Segment::add_reader(Command& command) {
  if (readers.size() >= prune_at) { // of the readers in one stream, only the last matters
    std::vector<std::pair<const Stream*, uint64_t>> ends;
    for (const CommandRef& reader : readers) {
      if (reader->is_held() || !reader->stream) continue;
      const auto found = std::ranges::find(ends, reader->stream, [](const auto& end) { return end.first; });
      if (found == ends.end())
        ends.emplace_back(reader->stream, reader->position);
      else
        found->second = std::max(found->second, reader->position);
    }
    std::erase_if(readers, [&](const CommandRef& reader) {
      const auto is_later = [&](const auto& end) {
        return end.first == reader->stream && end.second > reader->position;
      };
      return reader->is_known_complete() || (!reader->is_held() && std::ranges::any_of(ends, is_later));
    });
    prune_at = 2 * readers.size() + 8;
  }
  readers.emplace_back(&command);
}

std::span<Storage::Segment> Storage::segments_of(size_t begin, size_t end) {
  const auto cut = [&](size_t offset) -> size_t {
    const auto found = std::ranges::upper_bound(segments_, offset, {}, &Segment::end);
    const size_t index = found - segments_.begin();
    if (found == segments_.end() || found->begin == offset) return index;
    segments_.insert(found, Segment(*found));
    segments_[index].end = segments_[index + 1].begin = offset;
    return index + 1;
  };
  const size_t first = cut(begin);
  const size_t last = cut(end);
  return {segments_.data() + first, last - first};
}

CommandRef Storage::make_copy(const Move& move, source_location where) {
  Device& device = move.to ? *move.to : *move.from;
  CommandRef copy = Command::make(device.own_queue(), lasting(where));
  copy->action = Command::Action::copy;
  copy->action_name = buffer_copy_action;
  copy->may_block = device.has(CANDOR_FEATURE_HOST_COPIES_BLOCK);
  copy->regions.push_back(
      {place_of(move.to, move.begin, false), place_of(move.from, move.begin, true), move.end - move.begin, 1});
  return copy;
}

/// Between two devices, the way leads through the host.
void Storage::bring(Segment& segment, Device* to, Command& user, CommandList& copies) {
  if (segment.at(to)) return;
  if (to) bring(segment, nullptr, user, copies);
  const Current source = to ? *segment.at(nullptr) : segment.current[0];
  const CommandRef copy = make_copy({segment.begin, segment.end, source.location, to}, user.where);
  if (user.errors) {
    copy->errors = user.errors;
    copy->serves = CommandRef(&user);
  }
  copy->fallbacks.push_back({this, segment.begin, segment.end, source.location});
  depend(*copy, segment.writer);
  depend(*copy, source.arrival);
  segment.current.reserve(segment.current.size() + 1);
  segment.add_reader(*copy);
  segment.current.push_back({to, copy});
  copies.push(copy);
}

void Storage::fetch(const Requirement& need, Command& command, CommandList& copies) {
  for (Segment& segment : segments_of(need.begin, need.end)) {
    if (!need.needs_contents || segment.current.empty()) continue;
    bring(segment, need.location, command, copies);
    depend(command, segment.at(need.location)->arrival);
  }
}

void Storage::record(const Requirement& need, Command& command) {
  for (Segment& segment : segments_of(need.begin, need.end)) {
    depend(command, segment.writer);
    if (!need.writes) {
      segment.add_reader(command);
      continue;
    }
    for (const CommandRef& reader : segment.readers) depend(command, reader);
    segment.current.reserve(1);
    if (!segment.current.empty() && !segment.at(need.location))
      command.fallbacks.push_back(
          {this, segment.begin, segment.end, segment.at(nullptr) ? nullptr : segment.current[0].location});
    segment.readers.clear();
    segment.writer = CommandRef(&command);
    segment.current.assign(1, {need.location, {}});
    written.store(true, std::memory_order_relaxed);
  }
}

void Storage::strand(const Fallback& bytes) {
  was_stranded = true;
  for (Segment& segment : segments_of(bytes.begin, bytes.end))
    if (!segment.stranded) segment.stranded = {!bytes.location, bytes.location};
}

bool Storage::is_stranded(const Fallback& bytes) {
  return std::ranges::any_of(segments_of(bytes.begin, bytes.end),
                             [](const Segment& segment) { return segment.stranded.has_value(); });
}

std::optional<Storage::Move> Storage::next_rescue(const Requirement& need) {
  for (const Segment& segment : segments_of(need.begin, need.end)) {
    if (!segment.stranded) continue;
    const auto [on_host, device] = *segment.stranded;
    if (need.location ? device == need.location : on_host) continue;
    return Move{segment.begin, segment.end, on_host ? nullptr : device, on_host ? need.location : nullptr};
  }
  return std::nullopt;
}

void Storage::note_rescue(const Move& move) {
  for (Segment& segment : segments_of(move.begin, move.end)) segment.stranded = {true, move.to ? move.to : move.from};
}

void Storage::note_write(const Requirement& need) {
  for (Segment& segment : segments_of(need.begin, need.end)) segment.stranded.reset();
}

CommandRef Storage::some_user() const {
  for (const Segment& segment : segments_) {
    if (segment.writer && !segment.writer->is_known_complete()) return segment.writer;
    for (const CommandRef& reader : segment.readers)
      if (!reader->is_known_complete()) return reader;
  }
  return {};
}

} // namespace candor::runtime
