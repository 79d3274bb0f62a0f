// Keeping a buffer's contents when a command does not run.
//
// Copies between locations are planned at submission, on the assumption that all earlier commands will run. When a copy
// fails, or a command that was to replace the contents, they are *stranded*: not where the plan has them. The storage
// then tracks where they really are, and each command that misses them fetches them on a host thread, until one has
// written them.
#pragma once

#include "runtime/storage.hpp"

namespace candor::runtime {

/// Copies some of a buffer's bytes outside the plan, and blocks until they have arrived.
void copy_now(Storage& storage, const Storage::Move& move, source_location where);

// All of these are for a command that is held, and has no dependency that is.

/// For one that will not run. It waits for the earlier commands, since later ones count on it to have done so.
void forgo(Command& command) noexcept;

/// Whether it is a planned copy of contents that are stranded.
bool is_pointless_copy(const Command& command);

bool has_contents(const Command& command);

/// Brings the contents that it misses, and blocks until they are there. Its dependencies must have finished.
void rescue_contents(const Command& command);

/// For one that runs.
void note_writes(const Command& command);

} // namespace candor::runtime
