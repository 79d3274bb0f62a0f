// A bundle is a set of kernels, with a context and some of its devices. A kernel is lowered only when a launch or a
// query needs it, so every kernel is available in every state, and changing the state costs nothing.
#pragma once

#include <sycl/kernel.hpp>
#include <sycl/specialization.hpp>

namespace sycl {

/// Each kernel counts as a device image of its own.
template <bundle_state State> class device_image {
public:
  device_image() = delete;

  bool has_kernel(const kernel_id& id) const noexcept { return id == impl_; }
  bool has_kernel(const kernel_id& id, const device& target) const noexcept;

private:
  CANDOR_REFERENCE_SEMANTICS(device_image)
  device_image(candor::detail::internal, kernel_id id) noexcept : impl_(id) {}

  kernel_id impl_;
};

bool is_compatible(const std::vector<kernel_id>& ids, const device& target);

template <class Name> bool is_compatible(const device& target, CANDOR_CALLER) {
  return is_compatible({candor::detail::id_of_kernel<Name>(where)}, target);
}

template <bundle_state State>
bool device_image<State>::has_kernel(const kernel_id& id, const device& target) const noexcept {
  return has_kernel(id) && is_compatible({id}, target);
}

} // namespace sycl

namespace candor::detail {

/// This base class has the members that a bundle has in every state.
class any_bundle {
public:
  bool empty() const noexcept;
  sycl::backend get_backend() const noexcept;
  sycl::context get_context() const noexcept;
  std::vector<sycl::device> get_devices() const;
  std::vector<sycl::kernel_id> get_kernel_ids() const;
  bool has_kernel(const sycl::kernel_id& id) const noexcept;
  bool has_kernel(const sycl::kernel_id& id, const sycl::device& target) const;
  template <class Name> bool has_kernel() const { return has_kernel(sycl::get_kernel_id<Name>()); }
  template <class Name> bool has_kernel(const sycl::device& target) const {
    return has_kernel(sycl::get_kernel_id<Name>(), target);
  }

  bool contains_specialization_constants() const noexcept { return reads_constant(nullptr); }
  bool native_specialization_constant() const noexcept { return contains_specialization_constants(); }
  template <auto& Id> bool has_specialization_constant() const noexcept { return reads_constant(&Id); }
  template <auto& Id> value_of<Id> get_specialization_constant() const {
    return value_or_default<Id>(find_constant(&Id));
  }

  /// Returns the symbol of a kernel in a bundle that was built from source.
  std::string ext_oneapi_get_raw_kernel_name(const std::string& name, CANDOR_CALLER) const;

protected:
  CANDOR_REFERENCE_SEMANTICS(any_bundle)
  any_bundle(internal, std::shared_ptr<const runtime::Bundle> impl) noexcept : impl_(std::move(impl)) {}

  sycl::kernel find(const sycl::kernel_id& id, source_location where) const;
  sycl::kernel find_named(const std::string& name, source_location where) const;
  bool has_named(const std::string& name) const;

  /// Returns whether a kernel of the bundle reads that specialization constant or, if `id` is null, any.
  bool reads_constant(const void* id) const noexcept;
  const void* find_constant(const void* id) const;
  void set_constant(const void* id, const void* value, std::size_t bytes);

  std::shared_ptr<const runtime::Bundle> impl_;
};

/// Creates a bundle. Throws unless each device belongs to the context, and each kernel can run on one of the devices.
any_bundle make_bundle(const sycl::context& owner, const std::vector<sycl::device>& devices,
                       const std::vector<sycl::kernel_id>& ids, sycl::bundle_state state, source_location where);

/// Returns whether `make_bundle` would find all of the kernels.
bool can_bundle(const sycl::context& owner, const std::vector<sycl::device>& devices,
                const std::vector<sycl::kernel_id>& ids, sycl::bundle_state state, source_location where);

/// Returns the kernels that can run on at least one of the devices.
std::vector<sycl::kernel_id> kernels_for(const sycl::context& owner, const std::vector<sycl::device>& devices,
                                         source_location where);

/// Returns one bundle with the kernels of all `bundles`, each of which must have all `devices`. If `devices` is null,
/// the result has the devices that they share. Native programs are built up to `state`.
any_bundle merge_bundles(const std::vector<any_bundle>& bundles, const std::vector<sycl::device>* devices,
                         sycl::bundle_state state, source_location where);

/// Acts like `merge_bundles`, but builds nothing. If `devices` is null, all bundles must have the same devices.
any_bundle join_bundles(const std::vector<any_bundle>& bundles, const std::vector<sycl::device>* devices,
                        source_location where);

template <sycl::bundle_state, class Source> std::vector<any_bundle> as_list(const Source& source) {
  if constexpr (std::is_base_of_v<any_bundle, Source>)
    return {source};
  else
    return {source.begin(), source.end()};
}

template <sycl::bundle_state State> sycl::kernel_bundle<State> in_state(const any_bundle& bundle) {
  return private_access::make<sycl::kernel_bundle<State>>(bundle);
}

} // namespace candor::detail

namespace sycl {

template <bundle_state State> class kernel_bundle : public candor::detail::any_bundle {
public:
  using device_image_iterator = const device_image<State>*;

  kernel_bundle() = delete;

  device_image_iterator begin() const { return images_->data(); }
  device_image_iterator end() const { return images_->data() + images_->size(); }

  template <bundle_state S = State, candor::detail::when<S == bundle_state::executable> = 0>
  kernel get_kernel(const kernel_id& id, CANDOR_CALLER) const {
    return find(id, where);
  }
  template <class Name> kernel get_kernel(CANDOR_CALLER) const {
    return get_kernel(candor::detail::id_of_kernel<Name>(where), where);
  }

  /// Finds a kernel by its registered name, or by the name of an `extern "C"`, OpenCL C or SPIR-V kernel.
  kernel ext_oneapi_get_kernel(const std::string& name, CANDOR_CALLER) const { return find_named(name, where); }
  bool ext_oneapi_has_kernel(const std::string& name) const { return has_named(name); }
  template <auto* Function> kernel ext_oneapi_get_kernel(CANDOR_CALLER) const;
  template <auto* Function> bool ext_oneapi_has_kernel() const;

  template <auto& Id, bundle_state S = State, candor::detail::when<S == bundle_state::input> = 0>
  void set_specialization_constant(candor::detail::value_of<Id> value) {
    set_constant(&Id, &value, sizeof value);
  }

private:
  friend struct candor::detail::private_access;
  kernel_bundle(candor::detail::internal, const any_bundle& bundle) : any_bundle(bundle) {
    for (const kernel_id& id : get_kernel_ids())
      images_->push_back(candor::detail::private_access::make<device_image<State>>(id));
  }

  std::shared_ptr<std::vector<device_image<State>>> images_ = std::make_shared<std::vector<device_image<State>>>();
};

template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& owner, const std::vector<device>& devices,
                                       const std::vector<kernel_id>& ids, CANDOR_CALLER) {
  return candor::detail::in_state<State>(candor::detail::make_bundle(owner, devices, ids, State, where));
}
/// Without this overload, an empty braced list could also match the parameter for the caller's line.
template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& owner, const std::vector<device>& devices,
                                       std::initializer_list<kernel_id> ids, CANDOR_CALLER) {
  return get_kernel_bundle<State>(owner, devices, std::vector(ids), where);
}
template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& owner, const std::vector<kernel_id>& ids, CANDOR_CALLER) {
  return get_kernel_bundle<State>(owner, owner.get_devices(), ids, where);
}
template <bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& owner, const std::vector<device>& devices, CANDOR_CALLER) {
  return get_kernel_bundle<State>(owner, devices, candor::detail::kernels_for(owner, devices, where), where);
}
template <bundle_state State> kernel_bundle<State> get_kernel_bundle(const context& owner, CANDOR_CALLER) {
  return get_kernel_bundle<State>(owner, owner.get_devices(), where);
}
template <class Name, bundle_state State>
kernel_bundle<State> get_kernel_bundle(const context& owner, const std::vector<device>& devices, CANDOR_CALLER) {
  return get_kernel_bundle<State>(owner, devices, std::vector{candor::detail::id_of_kernel<Name>(where)}, where);
}
template <class Name, bundle_state State> kernel_bundle<State> get_kernel_bundle(const context& owner, CANDOR_CALLER) {
  return get_kernel_bundle<Name, State>(owner, owner.get_devices(), where);
}
template <bundle_state State, class Selector,
          candor::detail::when<std::is_invocable_v<Selector&, const device_image<State>&>> = 0>
kernel_bundle<State> get_kernel_bundle(const context& owner, const std::vector<device>& devices, Selector selector,
                                       CANDOR_CALLER) {
  std::vector<kernel_id> chosen;
  for (const device_image<State>& image : get_kernel_bundle<State>(owner, devices, where))
    if (selector(image)) chosen.push_back(candor::detail::private_access::impl(image));
  return get_kernel_bundle<State>(owner, devices, chosen, where);
}
template <bundle_state State, class Selector,
          candor::detail::when<std::is_invocable_v<Selector&, const device_image<State>&>> = 0>
kernel_bundle<State> get_kernel_bundle(const context& owner, Selector selector, CANDOR_CALLER) {
  return get_kernel_bundle<State>(owner, owner.get_devices(), selector, where);
}

template <bundle_state State>
bool has_kernel_bundle(const context& owner, const std::vector<device>& devices, CANDOR_CALLER) {
  return !candor::detail::kernels_for(owner, devices, where).empty();
}
template <bundle_state State> bool has_kernel_bundle(const context& owner, CANDOR_CALLER) {
  return has_kernel_bundle<State>(owner, owner.get_devices(), where);
}
template <bundle_state State>
bool has_kernel_bundle(const context& owner, const std::vector<device>& devices, const std::vector<kernel_id>& ids,
                       CANDOR_CALLER) {
  return candor::detail::can_bundle(owner, devices, ids, State, where);
}
template <bundle_state State>
bool has_kernel_bundle(const context& owner, const std::vector<kernel_id>& ids, CANDOR_CALLER) {
  return has_kernel_bundle<State>(owner, owner.get_devices(), ids, where);
}
template <class Name, bundle_state State>
bool has_kernel_bundle(const context& owner, const std::vector<device>& devices, CANDOR_CALLER) {
  return has_kernel_bundle<State>(owner, devices, std::vector{candor::detail::id_of_kernel<Name>(where)}, where);
}
template <class Name, bundle_state State> bool has_kernel_bundle(const context& owner, CANDOR_CALLER) {
  return has_kernel_bundle<Name, State>(owner, owner.get_devices(), where);
}

template <bundle_state State>
kernel_bundle<State> join(const std::vector<kernel_bundle<State>>& bundles, CANDOR_CALLER) {
  return candor::detail::in_state<State>(
      candor::detail::join_bundles({bundles.begin(), bundles.end()}, nullptr, where));
}

/// Defines `compile`, `build` or `link`, with and without a list of devices. They are templates so that a program that
/// calls none of them instantiates no bundle class.
#define CANDOR_BUNDLE_STEP(name, To, Source)                                                                           \
  template <bundle_state State = bundle_state::To>                                                                     \
  kernel_bundle<State> name(const Source& source, const std::vector<device>& devices, const property_list& = {},       \
                            CANDOR_CALLER) {                                                                           \
    return candor::detail::in_state<State>(                                                                            \
        candor::detail::merge_bundles(candor::detail::as_list<State>(source), &devices, State, where));                \
  }                                                                                                                    \
  template <bundle_state State = bundle_state::To>                                                                     \
  kernel_bundle<State> name(const Source& source, const property_list& = {}, CANDOR_CALLER) {                          \
    return candor::detail::in_state<State>(                                                                            \
        candor::detail::merge_bundles(candor::detail::as_list<State>(source), nullptr, State, where));                 \
  }
CANDOR_BUNDLE_STEP(compile, object, kernel_bundle<bundle_state::input>)
CANDOR_BUNDLE_STEP(build, executable, kernel_bundle<bundle_state::input>)
CANDOR_BUNDLE_STEP(link, executable, kernel_bundle<bundle_state::object>)
CANDOR_BUNDLE_STEP(link, executable, std::vector<kernel_bundle<bundle_state::object>>)
#undef CANDOR_BUNDLE_STEP

} // namespace sycl

template <sycl::bundle_state State>
struct std::hash<sycl::kernel_bundle<State>> : candor::detail::hash_by_identity<candor::detail::any_bundle> {};

template <sycl::bundle_state State> struct std::hash<sycl::device_image<State>> {
  std::size_t operator()(const sycl::device_image<State>& image) const noexcept {
    return std::hash<sycl::kernel_id>()(candor::detail::private_access::impl(image));
  }
};
