// Keeps a buffer's contents when a command does not run.
//
// Copies between locations are planned at submission, on the assumption that all earlier commands will run. When a
// planned copy fails, or a command that was to replace the contents, those contents are *displaced*: they are not where
// the plan has them.
//
// The invariants:
//
// - The plan is never changed. Each node carries fallbacks, which say where the contents stay if it does not run.
// - For displaced bytes, the storage knows the actual location. A planned copy of them is cancelled, since it would
//   copy stale data. A command that needs them elsewhere restores them first, on a host worker.
// - Bytes stop being displaced when a command writes them, since the plan is right again from there on.
// - A cancelled command ends only after its dependencies have, because later commands rely on that order.
#pragma once

#include "runtime/scheduling/storage.hpp"

namespace candor::runtime {

/// Copies some of a buffer's bytes outside the plan, and blocks until they have arrived.
void copy_now(Storage& storage, const Storage::Move& move, source_location where);

// The following functions take a command that is held and ready.

/// Waits for the command's dependencies, and marks as displaced the bytes that it would have brought or replaced.
void cancel(Node& node) noexcept;

/// Returns whether the command is a planned copy of bytes that are displaced.
bool copies_displaced_contents(const Node& node);

/// Returns whether all contents that the command needs will be at its location without being restored.
bool has_contents(const Node& node);

/// Brings the contents that the command misses, and blocks until they are there. Its dependencies must have finished.
void restore_contents(const Node& node);

/// Records that the command runs, so that the bytes that it writes are no longer displaced.
void note_writes(const Node& node);

} // namespace candor::runtime
