// PyTorch's wheels for ROCm bring their own HIP runtime. Streams and memory of one copy mean nothing to another, yet
// each accepts the other's default stream, so work would race without an error.
#pragma once

namespace candor::python {

/// Throws if the process has loaded more than one HIP runtime. It needs the GIL.
void require_one_hip_runtime();

} // namespace candor::python
