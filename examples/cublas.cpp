// Calls cuBLAS on a SYCL queue's stream, between two SYCL kernels. The queue is in order, so nothing waits in between.
//
//   candor++ -O2 cublas.cpp -I/usr/local/cuda/include -L/usr/local/cuda/lib64 -lcublas -o cublas
#include <sycl/sycl.hpp>

#include <cublas_v2.h>

#include <cstdio>

namespace {

constexpr sycl::backend cuda = sycl::backend::ext_oneapi_cuda;
constexpr int n = 512;

void check(cublasStatus_t status) {
  if (status != CUBLAS_STATUS_SUCCESS) throw std::runtime_error(cublasGetStatusString(status));
}

} // namespace

int main() try {
  sycl::queue queue(sycl::gpu_selector_v, sycl::property::queue::in_order());
  CUstream_st* stream = sycl::get_native<cuda>(queue);
  float* ones = sycl::malloc_device<float>(n * n, queue);
  float* product = sycl::malloc_device<float>(n * n, queue);
  double* sum = sycl::malloc_shared<double>(1, queue);
  *sum = 0;

  cublasHandle_t blas = nullptr;
  check(cublasCreate(&blas)); // on CUDA's device 0, as the queue is
  check(cublasSetStream(blas, stream));

  const float one = 1;
  const float zero = 0;
  queue.parallel_for(n * n, [=](size_t i) { ones[i] = 1; });
  check(cublasSgemm(blas, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, ones, n, ones, n, &zero, product, n));
  queue.parallel_for(n * n, sycl::reduction(sum, sycl::plus<>()), [=](size_t i, auto& total) { total += product[i]; });
  queue.wait();

  const bool right = *sum == double{n} * n * n;
  std::printf("the elements of the product add up to %.0f, which is %s\n", *sum, right ? "right" : "wrong");
  check(cublasDestroy(blas));
  for (void* memory : std::initializer_list<void*>{ones, product, sum}) sycl::free(memory, queue);
  return right ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
