// Kernels that are plain functions, with parameters in the place of captures.
#pragma once

#include <sycl/ext/oneapi/kernel_properties/properties.hpp>
#include <sycl/ext/oneapi/this_work_item.hpp>
#include <sycl/kernel_bundle.hpp>
#include <sycl/queue.hpp>

namespace candor::detail {

/// In a kernel's entry, it stands where a functor's type would.
template <auto* Function> struct function_tag;

/// The name of a kernel that `registered_names` has asked for.
template <unsigned Position> struct registered_as;

template <std::size_t Index, class T> struct argument_slot {
  static_assert(!std::is_reference_v<T>, "a kernel's parameter cannot be a reference: use a pointer");
  T value;
};

/// The closure of a function. The plugin takes each parameter's offset from its base.
template <auto* Function, class Indices, class... Parameters> struct function_body;
template <auto* Function, std::size_t... Index, class... Parameters>
struct function_body<Function, std::index_sequence<Index...>, Parameters...> : argument_slot<Index, Parameters>... {
  static function_body of(Parameters... arguments) { return {{arguments}...}; }
  void operator()() const { Function(static_cast<const argument_slot<Index, Parameters>&>(*this).value...); }
};

template <auto* Function, class Result, class... Parameters> auto body_for(Result (*)(Parameters...)) {
  static_assert(std::is_void_v<Result>, "a kernel returns void");
  return static_cast<function_body<Function, std::index_sequence_for<Parameters...>, Parameters...>*>(nullptr);
}
template <auto* Function> using body_of = std::remove_pointer_t<decltype(body_for<Function>(Function))>;

/// The plugin takes the kind and the dimensions from the function's property. It instantiates this for each kernel
/// that is no template.
template <auto* Function, class Name = unnamed_kernel> [[gnu::used]] kernel_record* record_of_function() {
  using tag = function_tag<Function>;
  return __candor_kernel_of(
      reinterpret_cast<void (*)()>(&kernel_entry<kernel_kind::nd_range, 1, Name, tag, body_of<Function>>),
      &name_tag<tag>);
}

} // namespace candor::detail

namespace sycl::ext::oneapi::experimental {

template <auto* Function> struct kernel_function_s {};
template <auto* Function> inline constexpr kernel_function_s<Function> kernel_function;

template <auto* Function> kernel_id get_kernel_id(CANDOR_CALLER) {
  candor::detail::record_of_function<Function>();
  return candor::detail::id_of_kernel<candor::detail::function_tag<Function>>(where);
}

template <auto* Function, bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& owner, const std::vector<device>& devices, CANDOR_CALLER) {
  return sycl::get_kernel_bundle<State>(owner, devices, std::vector{get_kernel_id<Function>(where)}, where);
}
template <auto* Function, bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& owner, CANDOR_CALLER) {
  return get_kernel_bundle<Function, State>(owner, owner.get_devices(), where);
}

} // namespace sycl::ext::oneapi::experimental

namespace sycl {

template <bundle_state State>
template <auto* Function>
kernel kernel_bundle<State>::ext_oneapi_get_kernel(candor::source_location where) const {
  return get_kernel(ext::oneapi::experimental::get_kernel_id<Function>(where), where);
}
template <bundle_state State> template <auto* Function> bool kernel_bundle<State>::ext_oneapi_has_kernel() const {
  return has_kernel(ext::oneapi::experimental::get_kernel_id<Function>());
}

} // namespace sycl

namespace candor::detail {

template <class T> inline constexpr bool is_kernel_function = false;
template <auto* Function> inline constexpr bool is_kernel_function<experimental::kernel_function_s<Function>> = true;

template <int D, auto* Function, class... Arguments>
void launch_function(sycl::handler& group, source_location where, sycl::nd_range<D> space,
                     experimental::kernel_function_s<Function>, const Arguments&... arguments) {
  const auto body = body_of<Function>::of(arguments...);
  launch_request request = request_for_object(space);
  request.kernel = record_of_function<Function>();
  request.closure = &body;
  set_launch(group, request, where);
}

} // namespace candor::detail
