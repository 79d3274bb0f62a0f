// Platforms, devices and contexts. Enumerations cross as numbers, which the Python classes name.
#include "objects.hpp"
#include "support/backend_table.hpp"

#include <candor/backends.hpp>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>
#include <syclinterface/dpctl_sycl_device_manager.h>
#include <syclinterface/dpctl_sycl_platform_manager.h>
#include <syclinterface/dpctl_utils.h>

#include <map>

namespace candor::python {
namespace {

nb::object as_python(const std::string& text) {
  return nb::steal(PyUnicode_DecodeUTF8(text.data(), std::ssize(text), "replace"));
}
nb::object as_python(const sycl::platform& platform) { return nb::cast(Platform(platform)); }
nb::object as_python(const sycl::device& device) { return nb::cast(Device(device)); }

template <class T>
  requires std::is_scalar_v<T>
nb::object as_python(T value) {
  if constexpr (std::is_enum_v<T>)
    return nb::cast(static_cast<int>(value));
  else
    return nb::cast(value);
}

template <class T> nb::object as_python(const std::vector<T>& values) {
  nb::list all;
  for (const T& value : values) all.append(as_python(value));
  return nb::tuple(all);
}

template <int D> nb::object as_python(const sycl::range<D>& range) {
  nb::list all;
  for (int d = 0; d < D; ++d) all.append(range[d]);
  return nb::tuple(all);
}

template <class Descriptor, class T> nb::object ask(const T& object) {
  return as_python(object.template get_info<Descriptor>());
}

template <class T> using Queries = std::map<std::string_view, nb::object (*)(const T&)>;

#define CANDOR_QUERY(name) {#name, ask<about::name>}
#define CANDOR_WIDTHS(type, bytes)                                                                                     \
  CANDOR_QUERY(preferred_vector_width_##type), CANDOR_QUERY(native_vector_width_##type),
#define CANDOR_ATOMICS                                                                                                 \
  CANDOR_QUERY(atomic_memory_order_capabilities), CANDOR_QUERY(atomic_fence_order_capabilities),                       \
      CANDOR_QUERY(atomic_memory_scope_capabilities), CANDOR_QUERY(atomic_fence_scope_capabilities)

Queries<sycl::platform> platform_queries() {
  namespace about = sycl::info::platform;
  return {CANDOR_QUERY(name), CANDOR_QUERY(vendor), CANDOR_QUERY(version)};
}

Queries<sycl::context> context_queries() {
  namespace about = sycl::info::context;
  return {CANDOR_QUERY(platform), CANDOR_QUERY(devices), CANDOR_ATOMICS};
}

Queries<sycl::device> device_queries() {
  namespace about = sycl::info::device;
  return {CANDOR_QUERY(address_bits),
          CANDOR_QUERY(backend_version),
          CANDOR_QUERY(device_type),
          CANDOR_QUERY(double_fp_config),
          CANDOR_QUERY(driver_version),
          CANDOR_QUERY(error_correction_support),
          CANDOR_QUERY(global_mem_cache_line_size),
          CANDOR_QUERY(global_mem_cache_size),
          CANDOR_QUERY(global_mem_cache_type),
          CANDOR_QUERY(global_mem_size),
          CANDOR_QUERY(half_fp_config),
          CANDOR_QUERY(is_available),
          CANDOR_QUERY(local_mem_size),
          CANDOR_QUERY(local_mem_type),
          CANDOR_QUERY(max_clock_frequency),
          CANDOR_QUERY(max_compute_units),
          CANDOR_QUERY(max_mem_alloc_size),
          CANDOR_QUERY(max_num_sub_groups),
          CANDOR_QUERY(max_parameter_size),
          CANDOR_QUERY(max_work_group_size),
          CANDOR_QUERY(max_work_item_dimensions),
          CANDOR_QUERY(max_work_item_sizes<1>),
          CANDOR_QUERY(max_work_item_sizes<2>),
          CANDOR_QUERY(max_work_item_sizes<3>),
          CANDOR_QUERY(mem_base_addr_align),
          CANDOR_QUERY(name),
          CANDOR_QUERY(partition_affinity_domains),
          CANDOR_QUERY(partition_max_sub_devices),
          CANDOR_QUERY(partition_properties),
          CANDOR_QUERY(partition_type_affinity_domain),
          CANDOR_QUERY(partition_type_property),
          CANDOR_QUERY(platform),
          CANDOR_QUERY(profiling_timer_resolution),
          CANDOR_QUERY(single_fp_config),
          CANDOR_QUERY(sub_group_sizes),
          CANDOR_QUERY(vendor),
          CANDOR_QUERY(vendor_id),
          CANDOR_QUERY(version),
          CANDOR_ATOMICS,
          CANDOR_VECTOR_ELEMENTS(CANDOR_WIDTHS)};
}

template <class T> nb::class_<Object<T>> bind_with_queries(nb::module_& module, const char* name, Queries<T> queries) {
  return bind_object<Object<T>>(module, name)
      .def("_info",
           [queries](const Object<T>& self, const std::string& query) { return queries.at(query)(self.value); })
      .def_prop_ro("_backend", [](const Object<T>& self) { return static_cast<int>(self.value.get_backend()); });
}

nb::object take_text(const char* text) {
  if (!text) check_c_call();
  const std::unique_ptr<const char, decltype(&DPCTLCString_Delete)> owner(text, DPCTLCString_Delete);
  return as_python(std::string(text));
}

/// The aspects of those names. Names that only DPC++ has are left out.
std::vector<sycl::aspect> known_aspects(const std::vector<std::string>& names) {
  std::vector<sycl::aspect> all;
#define CANDOR_ADD(name)                                                                                               \
  if (std::ranges::count(names, #name) != 0) all.push_back(sycl::aspect::name);
  CANDOR_ASPECTS(CANDOR_ADD)
#undef CANDOR_ADD
  return all;
}

template <class Selector> Device select(const Selector& selector) {
  return without_gil([&] { return Device(sycl::device(selector)); });
}

/// The runtime sees only a selector that accepts nothing, so this puts the filter into its report.
Device select_by_filter(const std::string& filters) try {
  return select(without_gil([&] { return sycl::ext::oneapi::filter_selector(filters); }));
} catch (const sycl::exception& error) {
  Diagnostic failure = error.diagnostic();
  if (failure.code != info_of(Code::no_device).name) throw;
  failure.message = format("no device fits the filter `{}`", filters);
  constexpr std::string_view score = "got a negative score";
  for (Diagnostic::Entry& note : failure.notes)
    if (note.value.ends_with(score))
      note.value.replace(note.value.size() - score.size(), score.size(), "does not fit it");
  const auto is_named = [&](const Diagnostic& cause) {
    return !cause.backend.empty() && contains(lower_case(filters), cause.backend);
  };
  const auto names_backend = [&](const BackendTraits& backend) {
    return backend.name != "cpu" && contains(lower_case(filters), backend.name);
  };
  if (std::ranges::any_of(backend_table, names_backend))
    std::erase_if(failure.causes, [&](const Diagnostic& cause) { return !cause.backend.empty() && !is_named(cause); });
  refuse(Report(std::move(failure)));
}

void bind_selectors(nb::module_& module) {
  module.def("select_default", [] { return select(sycl::default_selector_v); });
  module.def("select_cpu", [] { return select(sycl::cpu_selector_v); });
  module.def("select_gpu", [] { return select(sycl::gpu_selector_v); });
  module.def("select_accelerator", [] { return select(sycl::accelerator_selector_v); });
  module.def("select_by_filter", select_by_filter);
  module.def("select_by_aspects", [](const std::vector<std::string>& wanted, const std::vector<std::string>& denied) {
    const std::vector<sycl::aspect> known = known_aspects(wanted);
    if (known.size() < wanted.size()) return select([](const sycl::device&) { return -1; });
    return select(sycl::aspect_selector(known, known_aspects(denied)));
  });
  module.def("platforms", [] { return as_python(without_gil(sycl::platform::get_platforms)); });
}

void bind_device(nb::module_& module) {
  using sycl::info::partition_property;
  bind_with_queries(module, "Device", device_queries())
      .def("_has",
           [](const Device& self, const std::string& name) {
             const std::vector<sycl::aspect> known = known_aspects({name});
             return !known.empty() && self.value.has(known[0]);
           })
      .def("_can_build",
           [](const Device& self, int language) {
             return self.value.ext_oneapi_can_build(
                 static_cast<sycl::ext::oneapi::experimental::source_language>(language));
           })
      .def_prop_ro("_id", [](const Device& self) { return device_id(self.value); })
      .def_prop_ro("_score", [](const Device& self) { return sycl::default_selector_v(self.value); })
      .def("_describe", [](const Device& self) { return take_text(DPCTLDeviceMgr_GetDeviceInfoStr(self.handle())); })
      .def("_parent",
           [](const Device& self) { return Device(self.value.get_info<sycl::info::device::parent_device>()); })
      .def("_can_access_peer",
           [](const Device& self, const Device& peer, int kind) {
             return self.value.ext_oneapi_can_access_peer(peer.value,
                                                          static_cast<sycl::ext::oneapi::peer_access>(kind));
           })
      .def("_enable_peer",
           [](const Device& self, const Device& peer) { self.value.ext_oneapi_enable_peer_access(peer.value); })
      .def("_disable_peer",
           [](const Device& self, const Device& peer) { self.value.ext_oneapi_disable_peer_access(peer.value); })
      .def("_split_equally",
           [](const Device& self, size_t count) {
             return as_python(self.value.create_sub_devices<partition_property::partition_equally>(count));
           })
      .def("_split_by_counts",
           [](const Device& self, const std::vector<size_t>& counts) {
             return as_python(self.value.create_sub_devices<partition_property::partition_by_counts>(counts));
           })
      .def("_split_by_domain", [](const Device& self, int domain) {
        return as_python(self.value.create_sub_devices<partition_property::partition_by_affinity_domain>(
            static_cast<sycl::info::partition_affinity_domain>(domain)));
      });
}

} // namespace

void bind_devices(nb::module_& module) {
  bind_device(module);
  bind_with_queries(module, "Context", context_queries()).def_static("_of_devices", [](const std::vector<Device>& all) {
    std::vector<sycl::device> members;
    members.reserve(all.size());
    for (const Device& each : all) members.push_back(each.value);
    return Context(sycl::context(members));
  });
  bind_with_queries(module, "Platform", platform_queries())
      .def("_devices", [](const Platform& self) { return as_python(self.value.get_devices()); })
      .def("_default_context", [](const Platform& self) { return Context(self.value.khr_get_default_context()); })
      .def("_describe", [](const Platform& self, size_t verbosity) {
        return take_text(DPCTLPlatformMgr_GetInfo(self.handle(), verbosity));
      });
  bind_selectors(module);
}

} // namespace candor::python
