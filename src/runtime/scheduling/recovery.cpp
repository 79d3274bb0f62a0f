#include "runtime/scheduling/recovery.hpp"

#include "runtime/scheduling/graph.hpp"
#include "runtime/streams/stream_group.hpp"

#include <algorithm>

namespace candor::runtime {
namespace {

/// Only one thread restores contents at a time, so that two commands do not copy the same bytes at once.
std::mutex restore_mutex;

std::optional<Storage::Move> next_move_for(const Requirement& need) {
  if (!need.needs_contents || !need.storage->was_displaced) return std::nullopt;
  const std::lock_guard lock(graph_mutex);
  return need.storage->next_restore(need);
}

} // namespace

void copy_now(Storage& storage, const Storage::Move& move, source_location where) {
  const NodeRef copy = storage.make_copy(move, where);
  copy->errors = std::make_shared<ErrorSink>(nullptr);
  const std::shared_ptr<StreamGroup> streams = std::move(copy->destination);
  streams->issue(*copy, StreamGroup::Blocking::allowed);
  copy->end_hold();
  wait_for_device(*copy);
  copy->errors->throw_device_failure();
}

void cancel(Node& node) noexcept {
  for (const NodeRef& dependency : node.edges.dependencies) wait_for_device(*dependency);
  // These commands also follow the earlier ones in their queue's streams, without an edge.
  if (node.destination && (node.destination->in_order || node.operation().is<Barrier>())) node.destination->wait();
  const std::lock_guard lock(graph_mutex);
  for (const Fallback& fallback : node.recovery.fallbacks) fallback.storage->mark_displaced(fallback);
}

bool copies_displaced_contents(const Node& node) {
  if (!node.operation().is<BufferCopy>()) return false;
  const Fallback& source = node.recovery.fallbacks[0];
  if (!source.storage->was_displaced) return false;
  const std::lock_guard lock(graph_mutex);
  return source.storage->is_displaced(source);
}

bool has_contents(const Node& node) {
  return std::ranges::none_of(node.operation().requirements,
                              [](const Requirement& need) { return next_move_for(need).has_value(); });
}

void restore_contents(const Node& node) {
  if (has_contents(node)) return;
  const LockedSection section;
  const std::lock_guard one_at_a_time(restore_mutex);
  for (const Requirement& need : node.operation().requirements)
    while (const std::optional<Storage::Move> move = next_move_for(need)) {
      copy_now(*need.storage, *move, node.operation().where);
      const std::lock_guard lock(graph_mutex);
      need.storage->note_restored(*move);
    }
}

void note_writes(const Node& node) {
  for (const Requirement& need : node.operation().requirements) {
    if (!need.writes || !need.storage->was_displaced) continue;
    const std::lock_guard lock(graph_mutex);
    need.storage->note_write(need);
  }
}

} // namespace candor::runtime
