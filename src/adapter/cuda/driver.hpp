// libcuda, opened at run time.
#pragma once

#include "adapter/cuda/api.hpp"
#include "adapter/support.hpp"

namespace candor::adapter::cuda {

Error error_for(Result result, const char* call);

template <class... Parameters> struct DriverFunction {
  const char* name;
  Result (*unchecked)(Parameters...) = nullptr;

  /// Throws on failure.
  void operator()(Parameters... arguments) const { check(unchecked(arguments...)); }

  void check(Result result) const {
    if (result != success) throw error_for(result, name);
  }
};

#define CANDOR_CUDA_FUNCTION(name, suffix, ...) inline constinit DriverFunction<__VA_ARGS__> name{#name};
CANDOR_CUDA_FUNCTIONS(CANDOR_CUDA_FUNCTION)
#undef CANDOR_CUDA_FUNCTION

void load_driver();

/// Makes a context current, and afterwards restores any other that the user's own CUDA code had chosen.
class Using {
public:
  explicit Using(Context context) {
    cuCtxGetCurrent(&previous_);
    if (previous_ == context)
      previous_ = nullptr;
    else
      cuCtxSetCurrent(context);
  }

  Using(const Using&) = delete;
  Using& operator=(const Using&) = delete;

  ~Using() {
    if (previous_) cuCtxSetCurrent.unchecked(previous_);
  }

private:
  Context previous_ = nullptr;
};

} // namespace candor::adapter::cuda
