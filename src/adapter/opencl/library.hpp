// Opens the OpenCL loader at run time.
#pragma once

#include "adapter/opencl/api.hpp"
#include "adapter/vendor_library.hpp"

#include <utility>
#include <vector>

namespace candor::adapter::opencl {

Error error_for(Result result, const char* call);

/// An OpenCL function that returns a new object, and reports its Result through a last parameter.
template <class Made, class... Parameters> struct CreateFunction {
  const char* name;
  Made (*unchecked)(Parameters..., Result*) = nullptr;

  Made operator()(Parameters... arguments) const {
    Result result = 0;
    Made made = unchecked(arguments..., &result);
    if (result != 0) throw error_for(result, name);
    return made;
  }
};

#define CANDOR_OPENCL_FUNCTION(name, ...) inline constinit VendorFunction<error_for, Result, __VA_ARGS__> name{#name};
#define CANDOR_OPENCL_MAKER(name, ...) inline constinit CreateFunction<__VA_ARGS__> name{#name};
#define CANDOR_OPENCL_OTHER(name, ...) inline constinit PlainFunction<__VA_ARGS__> name{#name};
CANDOR_OPENCL_FUNCTIONS(CANDOR_OPENCL_FUNCTION)
CANDOR_OPENCL_CREATE_FUNCTIONS(CANDOR_OPENCL_MAKER)
CANDOR_OPENCL_OTHERS(CANDOR_OPENCL_OTHER)
#undef CANDOR_OPENCL_FUNCTION
#undef CANDOR_OPENCL_MAKER
#undef CANDOR_OPENCL_OTHER

void load_library();

/// One platform's functions for Intel's unified shared memory.
struct UsmFunctions {
  explicit UsmFunctions(Platform platform);

#define CANDOR_OPENCL_FUNCTION(name, ...) VendorFunction<error_for, Result, __VA_ARGS__> name{#name};
#define CANDOR_OPENCL_MAKER(name, ...) CreateFunction<__VA_ARGS__> name{#name};
  CANDOR_OPENCL_USM_FUNCTIONS(CANDOR_OPENCL_FUNCTION)
  CANDOR_OPENCL_USM_MAKERS(CANDOR_OPENCL_MAKER)
#undef CANDOR_OPENCL_FUNCTION
#undef CANDOR_OPENCL_MAKER
};

// These call a `clGet...Info` function. `question` is its leading arguments: the objects and the property's name.

template <class T> T get(const auto& query, auto... question) {
  T value{};
  query(question..., sizeof(T), static_cast<void*>(&value), nullptr);
  return value;
}

template <class T> std::vector<T> get_list(const auto& query, auto... question) {
  size_t bytes = 0;
  query(question..., 0, nullptr, &bytes);
  std::vector<T> values(bytes / sizeof(T));
  if (bytes != 0) query(question..., bytes, static_cast<void*>(values.data()), nullptr);
  return values;
}

std::string get_text(const auto& query, auto... question) {
  const std::vector<char> text = get_list<char>(query, question...);
  return text.empty() ? "" : text.data();
}

/// Holds one reference to an object.
template <class Object, auto& Release> class Owned {
public:
  Owned() = default;
  explicit Owned(Object object) : object_(object) {}
  Owned(Owned&& other) noexcept : object_(other.release()) {}
  Owned& operator=(Owned other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~Owned() {
    if (object_) Release.unchecked(object_);
  }

  operator Object() const { return object_; }
  Object release() { return std::exchange(object_, nullptr); }

private:
  Object object_ = nullptr;
};

using OwnedEvent = Owned<Event, clReleaseEvent>;
using OwnedKernel = Owned<Kernel, clReleaseKernel>;
using OwnedMemory = Owned<Memory, clReleaseMemObject>;
using OwnedProgram = Owned<Program, clReleaseProgram>;

} // namespace candor::adapter::opencl
