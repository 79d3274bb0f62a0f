// Lets submitted work finish at `exit`, and turns uncollected failures into a failing exit status.
#pragma once

#include <candor/source_location.hpp>

namespace candor::runtime {

/// Call this when a driver or the first host worker starts. From then on, `exit` lets submitted work finish before that
/// driver shuts down, and the child of a `fork` knows that it is one.
void watch_process();

/// Tells `finish_work` how to wait for all work that the drivers have been given.
void set_device_drain(void (*drain)());

/// Blocks until all submitted work has finished. It runs at `exit`.
void finish_work();

/// Throws in the child of a `fork` that came after `watch_process`. During `exit`, it also arranges for the work that
/// the caller is about to submit to finish.
void check_not_forked(source_location where);

/// Returns whether `exit` has begun to wait for the submitted work.
bool has_begun_to_exit();

/// Returns whether `exit` has let the submitted work finish.
bool is_exiting();

} // namespace candor::runtime
