// sycl_ext_oneapi_kernel_compiler: kernels are built from source text while the program runs.
#pragma once

#include <sycl/ext/oneapi/properties.hpp>
#include <sycl/kernel_bundle.hpp>

namespace candor::detail {

/// Collects words that the user gives one at a time, or all at once.
struct word_list {
  word_list() = default;
  word_list(const std::string& word);
  word_list(const std::vector<std::string>& all);
  void add(const std::string& word);

  std::vector<std::string> words;
};

} // namespace candor::detail

namespace sycl::ext::oneapi::experimental {

/// Holds the headers that the source may include, each with a relative name.
struct include_files : candor::detail::run_time_property<include_files, candor::detail::property_id::include_files> {
  include_files() = default;
  include_files(const std::string& name, const std::string& content, CANDOR_CALLER) { add(name, content, where); }

  /// Throws if the list already has a header of that name.
  void add(const std::string& name, const std::string& content, CANDOR_CALLER);

  std::vector<std::string> names;
  std::vector<std::string> contents;
};

/// Holds flags for candor++ if the source is SYCL, and for the driver if it is in another language.
struct build_options : candor::detail::word_list,
                       candor::detail::run_time_property<build_options, candor::detail::property_id::build_options> {
  using word_list::word_list;
};

/// Holds expressions that name kernels, such as `ns::scale<float>`. An `extern "C"` kernel need not be listed.
struct registered_names
    : candor::detail::word_list,
      candor::detail::run_time_property<registered_names, candor::detail::property_id::registered_names> {
  using word_list::word_list;
};

/// Names a string that receives the compiler's output, whether or not the build succeeds.
struct save_log : candor::detail::run_time_property<save_log, candor::detail::property_id::save_log> {
  save_log(std::string* to) : log(to) {}

  std::string* log;
};

using include_files_key = include_files;
using build_options_key = build_options;
using registered_names_key = registered_names;
using save_log_key = save_log;

} // namespace sycl::ext::oneapi::experimental

namespace candor::detail {

/// Points to each property that the user has given. The other pointers are null.
struct source_properties {
  const experimental::include_files* includes = nullptr;
  const experimental::build_options* options = nullptr;
  const experimental::registered_names* names = nullptr;
  const experimental::save_log* log = nullptr;

  void take(const experimental::include_files& one) { includes = &one; }
  void take(const experimental::build_options& one) { options = &one; }
  void take(const experimental::registered_names& one) { names = &one; }
  void take(const experimental::save_log& one) { log = &one; }
  template <class... Each> void take(const experimental::properties<property_pack<Each...>>& all) {
    (take(all.template get_property<Each>()), ...);
  }

  template <class Properties> static source_properties of(const Properties& given) {
    source_properties all;
    all.take(given);
    return all;
  }
};

any_bundle bundle_of_source(const sycl::context& owner, experimental::source_language language, const void* text,
                            std::size_t bytes, const source_properties& given, source_location where);

any_bundle build_source(const any_bundle& source, const std::vector<sycl::device>& devices,
                        const source_properties& given, source_location where);

template <class T> using if_not_devices = when<!std::is_convertible_v<T, std::vector<sycl::device>>>;

} // namespace candor::detail

namespace sycl::ext::oneapi::experimental {

template <class Properties = empty_properties_t, bundle_state State = bundle_state::ext_oneapi_source>
kernel_bundle<State> create_kernel_bundle_from_source(const context& owner, source_language language,
                                                      const std::string& text, const Properties& given = {},
                                                      CANDOR_CALLER) {
  return candor::detail::in_state<State>(candor::detail::bundle_of_source(
      owner, language, text.data(), text.size(), candor::detail::source_properties::of(given), where));
}

template <class Properties = empty_properties_t, bundle_state State = bundle_state::ext_oneapi_source>
kernel_bundle<State> create_kernel_bundle_from_source(const context& owner, source_language language,
                                                      const std::vector<std::byte>& bytes, const Properties& given = {},
                                                      CANDOR_CALLER) {
  return candor::detail::in_state<State>(candor::detail::bundle_of_source(
      owner, language, bytes.data(), bytes.size(), candor::detail::source_properties::of(given), where));
}

template <bundle_state From, class Properties = empty_properties_t, bundle_state State = bundle_state::executable,
          candor::detail::when<From == bundle_state::ext_oneapi_source> = 0>
kernel_bundle<State> build(const kernel_bundle<From>& source, const std::vector<device>& devices,
                           const Properties& given = {}, CANDOR_CALLER) {
  return candor::detail::in_state<State>(
      candor::detail::build_source(source, devices, candor::detail::source_properties::of(given), where));
}

template <bundle_state From, class Properties = empty_properties_t, candor::detail::if_not_devices<Properties> = 0,
          candor::detail::when<From == bundle_state::ext_oneapi_source> = 0>
auto build(const kernel_bundle<From>& source, const Properties& given = {}, CANDOR_CALLER) {
  return experimental::build(source, source.get_devices(), given, where);
}

} // namespace sycl::ext::oneapi::experimental
