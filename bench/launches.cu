// The work of launches.cpp as bare calls of the driver. An accessor stands against a plain launch.
#include "measure.hpp"

#include <cuda.h>

__global__ void increment(int* cells) { ++cells[blockIdx.x * blockDim.x + threadIdx.x]; }

int main() {
  constexpr int block = 256;
  constexpr int blocks = 4;
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  int* cells = nullptr;
  cudaMalloc(&cells, blocks * block * sizeof(int));
  cudaMemsetAsync(cells, 0, blocks * block * sizeof(int), stream);
  cudaFunction_t function = nullptr;
  cudaGetFuncBySymbol(&function, reinterpret_cast<const void*>(increment));
  void* arguments[] = {&cells};

  const auto submit = [&] {
    for (int i = 0; i < launches; ++i) cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, arguments, nullptr);
    cuStreamSynchronize(stream);
  };
  measure("submit", launches, submit);
  measure("submit-and-wait", launches, [&] {
    for (int i = 0; i < launches; ++i) {
      cuLaunchKernel(function, blocks, 1, 1, block, 1, 1, 0, stream, arguments, nullptr);
      cuStreamSynchronize(stream);
    }
  });
  measure("accessor", launches, submit);
  int count = 0;
  cudaMemcpy(&count, cells, sizeof count, cudaMemcpyDeviceToHost);
  verify("launches", count == 3 * runs * launches);
}
