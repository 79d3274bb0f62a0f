#include "adapter/opencl/library.hpp"

namespace candor::adapter::opencl {
namespace {

const char* name_of(Result result) {
  switch (result) {
    CANDOR_OPENCL_ERRORS(CANDOR_VENDOR_ERROR)
  default: return unnamed_error;
  }
}

candor_error_kind kind_of(Result result, std::string_view call) {
  // OpenCL has no error code for a device fault. Drivers return one of these from a wait.
  const bool waits = call == clFinish.name || call == clWaitForEvents.name || call == clGetEventInfo.name;
  if (result == error_in_wait_list || (result == error_resources && waits)) return CANDOR_ERROR_DEVICE_FAULT;
  const bool memory = result == error_allocation || result == error_host_memory || result == error_buffer_size ||
                      (result == error_resources && call.find("Alloc") != std::string_view::npos);
  return memory ? CANDOR_ERROR_OUT_OF_MEMORY : CANDOR_ERROR_OTHER;
}

} // namespace

Error error_for(Result result, const char* call) { return {kind_of(result, call), "", result, name_of(result), call}; }

void load_library() {
  const VendorLibrary library{"libOpenCL.so.1"};
#define CANDOR_REQUIRE(name, ...) library.require(#name, name);
  CANDOR_OPENCL_FUNCTIONS(CANDOR_REQUIRE)
  CANDOR_OPENCL_CREATE_FUNCTIONS(CANDOR_REQUIRE)
  CANDOR_OPENCL_OTHERS(CANDOR_REQUIRE)
}

UsmFunctions::UsmFunctions(Platform platform) {
  const auto require = [&](auto& function) {
    void* address = clGetExtensionFunctionAddressForPlatform.unchecked(platform, function.name);
    if (!address) throw Error{.detail = std::string("the driver lists Intel's USM, and lacks ") + function.name};
    function.unchecked = reinterpret_cast<decltype(function.unchecked)>(address);
  };
#define CANDOR_REQUIRE_EXTENSION(name, ...) require(name);
  CANDOR_OPENCL_USM_FUNCTIONS(CANDOR_REQUIRE_EXTENSION)
  CANDOR_OPENCL_USM_MAKERS(CANDOR_REQUIRE_EXTENSION)
}

} // namespace candor::adapter::opencl
