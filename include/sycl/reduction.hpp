#pragma once

#include <sycl/buffer.hpp>
#include <sycl/reducer.hpp>
#include <sycl/span.hpp>

namespace candor::detail {

/// This is the type that `sycl::reduction` returns.
template <class T, class Op, int Dimensions, std::size_t Extent, bool HasIdentity> struct reduction {
  using combiner = detail::combiner<T, Op, HasIdentity>;
  using partial = typename combiner::partial;
  using reducer = sycl::reducer<T, Op, Dimensions, Extent, HasIdentity>;
  static constexpr std::size_t extent = Extent;

  void finish(std::size_t index, const partial& total) const {
    T& result = static_cast<T*>(variable.data)[index];
    if constexpr (HasIdentity)
      result = overwrite ? total : combine(combiner::partial_of(result), total);
    else
      result = *combine(combiner::partial_of(result), total);
  }

  buffer_binding variable; ///< For a USM variable, only the address is set.
  combiner combine;
  bool overwrite;
};

template <class T> inline constexpr bool is_reduction = false;
template <class T, class Op, int D, std::size_t E, bool H>
inline constexpr bool is_reduction<reduction<T, Op, D, E, H>> = true;

[[noreturn]] void throw_bad_reduction(const char* problem, source_location where);

template <class T, int Dimensions, std::size_t Extent, class Op>
reduction<T, Op, Dimensions, Extent, true> make_reduction(buffer_binding variable, const T& identity, Op op,
                                                          const sycl::property_list& properties, source_location) {
  static_assert(Extent != sycl::dynamic_extent, "a reduction needs a span of static extent");
  return {variable, {op, identity}, properties.has_property<sycl::property::reduction::initialize_to_identity>()};
}

template <class T, int Dimensions, std::size_t Extent, class Op>
auto make_reduction(buffer_binding variable, Op op, const sycl::property_list& properties, source_location where) {
  if constexpr (sycl::has_known_identity_v<Op, T>) {
    return make_reduction<T, Dimensions, Extent>(variable, sycl::known_identity_v<Op, T>, op, properties, where);
  } else {
    if (properties.has_property<sycl::property::reduction::initialize_to_identity>())
      throw_bad_reduction("initialize_to_identity needs an identity, and none is known for this operation and type",
                          where);
    return reduction<T, Op, Dimensions, Extent, false>{variable, {op, {}}, false};
  }
}

template <class Buffer> buffer_binding bind_variable(Buffer& variable, sycl::handler& group, source_location where) {
  if (variable.size() != 1) throw_bad_reduction("its buffer must have exactly one element", where);
  const auto accessor = variable.get_access(group, where);
  return private_access::impl(accessor).binding;
}

template <class Op, class T> using if_combiner = when<std::is_invocable_v<const Op&, const T&, const T&>>;

} // namespace candor::detail

namespace sycl {

template <class T, int D, class A, class Op, candor::detail::if_combiner<Op, T> = 0>
auto reduction(buffer<T, D, A> variable, handler& group, Op op, const property_list& properties = {}, CANDOR_CALLER) {
  return candor::detail::make_reduction<T, 0, 1>(candor::detail::bind_variable(variable, group, where), op, properties,
                                                 where);
}

template <class T, int D, class A, class Op, candor::detail::if_combiner<Op, T> = 0>
auto reduction(buffer<T, D, A> variable, handler& group, const candor::detail::as_given<T>& identity, Op op,
               const property_list& properties = {}, CANDOR_CALLER) {
  return candor::detail::make_reduction<T, 0, 1>(candor::detail::bind_variable(variable, group, where), identity, op,
                                                 properties, where);
}

template <class T, class Op, candor::detail::if_combiner<Op, T> = 0>
auto reduction(T* variable, Op op, const property_list& properties = {}, CANDOR_CALLER) {
  return candor::detail::make_reduction<T, 0, 1>({variable}, op, properties, where);
}

template <class T, class Op, candor::detail::if_combiner<Op, T> = 0>
auto reduction(T* variable, const candor::detail::as_given<T>& identity, Op op, const property_list& properties = {},
               CANDOR_CALLER) {
  return candor::detail::make_reduction<T, 0, 1>({variable}, identity, op, properties, where);
}

template <class T, std::size_t Extent, class Op, candor::detail::if_combiner<Op, T> = 0>
auto reduction(span<T, Extent> variables, Op op, const property_list& properties = {}, CANDOR_CALLER) {
  return candor::detail::make_reduction<T, 1, Extent>({variables.data()}, op, properties, where);
}

template <class T, std::size_t Extent, class Op, candor::detail::if_combiner<Op, T> = 0>
auto reduction(span<T, Extent> variables, const candor::detail::as_given<T>& identity, Op op,
               const property_list& properties = {}, CANDOR_CALLER) {
  return candor::detail::make_reduction<T, 1, Extent>({variables.data()}, identity, op, properties, where);
}

} // namespace sycl
