// The kernel images of the program and of the libraries that it has loaded.
#pragma once

#include "format/image.hpp"

namespace candor::runtime {

/// Adds an image, with the records of its kernels and its specialization constants. If another release has built the
/// image, no backend can be loaded while it is registered, since the program's calls may not follow this release's ABI.
void register_image(const image::Header* header, image::KernelRecord* records,
                    const image::SpecializationRecord* constants);

void unregister_image(const image::Header* header);

/// Throws if this release cannot read the image.
image::View open_image(const image::Header* header);

/// Returns `first`, followed by the images that define the SYCL_EXTERNAL functions that it calls, directly or not.
std::vector<image::View> with_imports(const image::View& first);

/// Returns the kernels of all images that this release can read.
std::vector<image::KernelRecord*> all_kernel_records();

/// Returns the key of a `sycl::specialization_id`, or nothing if no kernel reads it.
std::optional<uint64_t> specialization_key(const void* id);

} // namespace candor::runtime
