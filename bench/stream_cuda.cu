#include "measure.hpp"

#include <cuda.h>

constexpr int block = 256;

__global__ void fill(double* a, double value, int n) {
  const int i = blockIdx.x * block + threadIdx.x;
  if (i < n) a[i] = value;
}

__global__ void triad(double* __restrict__ a, const double* __restrict__ b, const double* __restrict__ c, int n) {
  const int i = blockIdx.x * block + threadIdx.x;
  if (i < n) a[i] = b[i] + scalar * c[i];
}

/// Leaves a sum for each block in host memory.
__global__ void dot(const double* __restrict__ a, const double* __restrict__ b, double* sums, int n) {
  __shared__ double shared[block];
  double sum = 0;
  for (int i = blockIdx.x * block + threadIdx.x; i < n; i += gridDim.x * block) sum += a[i] * b[i];
  shared[threadIdx.x] = sum;
  for (int half = block / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half) shared[threadIdx.x] += shared[threadIdx.x + half];
  }
  if (threadIdx.x == 0) sums[blockIdx.x] = shared[0];
}

__global__ void increment(double* a) { *a += 1; }

int main(int, char** argv) {
  const int n = static_cast<int>(elements(argv));
  const int blocks = (n + block - 1) / block;
  int units = 0;
  cudaDeviceGetAttribute(&units, cudaDevAttrMultiProcessorCount, 0);
  const int dot_blocks = 8 * units;
  cudaStream_t stream = nullptr;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  double *a = nullptr, *b = nullptr, *c = nullptr, *sums = nullptr;
  for (double** array : {&a, &b, &c}) cudaMalloc(array, n * sizeof(double));
  cudaMallocHost(&sums, dot_blocks * sizeof(double));
  fill<<<blocks, block, 0, stream>>>(b, 1, n);
  fill<<<blocks, block, 0, stream>>>(c, 2, n);

  measure("triad", 1, [&] {
    triad<<<blocks, block, 0, stream>>>(a, b, c, n);
    cudaStreamSynchronize(stream);
  });
  double result = 0;
  measure("dot", 1, [&] {
    dot<<<dot_blocks, block, 0, stream>>>(a, b, sums, n);
    cudaStreamSynchronize(stream);
    result = 0;
    for (int i = 0; i < dot_blocks; ++i) result += sums[i];
  });
  verify("triad and dot", result == 7.0 * n);

  // The bare driver calls.
  fill<<<1, block, 0, stream>>>(a, 0, 1);
  cudaFunction_t function = nullptr;
  cudaGetFuncBySymbol(&function, reinterpret_cast<const void*>(increment));
  void* arguments[] = {&a};
  const auto launch = [&] { cuLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, stream, arguments, nullptr); };
  measure("launch", launches, [&] {
    for (int i = 0; i < launches; ++i) launch();
    cuStreamSynchronize(stream);
  });
  measure("launch-and-wait", launches, [&] {
    for (int i = 0; i < launches; ++i) {
      launch();
      cuStreamSynchronize(stream);
    }
  });
  cudaMemcpy(&result, a, sizeof result, cudaMemcpyDeviceToHost);
  verify("launches", result == 2 * runs * launches);
}
