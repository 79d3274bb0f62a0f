// The process that the runtime lives in.
#pragma once

#include <candor/source_location.hpp>

#include <string>

namespace candor::runtime {

/// The folder with the adapters and candor-lower.
const std::string& private_folder();

/// Called once a driver has started. From then on, `exit` lets submitted work finish before that driver shuts down.
void watch_process();

/// Lets all submitted work finish, at `exit`.
void finish_work();

/// Throws in the child of a `fork` that came after `watch_process`. During `exit`, it arranges for the work that the
/// caller may submit to finish too.
void check_not_forked(source_location where);

bool is_forked();

/// Whether `exit` has let the submitted work finish.
bool is_exiting();

} // namespace candor::runtime
