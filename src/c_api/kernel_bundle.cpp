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
using candor::c_api::give;

#define CANDOR_OWN_HANDLE(Object)                                                                                      \
  [[maybe_unused]] Object& get(Object* handle) { return *static_cast<Object*>(checked(handle, #Object "Ref")); }       \
  void destroy(Object* handle) {                                                                                       \
    if (handle) delete static_cast<Object*>(dismissed(handle, #Object "Ref"));                                         \
  }                                                                                                                    \
  Object* give(std::unique_ptr<Object> object) {                                                                       \
    candor::detail::admit_handle(object.get(), #Object "Ref");                                                         \
    return object.release();                                                                                           \
  }
CANDOR_OWN_HANDLE(DPCTLBuildOptionList)
CANDOR_OWN_HANDLE(DPCTLKernelNameList)
CANDOR_OWN_HANDLE(DPCTLVirtualHeaderList)
CANDOR_OWN_HANDLE(DPCTLKernelBuildLog)

template <class List, class Object> List list_or_none(Object* handle) { return handle ? List(get(handle)) : List(); }

/// Makes each value the default of its constant, which every driver then uses.
std::string specialized(std::string_view module, std::span<const DPCTLSpecConst> constants) {
  enum : uint32_t { header_words = 5, spec_id = 1, op_true = 48, op_false = 49, op_constant = 50, op_decorate = 71 };
  if (constants.empty() || module.size() % 4 != 0) return std::string(module);
  std::vector<uint32_t> words(module.size() / 4);
  module.copy(reinterpret_cast<char*>(words.data()), module.size());
  std::map<uint32_t, const DPCTLSpecConst*> by_result;
  std::set<uint32_t> found;
  for (size_t at = header_words, count = 0; at < words.size(); at += count) {
    count = words[at] >> 16;
    if (count == 0 || count > words.size() - at) break; // the driver will refuse it
    const uint32_t op = words[at] & 0xffff;
    for (const DPCTLSpecConst& constant : constants)
      if (op == op_decorate && count == 4 && words[at + 2] == spec_id && words[at + 3] == constant.id)
        by_result[words[at + 1]] = &constant;
    if (op < op_true || op > op_constant || count < 3 || !by_result.contains(words[at + 2])) continue;
    const DPCTLSpecConst& constant = *by_result[words[at + 2]];
    const std::span value = array_of(static_cast<const char*>(constant.value), constant.size, "constant's value");
    if (op == op_constant ? (value.size() + 3) / 4 != count - 3 : value.size() != 1)
      refuse(
          Report(Code::invalid_argument, "specialization constant {} is not of {} bytes", constant.id, value.size()));
    found.insert(constant.id);
    std::fill_n(words.begin() + at + 3, count - 3, 0);
    if (op == op_constant)
      std::memcpy(&words[at + 3], value.data(), value.size());
    else
      words[at] = count << 16 | (value[0] ? op_true : op_false);
  }
  for (const DPCTLSpecConst& constant : constants)
    if (!found.contains(constant.id))
      refuse(Report(Code::invalid_argument, "the module has no specialization constant {}", constant.id));
  return {reinterpret_cast<const char*>(words.data()), module.size()};
}

DPCTLSyclKernelBundleRef build_native(DPCTLSyclContextRef context, DPCTLSyclDeviceRef device,
                                      ext::source_language language, const std::string& text, const char* options) {
  return give(ext::build(ext::create_kernel_bundle_from_source(get(context), language, text), {get(device)},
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
  ANSWER(build_native(context, device, ext::source_language::opencl, text_of(source, "source"), options));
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
    return give(ext::build(text, {get(device)}, properties));
  });
}

bool DPCTLKernelBundle_CreateFromSYCLSource_Available() { return true; }

DPCTLSyclKernelBundleRef DPCTLKernelBundle_Copy(DPCTLSyclKernelBundleRef bundle) { ANSWER(give(get(bundle))); }

void DPCTLKernelBundle_Delete(DPCTLSyclKernelBundleRef bundle) { ANSWER(destroy(bundle)); }

DPCTLSyclKernelRef DPCTLKernelBundle_GetKernel(DPCTLSyclKernelBundleRef bundle, const char* name) {
  ANSWER(give(get(bundle).ext_oneapi_get_kernel(text_of(name, "name"))));
}

bool DPCTLKernelBundle_HasKernel(DPCTLSyclKernelBundleRef bundle, const char* name) {
  ANSWER(get(bundle).ext_oneapi_has_kernel(text_of(name, "name")));
}

DPCTLSyclKernelRef DPCTLKernelBundle_GetSyclKernel(DPCTLSyclKernelBundleRef bundle, const char* name) {
  ANSWER(give(get(bundle).ext_oneapi_get_kernel(text_of(name, "name"))));
}

bool DPCTLKernelBundle_HasSyclKernel(DPCTLSyclKernelBundleRef bundle, const char* name) {
  ANSWER(get(bundle).ext_oneapi_has_kernel(text_of(name, "name")));
}

DPCTLBuildOptionListRef DPCTLBuildOptionList_Create() { ANSWER(give(std::make_unique<DPCTLBuildOptionList>())); }

void DPCTLBuildOptionList_Delete(DPCTLBuildOptionListRef list) { ANSWER(destroy(list)); }

void DPCTLBuildOptionList_Append(DPCTLBuildOptionListRef list, const char* option) {
  ANSWER(get(list).add(text_of(option, "option")));
}

DPCTLKernelNameListRef DPCTLKernelNameList_Create() { ANSWER(give(std::make_unique<DPCTLKernelNameList>())); }

void DPCTLKernelNameList_Delete(DPCTLKernelNameListRef list) { ANSWER(destroy(list)); }

void DPCTLKernelNameList_Append(DPCTLKernelNameListRef list, const char* name) {
  ANSWER(get(list).add(text_of(name, "name")));
}

DPCTLVirtualHeaderListRef DPCTLVirtualHeaderList_Create() { ANSWER(give(std::make_unique<DPCTLVirtualHeaderList>())); }

void DPCTLVirtualHeaderList_Delete(DPCTLVirtualHeaderListRef list) { ANSWER(destroy(list)); }

void DPCTLVirtualHeaderList_Append(DPCTLVirtualHeaderListRef list, const char* name, const char* content) {
  ANSWER(get(list).add(text_of(name, "name"), text_of(content, "content")));
}

DPCTLKernelBuildLogRef DPCTLKernelBuildLog_Create() { ANSWER(give(std::make_unique<DPCTLKernelBuildLog>())); }

void DPCTLKernelBuildLog_Delete(DPCTLKernelBuildLogRef log) { ANSWER(destroy(log)); }

const char* DPCTLKernelBuildLog_Get(DPCTLKernelBuildLogRef log) { ANSWER(get(log).text.c_str()); }
