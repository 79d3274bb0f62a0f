// The streams on which the runtime copies buffers to and from a device. They serve all of the user's queues.
#pragma once

#include "runtime/streams/stream_group.hpp"

namespace candor::runtime {

/// Returns the device's transfer queue, which the first call makes. Its error sink gets the failures of copies that
/// serve no command group.
std::shared_ptr<StreamGroup> transfer_queue(Device& device);

/// Drops the transfer queue of an adopted device that is about to be closed.
void close_transfer_queue(const Device& device);

} // namespace candor::runtime
