#include "c_api/values.hpp"

#include <map>
#include <set>

using namespace candor::c_api;

namespace ext = sycl::ext::oneapi::experimental;

struct DPCTLBuildOptionList : ext::build_options {};
struct DPCTLKernelNameList : ext::registered_names {};
struct DPCTLVirtualHeaderList : ext::include_files {};
struct DPCTLKernelBuildLog {
  std::string text;
};

namespace {

using candor::c_api::get;
using candor::c_api::new_handle;

#define CANDOR_OWN_HANDLE(Object)                                                                                      \
  [[maybe_unused]] Object& get(Object* handle) {                                                                       \
    return *static_cast<Object*>(validate_handle(handle, #Object "Ref"));                                              \
  }                                                                                                                    \
  void destroy(Object* handle) {                                                                                       \
    if (handle) delete static_cast<Object*>(unregister_handle(handle, #Object "Ref"));                                 \
  }                                                                                                                    \
  Object* new_handle(std::unique_ptr<Object> object) {                                                                 \
    candor::detail::register_handle(object.get(), #Object "Ref");                                                      \
    return object.release();                                                                                           \
  }
CANDOR_OWN_HANDLE(DPCTLBuildOptionList)
CANDOR_OWN_HANDLE(DPCTLKernelNameList)
CANDOR_OWN_HANDLE(DPCTLVirtualHeaderList)
CANDOR_OWN_HANDLE(DPCTLKernelBuildLog)

template <class List, class Object> List list_or_none(Object* handle) { return handle ? List(get(handle)) : List(); }

/// Writes each value into the SPIR-V module as the default of its specialization constant, which works with every
/// driver.
std::string specialized(std::string_view module, std::span<const DPCTLSpecConst> constants) {
  enum : uint32_t { header_words = 5, spec_id = 1, op_true = 48, op_false = 49, op_constant = 50, op_decorate = 71 };
  if (constants.empty() || module.size() % 4 != 0) return std::string(module);
  std::vector<uint32_t> words(module.size() / 4);
  module.copy(reinterpret_cast<char*>(words.data()), module.size());
  std::map<uint32_t, const DPCTLSpecConst*> by_result;
  std::set<uint32_t> found;
  for (size_t at = header_words, count = 0; at < words.size(); at += count) {
    count = words[at] >> 16;
    if (count == 0 || count > words.size() - at) break; // The module is malformed, and the driver will refuse it.
    const uint32_t op = words[at] & 0xffff;
    for (const DPCTLSpecConst& constant : constants)
      if (op == op_decorate && count == 4 && words[at + 2] == spec_id && words[at + 3] == constant.id)
        by_result[words[at + 1]] = &constant;
    if (op < op_true || op > op_constant || count < 3 || !by_result.contains(words[at + 2])) continue;
    const DPCTLSpecConst& constant = *by_result[words[at + 2]];
    const std::span value = array_of(static_cast<const char*>(constant.value), constant.size, "constant's value");
    if (op == op_constant ? (value.size() + 3) / 4 != count - 3 : value.size() != 1)
      refuse(Report(Code::invalid_argument, "specialization constant {} is not of {} bytes", constant.id, value.size())
                 .fix("pass a value of the constant's own type"));
    found.insert(constant.id);
    std::fill_n(words.begin() + at + 3, count - 3, 0);
    if (op == op_constant)
      std::memcpy(&words[at + 3], value.data(), value.size());
    else
      words[at] = count << 16 | (value[0] ? op_true : op_false);
  }
  for (const DPCTLSpecConst& constant : constants)
    if (!found.contains(constant.id))
      refuse(Report(Code::invalid_argument, "the module has no specialization constant {}", constant.id)
                 .fix("pass an id that the module declares with SpecId"));
  return {reinterpret_cast<const char*>(words.data()), module.size()};
}

DPCTLSyclKernelBundleRef build_native(DPCTLSyclContextRef context, DPCTLSyclDeviceRef device,
                                      ext::source_language language, const std::string& text, const char* options) {
  return new_handle(ext::build(ext::create_kernel_bundle_from_source(get(context), language, text), {get(device)},
                               ext::build_options(options ? options : "")));
}

} // namespace

DPCTLSyclKernelBundleRef DPCTLKernelBundle_CreateFromSpirv(DPCTLSyclContextRef context, DPCTLSyclDeviceRef device,
                                                           const void* module, size_t bytes, const char* options,
                                                           size_t constant_count, const DPCTLSpecConst* constants) {
  return guarded(__func__, [&] {
    const std::span all = array_of(static_cast<const char*>(module), bytes, "module");
    const std::string text = specialized({all.data(), all.size()}, array_of(constants, constant_count, "constants"));
    return build_native(context, device, ext::source_language::spirv, text, options);
  });
}

DPCTLSyclKernelBundleRef DPCTLKernelBundle_CreateFromOCLSource(DPCTLSyclContextRef context, DPCTLSyclDeviceRef device,
                                                               const char* source, const char* options) {
  RETURN_GUARDED(build_native(context, device, ext::source_language::opencl, text_of(source, "source"), options));
}

DPCTLSyclKernelBundleRef DPCTLKernelBundle_CreateFromSYCLSource(DPCTLSyclContextRef context, DPCTLSyclDeviceRef device,
                                                                const char* source, DPCTLVirtualHeaderListRef headers,
                                                                DPCTLKernelNameListRef names,
                                                                DPCTLBuildOptionListRef options,
                                                                DPCTLKernelBuildLogRef log) {
  return guarded(__func__, [&] {
    const auto text = ext::create_kernel_bundle_from_source(
        get(context), ext::source_language::sycl, text_of(source, "source"), list_or_none<ext::include_files>(headers));
    const ext::properties properties{list_or_none<ext::registered_names>(names),
                                     list_or_none<ext::build_options>(options),
                                     ext::save_log(log ? &get(log).text : nullptr)};
    return new_handle(ext::build(text, {get(device)}, properties));
  });
}

bool DPCTLKernelBundle_CreateFromSYCLSource_Available() { return true; }

DPCTLSyclKernelBundleRef DPCTLKernelBundle_Copy(DPCTLSyclKernelBundleRef bundle) {
  RETURN_GUARDED(new_handle(get(bundle)));
}

void DPCTLKernelBundle_Delete(DPCTLSyclKernelBundleRef bundle) { RETURN_GUARDED(destroy(bundle)); }

DPCTLSyclKernelRef DPCTLKernelBundle_GetKernel(DPCTLSyclKernelBundleRef bundle, const char* name) {
  RETURN_GUARDED(new_handle(get(bundle).ext_oneapi_get_kernel(text_of(name, "name"))));
}

bool DPCTLKernelBundle_HasKernel(DPCTLSyclKernelBundleRef bundle, const char* name) {
  RETURN_GUARDED(get(bundle).ext_oneapi_has_kernel(text_of(name, "name")));
}

DPCTLSyclKernelRef DPCTLKernelBundle_GetSyclKernel(DPCTLSyclKernelBundleRef bundle, const char* name) {
  RETURN_GUARDED(new_handle(get(bundle).ext_oneapi_get_kernel(text_of(name, "name"))));
}

bool DPCTLKernelBundle_HasSyclKernel(DPCTLSyclKernelBundleRef bundle, const char* name) {
  RETURN_GUARDED(get(bundle).ext_oneapi_has_kernel(text_of(name, "name")));
}

DPCTLBuildOptionListRef DPCTLBuildOptionList_Create() {
  RETURN_GUARDED(new_handle(std::make_unique<DPCTLBuildOptionList>()));
}

void DPCTLBuildOptionList_Delete(DPCTLBuildOptionListRef list) { RETURN_GUARDED(destroy(list)); }

void DPCTLBuildOptionList_Append(DPCTLBuildOptionListRef list, const char* option) {
  RETURN_GUARDED(get(list).add(text_of(option, "option")));
}

DPCTLKernelNameListRef DPCTLKernelNameList_Create() {
  RETURN_GUARDED(new_handle(std::make_unique<DPCTLKernelNameList>()));
}

void DPCTLKernelNameList_Delete(DPCTLKernelNameListRef list) { RETURN_GUARDED(destroy(list)); }

void DPCTLKernelNameList_Append(DPCTLKernelNameListRef list, const char* name) {
  RETURN_GUARDED(get(list).add(text_of(name, "name")));
}

DPCTLVirtualHeaderListRef DPCTLVirtualHeaderList_Create() {
  RETURN_GUARDED(new_handle(std::make_unique<DPCTLVirtualHeaderList>()));
}

void DPCTLVirtualHeaderList_Delete(DPCTLVirtualHeaderListRef list) { RETURN_GUARDED(destroy(list)); }

void DPCTLVirtualHeaderList_Append(DPCTLVirtualHeaderListRef list, const char* name, const char* content) {
  RETURN_GUARDED(get(list).add(text_of(name, "name"), text_of(content, "content")));
}

DPCTLKernelBuildLogRef DPCTLKernelBuildLog_Create() {
  RETURN_GUARDED(new_handle(std::make_unique<DPCTLKernelBuildLog>()));
}

void DPCTLKernelBuildLog_Delete(DPCTLKernelBuildLogRef log) { RETURN_GUARDED(destroy(log)); }

const char* DPCTLKernelBuildLog_Get(DPCTLKernelBuildLogRef log) { RETURN_GUARDED(get(log).text.c_str()); }
