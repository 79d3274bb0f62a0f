// A stand-in for the OpenCL loader, which passes each call on to the real one at $STAND_IN_OPENCL. With
// $STAND_IN_NO_USM, it hides Intel's extension, so that a driver is used through SVM, and with $STAND_IN_NO_SVM
// that too. $STAND_IN_PLATFORM renames the platform, and $STAND_IN_SPIRV replaces its list of versions. The model
// `arc-b` is a GPU that, like Intel's driver for Xe2, reads the source of an upload without a wait list at once.
// $STAND_IN_KERNEL_GROUP limits the work-groups of each kernel, as a lack of registers would.
#include "adapter/opencl/api.hpp"
#include "stand_ins/common.hpp"

#include <cstring>
#include <dlfcn.h>
#include <list>
#include <numeric>
#include <tuple>

using namespace candor::adapter::opencl;
using stand_in::injected;
using stand_in::require;
using stand_in::text_from;

stand_in::Calls& stand_in::calls() {
  static auto* const state = new Calls;
  return *state;
}

namespace {

void* real(const char* name) {
  static void* const loader = dlopen(text_from("STAND_IN_OPENCL").c_str(), RTLD_NOW | RTLD_DEEPBIND);
  require(loader, "STAND_IN_OPENCL names a loader");
  return dlsym(loader, name);
}

bool is_arc_b() { return text_from("STAND_IN_MODEL") == "arc-b"; }

void replace_text(const char* variable, Result& result, void* value, size_t* size) {
  const std::string text = text_from(variable);
  if (text.empty()) return;
  result = 0;
  if (size) *size = text.size() + 1;
  if (value) std::memcpy(value, text.c_str(), text.size() + 1);
}

void stage(auto&...) {}

/// clEnqueueWriteBuffer.
void stage(Queue&, Memory&, unsigned&, size_t&, size_t& bytes, const void*& from, unsigned& awaited, const Event*&,
           Event*&) {
  static auto* const staged = new std::list<std::string>;
  const std::lock_guard lock(stand_in::calls().mutex);
  if (is_arc_b() && awaited == 0) from = staged->emplace_back(static_cast<const char*>(from), bytes).data();
}

size_t kernel_group_limit() { return stand_in::number_from("STAND_IN_KERNEL_GROUP", 0); }

/// clEnqueueNDRangeKernel.
void stage(Queue&, Kernel&, unsigned& dimensions, const size_t*&, const size_t*&, const size_t*& local, unsigned&,
           const Event*&, Event*&) {
  if (local && kernel_group_limit() != 0)
    require(std::reduce(local, local + dimensions, size_t{1}, std::multiplies()) <= kernel_group_limit(),
            "a work-group is within the kernel's limit");
}

void adjust(Result, auto...) {}

/// clGetPlatformInfo.
void adjust(Result& result, Platform, unsigned which, size_t, void* value, size_t* size) {
  if (which == platform_name) replace_text("STAND_IN_PLATFORM", result, value, size);
}

/// clGetDeviceInfo.
void adjust(Result& result, Device, unsigned which, size_t, void* value, size_t* size) {
  if (which == device_il_version) replace_text("STAND_IN_SPIRV", result, value, size);
  if (which == device_type && value && is_arc_b()) *static_cast<Flags*>(value) = device_type_gpu;
  if (result == 0 && value && which == device_svm_capabilities && !text_from("STAND_IN_NO_SVM").empty())
    *static_cast<Flags*>(value) = 0;
  if (result != 0 || which != device_extensions || !value || text_from("STAND_IN_NO_USM").empty()) return;
  if (char* name = std::strstr(static_cast<char*>(value), "cl_intel_unified_shared_memory")) *name = '_';
}

/// clGetKernelWorkGroupInfo.
void adjust(Result&, Kernel, Device, unsigned which, size_t, void* value, size_t*) {
  if (which == kernel_work_group_size && kernel_group_limit() != 0) *static_cast<size_t*>(value) = kernel_group_limit();
}

template <const char* Name, class Returned, class... Parameters> Returned forward(Parameters... arguments) {
  static const auto function = reinterpret_cast<Returned (*)(Parameters...)>(real(Name));
  if constexpr (std::is_same_v<Returned, Result>) {
    if (const int error = injected(Name)) return error;
    stage(arguments...);
    Result result = function(arguments...);
    adjust(result, arguments...);
    return result;
  } else {
    if constexpr ((std::is_same_v<Parameters, Result*> || ...)) {
      Result& error = *std::get<Result*>(std::tuple(arguments...));
      error = injected(Name);
      if (error != 0) return nullptr;
    }
    return function(arguments...);
  }
}

} // namespace

// The list has no names for the parameters, so each symbol is made to stand for an instance of the template.
#define FORWARD(name, ...)                                                                                             \
  extern "C" {                                                                                                         \
  static constexpr char name##_name[] = #name;                                                                         \
  void* name##_choose() { return reinterpret_cast<void*>(&forward<name##_name, __VA_ARGS__>); }                        \
  void name() __attribute__((ifunc(#name "_choose")));                                                                 \
  }
#define FUNCTION(name, ...) FORWARD(name, Result, __VA_ARGS__)
#define MAKER(name, ...) FORWARD(name, __VA_ARGS__, Result*)

CANDOR_OPENCL_FUNCTIONS(FUNCTION)
CANDOR_OPENCL_CREATE_FUNCTIONS(MAKER)
CANDOR_OPENCL_OTHERS(FORWARD)
