// The kernel images of the program and of the libraries that it has loaded.
#pragma once

#include "format/image.hpp"

#include <functional>

namespace candor::runtime {

/// Adds an image, with the records of its kernels and its variables. If another release has built the image, no backend
/// can be loaded while it is registered, since the program's calls may not follow this release's ABI.
void register_image(const image::Header* header, image::KernelRecord* records,
                    const image::SpecializationRecord* constants, const image::DeviceGlobalRecord* device_globals);

void unregister_image(const image::Header* header);

/// Throws if this release cannot read the image.
image::View open_image(const image::Header* header);

/// Returns `first`, followed by the images that define the SYCL_EXTERNAL functions that it calls, directly or not.
std::vector<image::View> with_imports(const image::View& first);

/// Returns the kernels of all images that this release can read.
std::vector<image::KernelRecord*> all_kernel_records();

/// Names a registered image. It stays harmless if another thread unloads the image.
struct ImageHandle {
  const image::Header* header;
  Hash own_hash;
  Hash with_imports;
};

std::vector<ImageHandle> all_images();

/// Calls `use` with the records of an image's kernels, unless the image is gone. `use` runs under the registry's lock.
void with_records_of(const ImageHandle& image, const std::function<void(image::KernelRecord*)>& use);

/// Returns the key of a `sycl::specialization_id`, or nothing if no kernel reads it.
std::optional<uint64_t> specialization_key(const void* id);

/// Returns the `device_global` that a kernel knows by this key, or null. It may be named only by a function that the
/// kernel imports.
const image::DeviceGlobalRecord* find_device_global(const image::KernelRecord& kernel, uint64_t key);

} // namespace candor::runtime
