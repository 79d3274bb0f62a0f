// One interface to `joint_matrix` and to CUDA's `wmma`, so that matrix_units.cpp has the same algorithm for both.
#pragma once

#include "portable.hpp"

constexpr int tile = 16;

#ifdef __CUDACC__

#include <mma.h>
#define ON_DEVICE __device__
namespace wmma = nvcuda::wmma;

using Half = __half;
using Tf32 = wmma::precision::tf32;
using RowMajor = wmma::row_major;
using ColumnMajor = wmma::col_major;
template <class T, int Depth> using Left = wmma::fragment<wmma::matrix_a, tile, tile, Depth, T, RowMajor>;
template <class T, int Depth, class Order> using Right = wmma::fragment<wmma::matrix_b, tile, tile, Depth, T, Order>;
template <class T, int Depth> using Sum = wmma::fragment<wmma::accumulator, tile, tile, Depth, T>;

struct Warp {
  template <class M> __device__ void clear(M& sum) const { wmma::fill_fragment(sum, 0); }
  template <class M, class T> __device__ void load(M& to, const T* from, int stride) const {
    wmma::load_matrix_sync(to, from, stride);
  }
  template <class M, class T> __device__ void store(const M& sum, T* to, int stride) const {
    wmma::store_matrix_sync(to, sum, stride, wmma::mem_row_major);
  }
  template <class C, class A, class B> __device__ void multiply(C& sum, const A& a, const B& b) const {
    wmma::mma_sync(sum, a, b, sum);
  }
  template <class T> __device__ T& local() const {
    __shared__ T memory;
    return memory;
  }
  __device__ void wait_for_group() const { __syncthreads(); }
};

#else

#define ON_DEVICE
namespace mx = sycl::ext::oneapi::experimental::matrix;

using Half = sycl::half;
using Tf32 = mx::precision::tf32;
using RowMajor = std::integral_constant<mx::layout, mx::layout::row_major>;
using ColumnMajor = std::integral_constant<mx::layout, mx::layout::col_major>;
template <class T, int Depth>
using Left = mx::joint_matrix<sycl::sub_group, T, mx::use::a, tile, Depth, RowMajor::value>;
template <class T, int Depth, class Order>
using Right = mx::joint_matrix<sycl::sub_group, T, mx::use::b, Depth, tile, Order::value>;
template <class T, int> using Sum = mx::joint_matrix<sycl::sub_group, T, mx::use::accumulator, tile, tile>;

struct Warp {
  template <class T> static auto pointer(T* address) {
    return sycl::address_space_cast<sycl::access::address_space::generic_space, sycl::access::decorated::no>(address);
  }
  template <class M> void clear(M& sum) const { mx::joint_matrix_fill(lanes, sum, 0); }
  template <class M, class T> void load(M& to, const T* from, int stride) const {
    mx::joint_matrix_load(lanes, to, pointer(from), stride);
  }
  template <class M, class T> void store(const M& sum, T* to, int stride) const {
    mx::joint_matrix_store(lanes, sum, pointer(to), stride, mx::layout::row_major);
  }
  template <class C, class A, class B> void multiply(C& sum, const A& a, const B& b) const {
    mx::joint_matrix_mad(lanes, sum, a, b, sum);
  }
  template <class T> T& local() const { return *sycl::ext::oneapi::group_local_memory_for_overwrite<T>(group); }
  void wait_for_group() const { sycl::group_barrier(group); }

  sycl::sub_group lanes = sycl::ext::oneapi::this_work_item::get_sub_group();
  sycl::group<1> group = sycl::ext::oneapi::this_work_item::get_work_group<1>();
};

#endif
