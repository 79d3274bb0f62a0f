// Building kernel bundles, and querying their kernels.
#include "interrupts.hpp"
#include "kernel.hpp"

#include <candor/bindings.hpp>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

namespace candor::python {
namespace {

namespace ext = sycl::ext::oneapi::experimental;
namespace about = sycl::info::kernel_device_specific;
using Strings = std::vector<std::string>;

std::pair<Bundle, nb::bytes> build_source(const Context& context, const Device& device, int language,
                                          const std::string& text,
                                          const std::vector<std::pair<std::string, std::string>>& headers,
                                          const Strings& names, const Strings& options) {
  std::string log;
  const Bundle built(interruptibly([&] {
    ext::include_files files;
    for (const auto& [name, content] : headers) files.add(name, content);
    const auto which = static_cast<ext::source_language>(language);
    const auto source = headers.empty() ? ext::create_kernel_bundle_from_source(context.value, which, text)
                                        : ext::create_kernel_bundle_from_source(context.value, which, text, files);
    return ext::build(source, {device.value},
                      ext::properties{ext::registered_names(names), ext::build_options(options), ext::save_log(&log)});
  }));
  return {built, nb::bytes(log.data(), log.size())};
}

Bundle build_spirv(const Context& context, const Device& device, const nb::bytes& module, const std::string& options,
                   const std::vector<std::pair<uint32_t, nb::bytes>>& values) {
  std::vector<DPCTLSpecConst> constants;
  constants.reserve(values.size());
  for (const auto& [id, value] : values) constants.push_back({id, value.size(), value.data()});
  return without_gil(
      [&, owner = context.handle(), target = device.handle(), words = module.data(), bytes = module.size()] {
        return Bundle(Bundle::take(DPCTLKernelBundle_CreateFromSpirv(owner, target, words, bytes, options.c_str(),
                                                                     constants.size(), constants.data())));
      });
}

template <class Descriptor> size_t ask(const Kernel& kernel) {
  return interruptibly(
      [&] { return kernel.value.get_info<Descriptor>(kernel.value.get_kernel_bundle().get_devices()[0]); });
}

} // namespace

void bind_kernels(nb::module_& module) {
  bind_object<Kernel>(module, "Kernel")
      .def_prop_ro(
          "num_args", [](const Kernel& self) { return self.value.get_info<sycl::info::kernel::num_args>(); },
          "How many arguments the kernel takes.")
      .def_prop_ro("work_group_size", ask<about::work_group_size>,
                   "The most work-items that one of its groups can have.")
      .def_prop_ro("preferred_work_group_size_multiple", ask<about::preferred_work_group_size_multiple>,
                   "Groups whose size is a multiple of this run best.")
      .def_prop_ro("private_mem_size", ask<about::private_mem_size>, "The bytes of private memory of each work-item.")
      .def_prop_ro("max_num_sub_groups", ask<about::max_num_sub_groups>, "The most sub-groups in one of its groups.")
      .def_prop_ro("max_sub_group_size", ask<about::max_sub_group_size>,
                   "The most work-items in one of its sub-groups.")
      .def_prop_ro("compile_num_sub_groups", ask<about::compile_num_sub_groups>,
                   "The number of sub-groups that the kernel requires, or 0.")
      .def_prop_ro("compile_sub_group_size", ask<about::compile_sub_group_size>,
                   "The size of sub-group that the kernel requires, or 0.");
  bind_object<Bundle>(module, "Bundle")
      .def("_has", [](const Bundle& self, const std::string& name) { return self.value.ext_oneapi_has_kernel(name); })
      .def("_images",
           [](const Bundle& self) {
             const std::string images = images_of(self.value);
             return nb::bytes(images.data(), images.size());
           })
      .def("_kernel",
           [](const Bundle& self, const std::string& name) { return Kernel(self.value.ext_oneapi_get_kernel(name)); });
  module.def("build_source", build_source);
  module.def("load_images",
             [](const Context& context, const Device& device, const nb::bytes& images, const Strings& names) {
               return Bundle(load_images(context.value, device.value, {images.c_str(), images.size()}, names));
             });
  module.def("build_spirv", build_spirv);
}

} // namespace candor::python
