// Lets one source be both a SYCL and a CUDA program, for kernels that need nothing but their index.
#pragma once

#include "measure.hpp"

constexpr int group_size = 256;

#ifdef __CUDACC__

template <class Body> __global__ void run_body(Body body) { body(blockIdx.x * blockDim.x + threadIdx.x); }

template <class Body> void run_for_each(int count, const Body& body) {
  run_body<<<count / group_size, group_size>>>(body);
  cudaDeviceSynchronize();
}

inline void* allocate_bytes(size_t bytes) {
  void* memory = nullptr;
  cudaMalloc(&memory, bytes);
  return memory;
}
inline void release(void* memory) { cudaFree(memory); }
inline void copy_bytes(void* to, const void* from, size_t bytes) { cudaMemcpy(to, from, bytes, cudaMemcpyDefault); }

#else

#include <sycl/sycl.hpp>

inline sycl::queue& queue() {
  static sycl::queue only{sycl::property::queue::in_order()};
  return only;
}

template <class Body> void run_for_each(int count, const Body& body) {
  queue()
      .parallel_for(sycl::nd_range<1>(count, group_size),
                    [=](sycl::nd_item<1> item) { body(static_cast<int>(item.get_global_id(0))); })
      .wait();
}

inline void* allocate_bytes(size_t bytes) { return sycl::malloc_device(bytes, queue()); }
inline void release(void* memory) { sycl::free(memory, queue()); }
inline void copy_bytes(void* to, const void* from, size_t bytes) { queue().memcpy(to, from, bytes).wait(); }

#endif

/// An array in the device's memory.
template <class T> class Array {
public:
  explicit Array(const std::vector<T>& values)
      : size_(values.size()), data_(static_cast<T*>(allocate_bytes(size_ * sizeof(T)))) {
    copy_bytes(data_, values.data(), size_ * sizeof(T));
  }
  explicit Array(size_t size) : Array(std::vector<T>(size)) {}
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;
  ~Array() { release(data_); }

  T* data() const { return data_; }
  std::vector<T> values() const {
    std::vector<T> all(size_);
    copy_bytes(all.data(), data_, size_ * sizeof(T));
    return all;
  }

private:
  size_t size_;
  T* data_;
};

template <class T, class Element> struct Store {
  ON_BOTH void operator()(int i) const { out[i] = element(in, i); }

  Element element;
  const T* in;
  T* out;
};

/// Times a kernel that stores `element(input, i)` for each `i` below `count`, and compares some of them with the
/// host's.
template <class T, class Element>
void measure_elements(const char* name, const std::vector<T>& input, int count, Element element, double tolerance = 0) {
  const Array<T> in(input), out(count);
  const Store<T, Element> store{element, in.data(), out.data()};
  measure(name, 1, [&] { run_for_each(count, store); });
  check_some(name, out.values(), [&](size_t i) { return element(input.data(), static_cast<int>(i)); }, tolerance);
}
