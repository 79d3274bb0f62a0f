// The variants that earlier runs have used. The cache has one such list for each kernel image and device.
#pragma once

#include "runtime/cache/kernel_cache.hpp"

namespace candor::runtime {

/// Returns the requests for the kernels of one image, with the latest last. `images` is from `hash_of_images`.
std::vector<LowerRequest> earlier_requests(Hash images, const Device& device);

/// Adds a request, and drops the kernel's oldest if it has many. If two processes do so at once, one addition may be
/// lost, which only costs time.
void remember_request(Hash images, const Device& device, const LowerRequest& request);

} // namespace candor::runtime
