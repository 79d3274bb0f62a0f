#include "runtime/recovery.hpp"

#include "runtime/queue.hpp"
#include "runtime/scheduler.hpp"
#include "runtime/storage.hpp"

#include <algorithm>

namespace candor::runtime {
namespace {

std::mutex rescue_mutex;

std::optional<Storage::Move> next_move_for(const Requirement& need) {
  if (!need.needs_contents || !need.storage->was_stranded) return std::nullopt;
  const std::lock_guard lock(graph_mutex);
  return need.storage->next_rescue(need);
}

} // namespace

void copy_now(Storage& storage, const Storage::Move& move, source_location where) {
  const CommandRef copy = storage.make_copy(move, where);
  copy->errors = std::make_shared<ErrorSink>(nullptr);
  const std::shared_ptr<Queue> queue = std::move(copy->queue);
  queue->issue_when_idle(*copy);
  copy->settle();
  copy->wait();
  copy->errors->throw_device_failure();
}

void forgo(Command& command) noexcept {
  for (const CommandRef& dependency : command.dependencies) dependency->wait();
  if (command.queue && (command.queue->is_in_order() || command.action_name == barrier_action))
    command.queue->wait_for_streams();
  const std::lock_guard lock(graph_mutex);
  for (const Fallback& fallback : command.fallbacks) fallback.storage->strand(fallback);
}

bool is_pointless_copy(const Command& command) {
  if (command.action_name != buffer_copy_action || !command.fallbacks[0].storage->was_stranded) return false;
  const std::lock_guard lock(graph_mutex);
  return command.fallbacks[0].storage->is_stranded(command.fallbacks[0]);
}

bool has_contents(const Command& command) {
  return std::ranges::none_of(command.requirements,
                              [](const Requirement& need) { return next_move_for(need).has_value(); });
}

void rescue_contents(const Command& command) {
  if (has_contents(command)) return;
  const LockedSection section;
  const std::lock_guard one_at_a_time(rescue_mutex);
  for (const Requirement& need : command.requirements)
    while (const std::optional<Storage::Move> move = next_move_for(need)) {
      copy_now(*need.storage, *move, command.where);
      const std::lock_guard lock(graph_mutex);
      need.storage->note_rescue(*move);
    }
}

void note_writes(const Command& command) {
  for (const Requirement& need : command.requirements) {
    if (!need.writes || !need.storage->was_stranded) continue;
    const std::lock_guard lock(graph_mutex);
    need.storage->note_write(need);
  }
}

} // namespace candor::runtime
