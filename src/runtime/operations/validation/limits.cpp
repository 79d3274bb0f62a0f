#include "runtime/operations/validation/limits.hpp"

#include "runtime/base/extents.hpp"
#include "runtime/kernels/registry.hpp"
#include "runtime/kernels/requirements.hpp"

#include <algorithm>

namespace candor::runtime {
namespace {

using detail::triple;

uint64_t largest_value_of(IndexType type) {
  if (type == IndexType::int32) return INT32_MAX;
  return type == IndexType::uint32 ? UINT32_MAX : INT64_MAX;
}

class LimitCheck {
public:
  LimitCheck(const Operation& operation, const LaunchBuilder& launch)
      : operation_(operation), launch_(launch), request_(launch.request), facts_(operation.kernel->facts),
        info_(operation.device->info) {}

  [[gnu::noinline]] void check_requirements() const {
    const Kernel& kernel = *operation_.kernel;
    if (std::optional<Report> reason = unmet_requirement(kernel, *operation_.device)) fail(*reason);
    kernel.known_to_run_on.store(operation_.device, std::memory_order_relaxed);
  }

  uint64_t check_index_type(const triple& range, int dimensions) const {
    // This cheap test proves that the product cannot overflow.
    const bool is_small =
        (range[0] | range[1] | range[2]) < 1 << 21 || (range[0] == 1 && (range[1] | range[2]) <= INT32_MAX);
    if (is_small && facts_.index_type == IndexType::size) [[likely]]
      return range[0] * range[1] * range[2];
    return check_large_range(range, dimensions);
  }

  [[gnu::noinline]] uint64_t check_large_range(const triple& range, int dimensions) const {
    const uint64_t limit = largest_value_of(facts_.index_type);
    const std::optional<uint64_t> items = checked_product(range);
    uint64_t largest = items.value_or(UINT64_MAX);
    if (facts_.index_type != IndexType::size && items != 0)
      for (int i = 0; i < 3; ++i)
        largest = std::max(largest, range[i] + std::min(request_.offset[i], UINT64_MAX - range[i]));
    if (items && largest <= limit) return *items;

    const std::string_view type = facts_.index_type == IndexType::int32 ? "int" : "uint";
    Report report(Code::range_too_large, "the range {} is too large for the kernel's indices: {} > {}",
                  braced(range, dimensions), items ? std::to_string(largest) : "more than 2^64", limit);
    report.limit(largest, limit);
    if (facts_.index_type == IndexType::size) fail(report.fix("look for a negative number that became a size"));
    fail(report
             .note("cause", "it was compiled with -fsycl-id-queries-range={}{}", type,
                   facts_.index_type == IndexType::int32 ? " or -fsycl-id-queries-fit-in-int" : "")
             .fix("compile it with -fsycl-id-queries-range=size_t, or split the launch"));
  }

  void check_required_group(const std::vector<uint64_t>& required) const {
    const triple& local = request_.local;
    if (required.empty() || std::ranges::equal(required, std::span(local.values).last(request_.dimensions))) return;
    fail(with_range(Report(Code::group_size_mismatch, "the local range is {}, and the kernel requires {{{}}}",
                           text(local), join(required)))
             .limit(text(local), format("{{{}}}", join(required)))
             .fix("launch it with that local range, or change its reqd_work_group_size"));
  }

  void check_nd_range() const {
    const triple& global = request_.global;
    const triple& local = request_.local;
    if (request_.user_dimensions == 0) check_required_group(facts_.required_group_size);
    if (checked_product(global) == 0) return;

    for (int i = 0; i < 3; ++i)
      if (local[i] == 0)
        fail(with_range(Report(Code::bad_group_size, "the local range is 0 in dimension {}", dimension(i)))
                 .fact("dimension", dimension(i))
                 .fix("give a local range of at least 1, or launch a plain range and let the runtime choose"));
    check_group_size(info_.max_group_size, 0);
    if (request_.user_dimensions == 0 && (facts_.max_linear_group_size != 0 || !facts_.max_group_size.empty()))
      check_declared_limits();
    for (int i = 0; i < 3; ++i) {
      if (local[i] > info_.max_local[2 - i]) refuse_extent(i);
      if (global[i] % local[i] != 0) refuse_remainder(i);
      if (global[i] / local[i] > most_groups(i)) refuse_group_count(i);
    }
  }

  /// `registers` is the number that each work-item needs if that sets the limit, and otherwise 0.
  void check_group_size(uint64_t limit, uint32_t registers) const {
    const uint64_t size = checked_product(request_.local).value_or(UINT64_MAX);
    if (size <= limit) return;
    Report report(Code::group_too_large, "the work-group has too many work-items for this {}: {} > {}",
                  registers ? "kernel" : "device", size, limit);
    with_range(report).limit(size, limit);
    if (registers) report.fact("registers", registers).note("cause", "each work-item needs {} registers", registers);
    fail(report.fix("use a local range of at most {} work-items in all", limit));
  }

  void check_local_memory(uint64_t own) const {
    const uint64_t asked = launch_.local_bytes;
    if (asked <= info_.local_memory_bytes && own <= info_.local_memory_bytes - asked) return;
    const uint64_t room = info_.local_memory_bytes - std::min(own, info_.local_memory_bytes);
    Report report(Code::local_memory_exceeded, "the work-group needs too much local memory: {} > {}",
                  describe_bytes(asked + own), describe_bytes(info_.local_memory_bytes));
    if (own != 0) report.note("cause", "group algorithms and reductions take {} of it", describe_bytes(own));
    fail(report.limit(asked + own, info_.local_memory_bytes).fix("keep the local accessors to {} bytes in all", room));
  }

  void check_captures() const {
    const size_t more_parameters = std::max<size_t>(operation_.parameters.size(), 1) - 1;
    const size_t bytes = operation_.arguments.size() + more_parameters * sizeof(void*);
    const size_t overhead = std::min(bytes - facts_.closure_size, info_.max_argument_bytes);
    if (bytes > info_.max_argument_bytes)
      fail(Report(Code::bad_capture, "the kernel's captures are too large: {} > {}",
                  describe_bytes(facts_.closure_size), describe_bytes(info_.max_argument_bytes - overhead))
               .limit(facts_.closure_size, info_.max_argument_bytes - overhead)
               .fix("put large arrays into USM or a buffer, and capture a pointer or an accessor"));
  }

private:
  [[noreturn]] void fail(Report report) const { raise(operation_.about(report)); }

  /// Checks the properties by which a kernel limits its own work-groups.
  [[gnu::noinline]] void check_declared_limits() const {
    const triple& local = request_.local;
    const uint64_t size = local[0] * local[1] * local[2];
    if (const uint64_t limit = facts_.max_linear_group_size; limit != 0 && size > limit)
      fail(with_range(
               Report(Code::group_too_large,
                      "the work-group has too many work-items for the kernel's max_linear_work_group_size: {} > {}",
                      size, limit))
               .limit(size, limit)
               .fix("use a local range of at most {} work-items in all, or raise that property", limit));
    const std::vector<uint64_t>& limits = facts_.max_group_size;
    if (std::ranges::equal(std::span(local.values).last(limits.size()), limits, std::less_equal())) return;
    fail(with_range(Report(Code::group_too_large,
                           "the local range is {}, and the kernel's max_work_group_size is {{{}}}", text(local),
                           join(limits)))
             .limit(text(local), format("{{{}}}", join(limits)))
             .fix("keep each dimension within that size, or raise that property"));
  }

  uint64_t most_groups(int i) const {
    const uint64_t by_items = info_.max_axis_items / std::max<uint64_t>(request_.local[i], 1);
    return std::min(info_.max_groups[2 - i], info_.max_axis_items != 0 ? by_items : UINT64_MAX);
  }

  /// Returns SYCL's number for index `i` of a triple.
  int dimension(int i) const { return i - (3 - request_.dimensions); }

  std::string text(const triple& extent) const { return braced(extent, request_.dimensions); }

  Report& with_range(Report& report) const {
    return report.note("range", "global {}, local {}", text(request_.global), text(request_.local));
  }
  Report with_range(Report&& report) const { return with_range(report); }

  [[noreturn]] void refuse_extent(int i) const {
    const uint64_t limit = info_.max_local[2 - i];
    fail(with_range(Report(Code::group_too_large, "the local range is too large in dimension {}: {} > {}", dimension(i),
                           request_.local[i], limit))
             .fact("dimension", dimension(i))
             .limit(request_.local[i], limit)
             .note("allowed", "a local range of {}",
                   text({{info_.max_local[2], info_.max_local[1], info_.max_local[0]}}))
             .fix("use at most {} in dimension {}, or move the large extent to dimension {}", limit, dimension(i),
                  dimension(2)));
  }

  [[noreturn]] void refuse_remainder(int i) const {
    const size_t global = request_.global[i];
    const size_t local = request_.local[i];
    Report report(Code::bad_group_size, "the global range {} is not a multiple of the local range {} in dimension {}",
                  global, local, dimension(i));
    with_range(report).fact("dimension", dimension(i)).fact("global", global).fact("local", local);
    if (global < local)
      report.fix("if {} is the number of work-groups, as in CUDA, pass {} as the global range", global, global * local);
    fail(report.fix("round it up to {}, and let the work-items from {} on do nothing", divide_up(global, local) * local,
                    global));
  }

  [[noreturn]] void refuse_group_count(int i) const {
    const uint64_t groups = request_.global[i] / request_.local[i];
    const uint64_t limit = most_groups(i);
    Report report(Code::too_many_groups, "Number of work-groups exceed limit for dimension {} : {} > {}", dimension(i),
                  groups, limit);
    with_range(report).fact("dimension", dimension(i)).limit(groups, limit);
    report.note("allowed", "{} groups", text({{most_groups(0), most_groups(1), most_groups(2)}}));
    if (info_.max_axis_items != 0 && request_.global[i] > info_.max_axis_items)
      fail(report.fix("keep the global range to {} in each dimension, or launch a plain range", info_.max_axis_items));
    if (groups <= info_.max_groups[0]) report.fix("move the large extent to dimension {}", dimension(2));
    fail(report.fix("raise the local range in dimension {} to at least {}, or launch a plain range", dimension(i),
                    divide_up(request_.global[i], limit)));
  }

  const Operation& operation_;
  const LaunchBuilder& launch_;
  const detail::launch_request& request_;
  const KernelFacts& facts_;
  const candor_device_info& info_;
};

/// The standard wants each name to be used once, but two libraries may both use it. Its id then stands for all of them.
bool holds_namesake(const Bundle& bundle, const image::KernelRecord& kernel) {
  return std::ranges::any_of(all_kernel_records(), [&](image::KernelRecord* other) {
    return kernel.name_tag && other->name_tag == kernel.name_tag && bundle.find(Kernel::of(*other));
  });
}

} // namespace

void check_bundle(const Operation& operation, const Bundle& bundle) {
  if (bundle.context.get() != operation.context)
    raise(operation.about(Report(Code::bad_bundle, "the kernel bundle is of another context than the queue")
                              .fix("get the bundle from the queue's get_context()")));
  if (!bundle.has(*operation.device))
    raise(operation.about(Report(Code::bad_bundle, "the kernel bundle is not for {}", operation.device->id)
                              .fix("get the bundle for the queue's device")));
  const Kernel& kernel = *operation.kernel;
  if (bundle.find(kernel) || kernel.origin == Kernel::Origin::native) return;
  if (kernel.origin == Kernel::Origin::built_in || !holds_namesake(bundle, kernel.record()))
    raise(operation.about(Report(Code::bad_bundle, "the kernel bundle does not hold the kernel")
                              .errc(sycl::errc::kernel_not_supported)
                              .fix("add the kernel's id to get_kernel_bundle, or drop use_kernel_bundle")));
}

[[gnu::noinline, gnu::hot]] uint64_t check_launch(const Operation& operation, const LaunchBuilder& launch) {
  const LimitCheck limits(operation, launch);
  if (launch.kernel->known_to_run_on.load(std::memory_order_relaxed) != operation.device) [[unlikely]]
    limits.check_requirements();
  limits.check_captures();
  if (launch.request.user_dimensions != 0) [[unlikely]]
    limits.check_index_type(launch.user_range, launch.request.user_dimensions);
  const uint64_t items = limits.check_index_type(launch.request.global, launch.request.dimensions);
  if (launch.kernel->facts.kind == KernelKind::nd_range) {
    limits.check_nd_range();
    limits.check_local_memory(0);
  }
  return items;
}

uint64_t check_foreign_launch(const Operation& operation, const LaunchBuilder& launch, bool has_groups) {
  const LimitCheck limits(operation, launch);
  const detail::launch_request& request = launch.request;
  const candor_kernel_info& info = launch.binary->info;
  const uint64_t items = limits.check_index_type(request.global, request.dimensions);
  limits.check_local_memory(0);
  if (!has_groups) return items;
  // The required size is compared in as many dimensions as the launch has.
  if (info.required_local[0] != 0)
    limits.check_required_group({std::rend(info.required_local) - request.dimensions, std::rend(info.required_local)});
  limits.check_nd_range();
  limits.check_group_size(info.max_group_size, info.registers);
  return items;
}

[[gnu::noinline, gnu::hot]] void check_resources(const Operation& operation, const LaunchBuilder& launch) {
  if (operation.kernel->facts.kind != KernelKind::nd_range) return;
  const LimitCheck limits(operation, launch);
  const Binary& binary = *launch.binary;
  limits.check_group_size(binary.info.max_group_size, binary.info.registers);
  limits.check_local_memory(binary.lowered.static_local_bytes);
}

} // namespace candor::runtime
