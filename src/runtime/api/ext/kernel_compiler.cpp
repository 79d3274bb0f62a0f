#include "runtime/api/handles.hpp"
#include "runtime/kernels/bundle.hpp"
#include "runtime/kernels/source_compiler.hpp"

#include <candor/bindings.hpp>

#include <algorithm>
#include <filesystem>

using namespace candor;
using detail::any_bundle;
using detail::private_access;
using detail::experimental::source_language;
using runtime::Bundle;
using runtime::Device;
using runtime::impl;
using runtime::raise;

namespace {

std::string_view title_of(source_language language) {
  return language == source_language::sycl ? "SYCL" : language == source_language::spirv ? "SPIR-V" : "OpenCL C";
}

bool can_build(const Device& device, source_language language) {
  if (language == source_language::sycl) return !device.info.no_kernels;
  const candor_interop* interop = device.adapter.interop;
  if (!interop || !interop->program_from_source) return false;
  return language == source_language::spirv ? !device.info.no_kernels : interop->compiles_opencl_c != 0;
}

[[noreturn]] void refuse_language(const Device& device, source_language language) {
  Report report(Code::invalid_argument, "{} cannot build {} source", device.id, title_of(language));
  if (language != source_language::opencl && device.info.no_kernels) report.note("why", "{}", device.info.no_kernels);
  raise(device.about(report).fix("ask device::ext_oneapi_can_build; OpenCL C needs the opencl backend, and SPIR-V "
                                 "that or level_zero"));
}

void check_spirv(std::string_view bytes) {
  constexpr size_t header_bytes = 20;
  if (bytes.size() < header_bytes || bytes.size() % 4 != 0 || !bytes.starts_with("\x03\x02\x23\x07"))
    raise(Report(Code::bad_source, "the {} bytes are not a SPIR-V module", bytes.size())
              .fix("pass the whole of a .spv file, read in binary mode"));
}

std::shared_ptr<Bundle> bundle_of_images(const std::shared_ptr<runtime::Context>& context,
                                         const std::vector<Device*>& devices, std::string images,
                                         const std::vector<std::string>& names) {
  const std::vector<runtime::Kernel*> all = runtime::kernels_in(images);
  // A kernel that has been registered is in the image twice. Lambdas are of no use without their captures.
  std::map<std::string, runtime::Kernel*> by_name;
  for (runtime::Kernel* kernel : all)
    if (!kernel->facts.function.empty()) by_name.try_emplace(kernel->facts.function, kernel);
  std::vector<runtime::Kernel*> kernels(by_name.size());
  std::ranges::transform(by_name, kernels.begin(), [](const auto& each) { return each.second; });
  for (const runtime::Kernel* kernel : all)
    if (const uint32_t position = kernel->facts.registered; position != 0 && position <= names.size())
      by_name[names[position - 1]] = by_name.at(kernel->facts.function);
  auto built = std::make_shared<Bundle>(context, devices, kernels);
  built->images = std::move(images);
  built->names = std::move(by_name);
  return built;
}

std::shared_ptr<Bundle> build_native(const Bundle& from, const std::vector<Device*>& devices,
                                     const std::vector<std::string>& options, std::string& log) {
  const runtime::Source& source = *from.source;
  auto built = std::make_shared<Bundle>(from.context, devices, std::vector<runtime::Kernel*>());
  if (built->devices.size() > 1)
    raise(Report(Code::not_supported, "{} is built for one device at a time", title_of(source.language))
              .fix("pass `build` a list of one device, for each device"));
  Device& device = *devices[0];
  candor_native program = 0;
  const char* text = "";
  const candor_language language =
      source.language == source_language::spirv ? CANDOR_LANGUAGE_SPIRV : CANDOR_LANGUAGE_OPENCL_C;
  if (const candor_status status = device.adapter.interop->program_from_source(
          device.session(), language, source.text.data(), source.text.size(), join(options, " ").c_str(), &program,
          &text)) {
    if (status->kind != CANDOR_ERROR_BUILD) device.check(status);
    log = status->detail ? status->detail : "";
    raise(device
              .about(Report(Code::bad_source, "the {} source does not compile", title_of(source.language))
                         .fix("correct the first error of the log"))
              .native(device.report(*status).diagnostic().native)
              .fact("log", log)
              .note("log", "{}", trim(log)));
  }
  built->programs.push_back(runtime::Native::take(device, CANDOR_OBJECT_PROGRAM, program));
  log = text;
  return built;
}

/// Null if no native program of the bundle has it.
runtime::NativeRef native_kernel(const Bundle& bundle, const std::string& name) {
  for (const runtime::NativeRef& program : bundle.programs) {
    Device& device = program->device;
    candor_native kernel = 0;
    if (const auto find = device.adapter.interop->kernel_named)
      device.check(find(program->handle, name.c_str(), &kernel));
    if (kernel) return runtime::Native::take(device, CANDOR_OBJECT_KERNEL, kernel);
  }
  return nullptr;
}

[[noreturn]] void refuse_name(const Bundle& bundle, const std::string& name) {
  Report report(Code::bad_bundle, "the kernel bundle has no kernel named `{}`", name);
  std::vector<std::string> known;
  known.reserve(bundle.names.size());
  for (const auto& [each, kernel] : bundle.names)
    known.push_back(each.starts_with("_Z") ? format("{} ({})", each, kernel->facts.name) : each);
  if (!known.empty()) report.note("has", "{}", join(known));
  const bool is_mangled = std::ranges::any_of(bundle.names, [&](const auto& each) {
    return each.second->facts.name.starts_with(name.substr(0, name.find('<')));
  });
  if (!bundle.programs.empty())
    report.fix("use the name of a __kernel function in the source");
  else if (is_mangled)
    report.fix("declare the kernel extern \"C\", or list it in registered_names");
  else
    report
        .fix("check the spelling, and that the function has SYCL_EXT_ONEAPI_FUNCTION_PROPERTY((sycl::ext::oneapi::"
             "experimental::nd_range_kernel<1>))")
        .fix("if it is a template, list the instance in registered_names");
  raise(report.fact("name", name));
}

} // namespace

bool sycl::device::ext_oneapi_can_build(source_language language) const { return can_build(impl(*this), language); }

void sycl::ext::oneapi::experimental::include_files::add(const std::string& name, const std::string& content,
                                                         source_location where) {
  const std::filesystem::path path = std::filesystem::path(name).lexically_normal();
  if (!path.has_filename() || path.is_absolute() || *path.begin() == ".." || path == "." ||
      name.find('\0') != name.npos)
    raise(Report(Code::invalid_argument, "`{}` cannot be the name of an include file", name)
              .at(where)
              .fix("give a relative name that does not start with `..`"));
  if (std::ranges::count(names, path.string()) != 0)
    raise(Report(Code::invalid_argument, "there is already an include file named `{}`", name)
              .fix("add each file once")
              .at(where));
  names.push_back(path);
  contents.push_back(content);
}

std::string candor::images_of(const sycl::kernel_bundle<sycl::bundle_state::executable>& bundle) {
  return impl(static_cast<const any_bundle&>(bundle)).images;
}

sycl::kernel_bundle<sycl::bundle_state::executable> candor::load_images(const sycl::context& owner,
                                                                        const sycl::device& target, std::string images,
                                                                        const std::vector<std::string>& names) {
  const auto bundle =
      bundle_of_images(private_access::impl(owner), members_of(impl(owner), {target}, {}), std::move(images), names);
  return private_access::make<sycl::kernel_bundle<sycl::bundle_state::executable>>(
      private_access::make<any_bundle>(bundle));
}

namespace candor::detail {

word_list::word_list(const std::string& word) : words{word} {}
word_list::word_list(const std::vector<std::string>& all) : words(all) {}
void word_list::add(const std::string& word) { words.push_back(word); }

any_bundle bundle_of_source(const sycl::context& owner, source_language language, const void* text, size_t bytes,
                            const source_properties& given, source_location where) {
  return runtime::called_at(where, [&] {
    const std::vector<Device*>& devices = impl(owner).devices;
    if (std::ranges::none_of(devices, [&](const Device* device) { return can_build(*device, language); }))
      refuse_language(*devices[0], language);
    if (given.options || given.names || given.log || (given.includes && language != source_language::sycl))
      raise(Report(Code::invalid_argument, "create_kernel_bundle_from_source takes only include_files, for SYCL")
                .fix("pass build_options, registered_names and save_log to `build`"));
    const std::string source(static_cast<const char*>(text), bytes);
    if (language == source_language::spirv) check_spirv(source);
    const auto bundle = std::make_shared<Bundle>(private_access::impl(owner), devices, std::vector<runtime::Kernel*>());
    bundle->source = std::make_shared<runtime::Source>(
        language, source, given.includes ? *given.includes : experimental::include_files());
    return private_access::make<any_bundle>(bundle);
  });
}

any_bundle build_source(const any_bundle& source, const std::vector<sycl::device>& devices,
                        const source_properties& given, source_location where) {
  return runtime::called_at(where, [&] {
    const Bundle& from = impl(source);
    const source_language language = from.source->language;
    const std::vector<Device*> members = members_of(*from.context, devices, where);
    if (given.includes)
      raise(Report(Code::invalid_argument, "`build` takes no include_files")
                .fix("pass them to create_kernel_bundle_from_source"));
    for (const Device* member : members)
      if (!can_build(*member, language)) refuse_language(*member, language);

    const auto options = given.options ? *given.options : experimental::build_options();
    const auto names = given.names ? *given.names : experimental::registered_names();
    std::string unsaved;
    std::string& log = given.log && given.log->log ? *given.log->log : unsaved;
    return private_access::make<any_bundle>(
        language == source_language::sycl
            ? bundle_of_images(from.context, members, compile_source(*from.source, options.words, names.words, log),
                               names.words)
            : build_native(from, members, options.words, log));
  });
}

bool any_bundle::has_named(const std::string& name) const {
  return impl_->names.contains(name) || native_kernel(*impl_, name);
}

sycl::kernel any_bundle::find_named(const std::string& name, source_location where) const {
  return runtime::called_at(where, [&] {
    if (const auto found = impl_->names.find(name); found != impl_->names.end())
      return find(private_access::make<sycl::kernel_id>(found->second), where);
    const runtime::NativeRef kernel = native_kernel(*impl_, name);
    if (!kernel) refuse_name(*impl_, name);
    return private_access::make<sycl::kernel>(adopt_kernel(impl_->context, kernel, impl_.get()));
  });
}

std::string any_bundle::ext_oneapi_get_raw_kernel_name(const std::string& name, source_location where) const {
  const KernelFacts& facts = impl(find_named(name, where)).kernel->facts;
  return facts.function.empty() ? name : facts.function;
}

} // namespace candor::detail
