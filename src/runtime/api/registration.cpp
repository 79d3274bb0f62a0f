// The plugin makes each object file call these functions for each of its kernel images, when it is loaded and unloaded.
#include "runtime/base/shutdown.hpp"
#include "runtime/kernels/registry.hpp"
#include "runtime/streams/stream.hpp"

extern "C" void __candor_register_image(const candor::image::Header* image, candor::image::KernelRecord* records,
                                        const candor::image::SpecializationRecord* constants,
                                        const candor::image::DeviceGlobalRecord* device_globals,
                                        const void* /*imports*/) {
  candor::runtime::register_image(image, records, constants, device_globals);
}

extern "C" void __candor_unregister_image(const candor::image::Header* image) {
  using namespace candor::runtime;
  if (!is_forked() && !is_exiting()) Stream::intern_locations_in(Library(image));
  unregister_image(image);
}
