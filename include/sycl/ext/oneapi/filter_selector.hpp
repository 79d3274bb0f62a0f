#pragma once

#include <sycl/device.hpp>

namespace sycl::ext::oneapi {

/// Chooses by filters such as `opencl:gpu:0`, with commas between them. Each part may be left out. A number counts
/// the devices that the other parts admit.
class filter_selector {
public:
  /// Throws `errc::invalid` if a filter is malformed.
  filter_selector(const std::string& filters, CANDOR_CALLER);

  int operator()(const device& candidate) const;

private:
  std::vector<device> admitted_;
};

} // namespace sycl::ext::oneapi
