#include "runtime/api/handles.hpp"

using namespace candor;
using runtime::Device;
using runtime::impl;

namespace {

/// A set of candor_peer_trait.
uint32_t traits_of(Device& device, Device& peer) {
  uint32_t traits = 0;
  if (&device != &peer && &device.platform == &peer.platform && device.adapter.peer_traits)
    device.check(device.adapter.peer_traits(device.session(), peer.session(), &traits));
  return traits;
}

void set_access(Device& device, Device& peer, bool enabled) {
  if (!(traits_of(device, peer) & CANDOR_PEER_ACCESS))
    runtime::raise(device.about(Report(Code::invalid_argument, "{} has no peer access to {}", device.id, peer.id))
                       .fix("ask ext_oneapi_can_access_peer first; queue::memcpy copies between any two devices"));
  if (!device.set_peer_access(peer, enabled))
    runtime::raise(device.about(Report(Code::invalid_argument, "the access of {} to {} is {}", device.id, peer.id,
                                       enabled ? "already enabled" : "not enabled")
                                    .fix("enable it once, and disable it only after that")));
}

} // namespace

namespace sycl {

bool device::ext_oneapi_can_access_peer(const device& peer, ext::oneapi::peer_access kind,
                                        source_location where) const {
  const uint32_t wanted =
      kind == ext::oneapi::peer_access::atomics_supported ? CANDOR_PEER_ATOMICS : CANDOR_PEER_ACCESS;
  return (runtime::called_at(where, [&] { return traits_of(*impl_, impl(peer)); }) & wanted) != 0;
}

void device::ext_oneapi_enable_peer_access(const device& peer, source_location where) const {
  runtime::called_at(where, [&] { set_access(*impl_, impl(peer), true); });
}

void device::ext_oneapi_disable_peer_access(const device& peer, source_location where) const {
  runtime::called_at(where, [&] { set_access(*impl_, impl(peer), false); });
}

} // namespace sycl
