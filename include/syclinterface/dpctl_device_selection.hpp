// What a DPCTLSyclDeviceSelectorRef points to.
#pragma once

#include <sycl/sycl.hpp>

namespace dpctl::syclinterface {

class dpctl_device_selector {
public:
  static constexpr int REJECT_DEVICE = -1;

  virtual ~dpctl_device_selector() = default;
  virtual int operator()(const sycl::device&) const { return REJECT_DEVICE; }
};

template <const auto& Selector> class standard_selector : public dpctl_device_selector {
public:
  int operator()(const sycl::device& candidate) const override { return Selector(candidate); }
};

using dpctl_default_selector = standard_selector<sycl::default_selector_v>;
using dpctl_cpu_selector = standard_selector<sycl::cpu_selector_v>;
using dpctl_gpu_selector = standard_selector<sycl::gpu_selector_v>;
using dpctl_accelerator_selector = standard_selector<sycl::accelerator_selector_v>;

class dpctl_filter_selector : public dpctl_device_selector {
public:
  dpctl_filter_selector(const std::string& filters) : filters_(filters) {}
  int operator()(const sycl::device& candidate) const override { return filters_(candidate); }

private:
  sycl::ext::oneapi::filter_selector filters_;
};

} // namespace dpctl::syclinterface
