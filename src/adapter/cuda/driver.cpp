#include "adapter/cuda/driver.hpp"

#include <dlfcn.h>

namespace candor::adapter::cuda {
namespace {

candor_error_kind kind_of(Result result) {
  if (result == error_out_of_memory) return CANDOR_ERROR_OUT_OF_MEMORY;
  const bool fault = result == error_illegal_address || result == error_launch_timeout ||
                     (result >= error_hardware_stack && result <= error_launch_failed);
  return fault ? CANDOR_ERROR_DEVICE_FAULT : CANDOR_ERROR_OTHER;
}

template <class Function> void resolve(void* library, const char* symbol, Function& function) {
  function = reinterpret_cast<Function>(dlsym(library, symbol));
  if (!function) throw Error{CANDOR_ERROR_ABSENT, dlerror()};
}

} // namespace

Error error_for(Result result, const char* call) {
  const char* name = nullptr;
  const char* description = nullptr;
  cuGetErrorName.unchecked(result, &name);
  cuGetErrorString.unchecked(result, &description);
  // The toolkit's stub fails even these two calls.
  if (!name) name = result == error_stub_library ? "CUDA_ERROR_STUB_LIBRARY" : "an error that the driver cannot name";
  return {kind_of(result), description ? description : "", result, name, call};
}

void load_driver() {
  void* library = dlopen("libcuda.so.1", RTLD_NOW);
  if (!library) throw Error{CANDOR_ERROR_ABSENT, dlerror()};
#define CANDOR_CUDA_FUNCTION(name, suffix, ...) resolve(library, #name #suffix, (name).unchecked);
  CANDOR_CUDA_FUNCTIONS(CANDOR_CUDA_FUNCTION)
#undef CANDOR_CUDA_FUNCTION
}

} // namespace candor::adapter::cuda
