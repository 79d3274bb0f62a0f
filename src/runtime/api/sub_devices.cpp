#include "runtime/api/handles.hpp"

#include <algorithm>
#include <map>
#include <numeric>

using namespace candor;
using runtime::Device;
using runtime::impl;
using sycl::info::partition_affinity_domain;
using sycl::info::partition_property;

namespace {

using Units = std::vector<uint32_t>;

bool can_split(const Device& device) { return device.adapter.session_part && device.info.compute_units > 1; }

/// Returns the device's compute units, as its root device numbers them.
Units units_of(const Device& device) {
  if (device.part.parent) return device.part.units;
  Units all(device.info.compute_units);
  std::iota(all.begin(), all.end(), 0);
  return all;
}

std::vector<Units> numa_nodes_of(const Device& device) {
  if (!can_split(device)) return {};
  std::map<uint32_t, Units> by_node;
  for (const uint32_t unit : units_of(device)) {
    uint32_t node = 0;
    device.check(device.adapter.numa_node_of(unit, &node));
    by_node[node].push_back(unit);
  }
  std::vector<Units> nodes;
  nodes.reserve(by_node.size());
  for (auto& [node, units] : by_node) nodes.push_back(std::move(units));
  return nodes;
}

std::vector<partition_affinity_domain> domains_of(const Device& device) {
  if (numa_nodes_of(device).size() < 2) return {};
  return {partition_affinity_domain::numa, partition_affinity_domain::next_partitionable};
}

std::vector<partition_property> ways_to_split(const Device& device) {
  if (!can_split(device)) return {};
  std::vector ways{partition_property::partition_equally, partition_property::partition_by_counts};
  if (!domains_of(device).empty()) ways.push_back(partition_property::partition_by_affinity_domain);
  return ways;
}

std::vector<sycl::device> make_sub_devices(Device& device, partition_property how, const std::vector<Units>& parts,
                                           source_location where) {
  return runtime::handles(runtime::called_at(where, [&] { return device.split(how, parts); }));
}

void check_can_split(const Device& device, source_location where) {
  if (can_split(device)) return;
  runtime::raise(device.about(Report(Code::not_supported, "the device cannot be partitioned into sub-devices"))
                     .at(where)
                     .fix("ask for info::device::partition_properties first"));
}

std::vector<sycl::device> split_by(Device& device, partition_property how, const std::vector<size_t>& counts,
                                   source_location where) {
  const Units all = units_of(device);
  std::vector<Units> parts;
  std::span<const uint32_t> rest = all;
  for (const size_t count : counts) {
    if (count == 0 || count > rest.size()) break;
    parts.emplace_back(rest.begin(), rest.begin() + static_cast<ptrdiff_t>(count));
    rest = rest.subspan(count);
  }
  if (!parts.empty() && parts.size() == counts.size()) return make_sub_devices(device, how, parts, where);
  runtime::raise(device
                     .about(Report(Code::invalid_argument, "cannot split {} compute units into sub-devices of {{{}}}",
                                   all.size(), join(counts)))
                     .limit(join(counts), all.size())
                     .at(where)
                     .fix("give each sub-device at least 1, and all together at most {}", all.size()));
}

} // namespace

namespace sycl {

std::vector<device> device::split_equally(size_t units, source_location where) const {
  check_can_split(*impl_, where);
  const size_t count = units == 0 ? 0 : impl_->info.compute_units / units;
  return split_by(*impl_, partition_property::partition_equally, std::vector(std::max<size_t>(count, 1), units), where);
}

std::vector<device> device::split_by_counts(const std::vector<size_t>& units, source_location where) const {
  check_can_split(*impl_, where);
  return split_by(*impl_, partition_property::partition_by_counts, units, where);
}

std::vector<device> device::split_by_domain(partition_affinity_domain domain, source_location where) const {
  check_can_split(*impl_, where);
  if (std::ranges::count(domains_of(*impl_), domain) != 0)
    return make_sub_devices(*impl_, partition_property::partition_by_affinity_domain, numa_nodes_of(*impl_), where);
  runtime::raise(
      impl_->about(Report(Code::not_supported, "a device splits only by NUMA nodes, and only if it has several"))
          .at(where)
          .fix("ask for info::device::partition_affinity_domains first, or use partition_equally"));
}

device info::device::parent_device::query(const sycl::device& object) {
  if (Device* parent = impl(object).part.parent) return runtime::handle(*parent);
  runtime::raise(impl(object).about(Report(Code::invalid_argument, "the device is no sub-device, so it has no parent")
                                        .fix("ask for info::device::partition_type_property first")));
}

} // namespace sycl

CANDOR_ANSWER(device, partition_max_sub_devices, can_split(impl(object)) ? impl(object).info.compute_units : 0)
CANDOR_ANSWER(device, partition_properties, ways_to_split(impl(object)))
CANDOR_ANSWER(device, partition_affinity_domains, domains_of(impl(object)))
CANDOR_ANSWER(device, partition_type_property, impl(object).part.how)
CANDOR_ANSWER(device, partition_type_affinity_domain,
              impl(object).part.how == partition_property::partition_by_affinity_domain
                  ? partition_affinity_domain::numa
                  : partition_affinity_domain::not_applicable)
