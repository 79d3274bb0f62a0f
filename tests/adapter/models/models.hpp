// For tests against a stand-in that behaves as a named device. Each test suite runs under the model of its name.
#pragma once

#include "support/testing.hpp"

#include <dlfcn.h>

/// A function of the stand-in that the default device's adapter has loaded.
template <class Function> Function* driver_function(const char* name) {
  const sycl::backend backend = sycl::device().get_backend();
  const char* file = backend == sycl::backend::ext_oneapi_hip ? "libamdhip64.so.7"
                     : backend == sycl::backend::offload      ? "libLLVMOffload.so.22.1"
                                                              : "libze_loader.so.1";
  void* function = dlsym(dlopen(file, RTLD_NOW | RTLD_NOLOAD), name);
  REQUIRE(function);
  return reinterpret_cast<Function*>(function);
}

/// How often the stand-in has counted something since this object was made.
class Count {
public:
  explicit Count(const char* name) : name_(name), before_(total()) {}

  int operator()() const { return total() - before_; }

private:
  int total() const { return driver_function<int(const char*)>("stand_in_count")(name_); }

  const char* name_;
  int before_;
};

struct InOrder {
  InOrder() = default;
  InOrder(const InOrder&) = delete;
  InOrder& operator=(const InOrder&) = delete;

  ~InOrder() {
    queue.wait();
    for (void* each : allocated) sycl::free(each, queue);
  }

  /// It lasts as long as the test.
  template <class T> T* allocate(sycl::usm::alloc kind, size_t count) {
    return static_cast<T*>(allocated.emplace_back(sycl::malloc<T>(count, queue, kind)));
  }

  /// One kernel for all tests that only need the stream to be busy.
  void launch() {
    queue.single_task([] {});
  }

  sycl::queue queue{sycl::property::queue::in_order()};
  std::vector<void*> allocated;
};
