// The kernel images of the program and of the libraries that it has loaded.
#pragma once

#include "format/image.hpp"

namespace candor::runtime {

/// Throws if this release cannot read it.
image::View open_image(const image::Header* header);

/// `first`, then the images that define the SYCL_EXTERNAL functions that it calls, directly or not.
std::vector<image::View> with_imports(const image::View& first);

/// Of the images that this release can read.
std::vector<image::KernelRecord*> all_kernel_records();

/// Empty if no kernel reads that `sycl::specialization_id`.
std::optional<uint64_t> specialization_key(const void* id);

/// Throws if a loaded file was built by another release, since its calls may not follow this one's ABI.
void refuse_other_releases();

} // namespace candor::runtime
