// The algorithms of sycl.cpp in CUDA, with restricted pointers, int indices and constant tiles. Sums and scans are
// CUB's.
#include "problems.hpp"

#include <cub/cub.cuh>
#include <thrust/device_vector.h>

#define IN(T) const T* __restrict__
#define OUT(T) T* __restrict__

namespace {

constexpr int block = 256;

template <class T> struct Array : thrust::device_vector<T> {
  using Array::device_vector::device_vector;
  operator T*() { return thrust::raw_pointer_cast(this->data()); }
  std::vector<T> values() const {
    std::vector<T> all(this->size());
    thrust::copy(this->begin(), this->end(), all.begin());
    return all;
  }
};

template <class Launch> void measure_launch(const char* name, const Launch& launch) {
  measure(name, 1, [&] {
    launch();
    verify(name, cudaStreamSynchronize(nullptr) == cudaSuccess);
  });
}

unsigned blocks_for(int count, int size = block) { return (count + size - 1) / size; }

#define ID(axis) static_cast<int>(blockIdx.axis * blockDim.axis + threadIdx.axis)

__global__ void triad_kernel(int n, IN(float) x, IN(float) y, OUT(float) out) {
  if (const int i = ID(x); i < n) out[i] = x[i] + 3 * y[i];
}

void triad(const char* name) {
  const Streams p;
  Array<float> x(p.x), y(p.y), out(p.n);
  measure_launch(name, [&] { triad_kernel<<<blocks_for(p.n), block>>>(p.n, x, y, out); });
  p.check_triad(name, out.values());
}

__global__ void dot_kernel(int n, IN(float) x, IN(float) y, OUT(float) total) {
  float sum = 0;
  for (int i = ID(x); i < n; i += gridDim.x * block) sum += x[i] * y[i];
  sum = cub::BlockReduce<float, block>().Sum(sum);
  if (threadIdx.x == 0) atomicAdd(total, sum);
}

void dot(const char* name) {
  const Streams p;
  Array<float> x(p.x), y(p.y), total(1);
  int units = 0;
  cudaDeviceGetAttribute(&units, cudaDevAttrMultiProcessorCount, 0);
  measure_launch(name, [&] {
    cudaMemsetAsync(total, 0, sizeof(float));
    dot_kernel<<<units * 8, block>>>(p.n, x, y, total);
  });
  p.check_dot(name, total[0]);
}

void sum(const char* name) {
  const Streams p;
  Array<float> x(p.x), total(1);
  size_t bytes = 0;
  const auto reduce = [&](char* scratch) {
    cub::DeviceReduce::Sum(scratch, bytes, static_cast<float*>(x), static_cast<float*>(total), p.n);
  };
  reduce(nullptr);
  Array<char> scratch(bytes);
  measure_launch(name, [&] { reduce(scratch); });
  p.check_sum(name, total[0]);
}

__global__ void stencil_2d_kernel(int n, IN(float) in, OUT(float) out) {
  const int x = ID(x), y = ID(y), i = y * n + x;
  if (x > 0 && x < n - 1 && y > 0 && y < n - 1) out[i] = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] - in[i];
}

void stencil_2d(const char* name) {
  const Stencil<2> p;
  Array<float> in(p.in), out(p.in.size());
  const dim3 grid(blocks_for(p.side, 32), blocks_for(p.side, 8));
  measure_launch(name, [&] { stencil_2d_kernel<<<grid, dim3(32, 8)>>>(p.side, in, out); });
  p.check(name, out.values());
}

__global__ void stencil_3d_kernel(int n, IN(float) in, OUT(float) out) {
  const int x = ID(x) + 1, y = ID(y) + 1, z = ID(z) + 1, i = (z * n + y) * n + x;
  if (x < n - 1 && y < n - 1)
    out[i] = in[i - 1] + in[i + 1] + in[i - n] + in[i + n] + in[i - n * n] + in[i + n * n] - in[i];
}

void stencil_3d(const char* name) {
  const Stencil<3> p;
  Array<float> in(p.in), out(p.in.size());
  const dim3 grid(blocks_for(p.side - 2, 32), blocks_for(p.side - 2, 8), p.side - 2);
  measure_launch(name, [&] { stencil_3d_kernel<<<grid, dim3(32, 8)>>>(p.side, in, out); });
  p.check(name, out.values());
}

constexpr int tile = Product::tile;

__global__ void naive_kernel(int n, IN(float) a, IN(float) b, OUT(float) c) {
  const int x = ID(x), y = ID(y);
  if (x >= n || y >= n) return;
  float sum = 0;
  for (int k = 0; k < n; ++k) sum += a[y * n + k] * b[k * n + x];
  c[y * n + x] = sum;
}

__global__ void tiled_kernel(int n, IN(float) a, IN(float) b, OUT(float) c) {
  __shared__ float rows[tile][tile], columns[tile][tile];
  const int own_x = threadIdx.x, own_y = threadIdx.y, x = blockIdx.x * tile + own_x, y = blockIdx.y * tile + own_y;
  float sum = 0;
  for (int step = 0; step < n; step += tile) {
    rows[own_y][own_x] = a[y * n + step + own_x];
    columns[own_y][own_x] = b[(step + own_y) * n + x];
    __syncthreads();
    for (int k = 0; k < tile; ++k) sum += rows[own_y][k] * columns[k][own_x];
    __syncthreads();
  }
  c[y * n + x] = sum;
}

template <class Function> void product(const char* name, const Product& p, Function kernel, dim3 threads) {
  Array<float> a(p.a), b(p.b), c(p.a.size());
  measure_launch(name, [&] { kernel<<<dim3(p.n / threads.x, p.n / threads.y), threads>>>(p.n, a, b, c); });
  p.check(name, c.values());
}

void naive_product(const char* name) { product(name, Product::naive(), naive_kernel, {32, 8}); }
void tiled_product(const char* name) { product(name, Product::tiled(), tiled_kernel, {tile, tile}); }

__global__ void transpose_kernel(int n, IN(float) in, OUT(float) out) {
  constexpr int side = Transpose::tile;
  __shared__ float cells[side][side + 1];
  const int x = threadIdx.x, y = threadIdx.y, top = blockIdx.y * side, left = blockIdx.x * side;
  for (int r = 0; r < side; r += Transpose::rows) cells[y + r][x] = in[(top + y + r) * n + left + x];
  __syncthreads();
  for (int r = 0; r < side; r += Transpose::rows) out[(left + y + r) * n + top + x] = cells[x][y + r];
}

void transpose(const char* name) {
  const Transpose p;
  Array<float> in(p.in), out(p.in.size());
  const dim3 grid(p.n / p.tile, p.n / p.tile);
  measure_launch(name, [&] { transpose_kernel<<<grid, dim3(p.tile, p.rows)>>>(p.n, in, out); });
  p.check(name, out.values());
}

__global__ void n_body_kernel(int n, IN(Body) bodies, OUT(float) out) {
  const int i = ID(x);
  if (i >= n) return;
  const Body own = bodies[i];
  float x = 0, y = 0, z = 0;
  for (int j = 0; j < n; ++j) {
    const Body other = bodies[j];
    const float dx = other.x - own.x, dy = other.y - own.y, dz = other.z - own.z;
    const float near = rsqrtf(dx * dx + dy * dy + dz * dz + 1);
    const float pull = other.mass * near * near * near;
    x += dx * pull, y += dy * pull, z += dz * pull;
  }
  out[i] = x, out[n + i] = y, out[2 * n + i] = z;
}

void n_body(const char* name) {
  const Bodies p;
  Array<Body> bodies(p.all);
  Array<float> out(3 * p.n);
  measure_launch(name, [&] { n_body_kernel<<<blocks_for(p.n), block>>>(p.n, bodies, out); });
  p.check(name, out.values());
}

__global__ void price_kernel(int n, IN(float) spot, IN(float) strike, IN(float) years, OUT(float) out) {
  if (const int i = ID(x); i < n) out[i] = call_price(spot[i], strike[i], years[i]);
}

void black_scholes(const char* name) {
  const Options p;
  Array<float> spot(p.spot), strike(p.strike), years(p.years), out(p.n);
  measure_launch(name, [&] { price_kernel<<<blocks_for(p.n), block>>>(p.n, spot, strike, years, out); });
  p.check(name, out.values());
}

__global__ void mandelbrot_kernel(int n, float step, OUT(int) out) {
  if (const int x = ID(x), y = ID(y); x < n && y < n) out[y * n + x] = steps_to_escape(y, x, step);
}

void mandelbrot(const char* name) {
  const Mandelbrot p;
  Array<int> out(p.n * p.n);
  measure_launch(name, [&] { mandelbrot_kernel<<<dim3(p.n / 32, p.n / 8), dim3(32, 8)>>>(p.n, p.step, out); });
  p.check(name, out.values());
}

__global__ void histogram_kernel(IN(int) in, OUT(int) out) {
  __shared__ int counts[Histogram::bins];
  const int own = threadIdx.x;
  counts[own] = 0;
  __syncthreads();
  for (int i = 0; i < Histogram::per_item; ++i)
    atomicAdd(&counts[in[(blockIdx.x * Histogram::per_item + i) * Histogram::bins + own]], 1);
  __syncthreads();
  atomicAdd(&out[own], counts[own]);
}

void histogram(const char* name) {
  const Histogram p;
  Array<int> in(p.in), out(p.bins);
  measure_launch(name, [&] { histogram_kernel<<<p.n / p.per_item / p.bins, p.bins>>>(in, out); });
  p.check(name, out.values());
}

using BlockScan = cub::BlockScan<int, Scan::width, cub::BLOCK_SCAN_WARP_SCANS>;

__global__ void sum_groups(IN(int) in, OUT(int) sums) {
  const int first = blockIdx.x * Scan::width * Scan::per_item + threadIdx.x;
  int sum = 0;
  for (int i = 0; i < Scan::per_item; ++i) sum += in[first + i * Scan::width];
  sum = cub::BlockReduce<int, Scan::width>().Sum(sum);
  if (threadIdx.x == 0) sums[blockIdx.x] = sum;
}

__global__ void scan_sums(int groups, OUT(int) sums) {
  __shared__ BlockScan::TempStorage scratch;
  for (int i = threadIdx.x, before = 0; i < groups; i += Scan::width) {
    int own = 0, total = 0;
    BlockScan(scratch).InclusiveSum(sums[i], own, total);
    sums[i] = before + own;
    before += total;
    __syncthreads();
  }
}

__global__ void scan_groups(IN(int) in, IN(int) sums, OUT(int) out) {
  const int first = ID(x) * Scan::per_item;
  int own[Scan::per_item];
  int sum = 0, before = 0;
  for (int i = 0; i < Scan::per_item; ++i) own[i] = sum += in[first + i];
  BlockScan().ExclusiveSum(sum, before);
  if (blockIdx.x > 0) before += sums[blockIdx.x - 1];
  for (int i = 0; i < Scan::per_item; ++i) out[first + i] = before + own[i];
}

void scan(const char* name) {
  const Scan p;
  Array<int> in(p.in), sums(p.groups), out(p.n);
  measure_launch(name, [&] {
    sum_groups<<<p.groups, p.width>>>(in, sums);
    scan_sums<<<1, p.width>>>(p.groups, sums);
    scan_groups<<<p.groups, p.width>>>(in, sums, out);
  });
  p.check(name, out.values());
}

__global__ void sparse_kernel(int n, IN(int) starts, IN(int) columns, IN(float) values, IN(float) x, OUT(float) y) {
  const int row = ID(x);
  if (row >= n) return;
  float sum = 0;
  for (int i = starts[row]; i < starts[row + 1]; ++i) sum += values[i] * x[columns[i]];
  y[row] = sum;
}

void sparse(const char* name) {
  const Sparse p;
  Array<int> starts(p.starts), columns(p.columns);
  Array<float> values(p.values), x(p.x), y(p.n);
  measure_launch(name, [&] { sparse_kernel<<<blocks_for(p.n), block>>>(p.n, starts, columns, values, x, y); });
  p.check(name, y.values());
}

} // namespace

int main(int count, char** arguments) { run_kernels(count, arguments, SUITE); }
