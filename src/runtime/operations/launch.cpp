#include "runtime/operations/launch.hpp"

#include "runtime/base/extents.hpp"
#include "runtime/operations/assumptions.hpp"
#include "runtime/operations/bindings.hpp"
#include "runtime/operations/launch_trailer.hpp"
#include "runtime/operations/validation/limits.hpp"
#include "runtime/operations/validation/overruns.hpp"

#include <algorithm>
#include <bit>

namespace candor::runtime {
namespace {

/// This many blocks fill a compute unit of a GPU.
constexpr uint32_t gpu_blocks_per_unit = 8;

/// On a CPU, waking another thread pays from about this many instructions.
constexpr uint64_t instructions_per_task = 1 << 16;

/// Returns the number of threads in a block, where the user has not chosen it. A CPU's driver runs a block as one loop,
/// so there the block is as long as it can be while each CPU thread still gets a few.
uint32_t block_for(const candor_device_info& info, uint64_t items) {
  constexpr uint64_t blocks_per_thread = 4;
  const uint64_t even_share = std::bit_floor(items / info.compute_units / blocks_per_thread);
  const uint64_t wanted = std::max<uint64_t>(info.type == CANDOR_DEVICE_CPU ? even_share : 0, abi::range_block);
  return std::min<uint64_t>(wanted, std::bit_floor(info.max_group_size));
}

image::KernelRecord& record_of(const detail::launch_request& request) {
  return *reinterpret_cast<image::KernelRecord*>(request.kernel);
}

/// Gives each work-item of a range a thread. Returns false if the device's grid is too small for that.
bool fit_to_grid(const candor_device_info& info, uint32_t block, abi::LaunchHeader& header) {
  uint64_t room = block;
  for (int axis = 0; axis < 3; ++axis) {
    // Neighbouring rows often share data, so a block of several dimensions keeps room for a few.
    const uint64_t most = axis == 0 && header.global[1] * header.global[2] > 1 ? std::max<uint64_t>(room / 4, 1) : room;
    header.local[axis] =
        std::min({most, std::bit_ceil(header.global[axis]), std::bit_floor(uint64_t{info.max_local[axis]})});
    header.groups[axis] = divide_up(header.global[axis], header.local[axis]);
    room /= header.local[axis];
    if (header.groups[axis] > info.max_groups[axis]) return false;
  }
  return true;
}

/// Fills in the header's index space, and returns the variant for that shape.
Variant shape(const Operation& operation, const LaunchBuilder& launch, uint64_t items, abi::LaunchHeader& header) {
  const detail::launch_request& request = launch.request;
  const Device& device = *operation.device;
  const bool has_groups = operation.kernel->facts.kind == KernelKind::nd_range;
  Variant variant{.wide = items > INT32_MAX, .offset = has_offset(request)};
  for (int axis = 0; axis < 3; ++axis) {
    header.global[axis] = request.global[2 - axis];
    header.local[axis] = has_groups ? request.local[2 - axis] : 1;
    header.groups[axis] = has_groups ? header.global[axis] / header.local[axis] : header.global[axis];
  }
  if (has_groups) {
    header.local_memory = std::min<uint64_t>(divide_up(launch.local_bytes, abi::local_unit), UINT16_MAX);
    std::ranges::copy(header.local, variant.local.begin());
    return variant;
  }
  if (items <= 1 || device.is_builtin_cpu()) return variant;
  if (const uint32_t block = block_for(device.info, items); variant.wide || !fit_to_grid(device.info, block, header)) {
    variant.wide = true;
    const uint64_t blocks =
        std::min(divide_up(items, block), uint64_t{device.info.compute_units} * gpu_blocks_per_unit * 4);
    header = {
        {header.global[0], header.global[1], header.global[2]}, {blocks, 1, 1}, {static_cast<uint16_t>(block), 1, 1}};
  }
  return variant;
}

/// A SPIR-V driver may allow a kernel that needs many registers a smaller block than it allows others. Such a kernel
/// reads the block's size from the header, so it is not lowered again.
void shrink_block(uint64_t limit, bool wide, abi::LaunchHeader& header) {
  while (uint64_t{header.local[0]} * header.local[1] * header.local[2] > std::max<uint64_t>(limit, 1)) {
    const auto axis = std::ranges::max_element(header.local) - std::begin(header.local);
    header.local[axis] /= 2;
    if (!wide) header.groups[axis] = divide_up(header.global[axis], header.local[axis]);
  }
}

/// See `ArgumentAssumptions::row_axis`. The range has more than one work-item.
uint16_t row_axis_of(const Operation& operation, const abi::LaunchHeader& header) {
  if (header.global[0] > 1 || operation.kernel->facts.kind != KernelKind::range || !operation.device->is_builtin_cpu())
    return 0;
  return header.global[1] > 1 ? 1 : 2;
}

/// See `ArgumentAssumptions::large_range`. In one dimension, lowering counts on a block of the usual length.
bool is_large_range(const Operation& operation, const Variant& variant, uint64_t items,
                    const abi::LaunchHeader& header) {
  const candor_device_info& info = operation.device->info;
  const KernelFacts& facts = operation.kernel->facts;
  if (facts.kind != KernelKind::range) return false;
  if (operation.device->is_builtin_cpu())
    return header.global[variant.assumptions.row_axis] >= 256 && items >= 256 * uint64_t{info.compute_units};
  constexpr uint64_t per_unit = uint64_t{gpu_blocks_per_unit} * abi::range_block * abi::most_items_per_thread;
  return !variant.wide && items >= info.compute_units * per_unit && items <= INT32_MAX - per_unit &&
         header.groups[abi::thread_axis(facts.dimensions)] >= 4 * abi::most_items_per_thread &&
         (facts.dimensions > 1 || header.local[0] == abi::range_block) && traits_of(family_of(info)).coarsens_threads;
}

/// Only a lowered kernel has footprints. If they show that captures alias, a variant that assumes less takes its place.
const Binary& choose_binary(const Operation& operation, const LaunchBuilder& launch, Variant& variant) {
  while (true) {
    const Binary& binary =
        with_context([&](Report& report) { operation.about(report); },
                     [&]() -> const Binary& {
                       return launch.kernel->binary(record_of(launch.request), *operation.device, variant);
                     });
    if (binary.lowered.footprints.captures.empty()) return binary;
    const uint32_t refuted = aliasing_captures(operation, binary.lowered.footprints) & variant.assumptions.no_alias;
    if (refuted == 0) [[likely]]
      return binary;
    variant.assumptions.no_alias &= ~refuted;
  }
}

const Binary& with_scalars(const Operation& operation, const LaunchBuilder& launch, const Binary& binary,
                           uint64_t items) {
  constexpr uint64_t min_items = 1024; // The launch itself takes longer than a smaller kernel.
  const Binary* specialized = nullptr;
  if (binary.profile && items >= min_items)
    specialized = launch.kernel->with_scalars(record_of(launch.request), binary,
                                              operation.arguments.data() + abi::closure_offset);
  return specialized ? *specialized : binary; // NOLINT(bugprone-return-const-ref-from-parameter): never freed
}

/// Returns the fewest work-items of a range, or groups of an nd_range, that a CPU thread takes at a time.
uint64_t grain_for(const Operation& operation, const Launch& launch, uint64_t items) {
  constexpr uint64_t whole_vectors = 64;
  const uint64_t cost = launch.binary->lowered.cost;
  const uint32_t* local = launch.native.local;
  if (operation.kernel->facts.kind == KernelKind::nd_range)
    return cost == 0 ? 1 : divide_up(instructions_per_task, cost * local[0] * local[1] * local[2]);
  if (cost != 0) return divide_up(instructions_per_task / cost + 1, whole_vectors) * whole_vectors;
  return std::clamp<uint64_t>(std::bit_floor(items / operation.device->info.compute_units / 4), 1, whole_vectors);
}

/// Adjusts the grid to what lowering has made of the kernel.
void fit_to_binary(const Operation& operation, const Binary& binary, bool wide, abi::LaunchHeader& header) {
  const KernelFacts& facts = operation.kernel->facts;
  if (const uint32_t each = binary.lowered.items_per_thread; each > 1) {
    uint64_t& blocks = header.groups[abi::thread_axis(facts.dimensions)];
    blocks = divide_up(blocks, each);
  }
  if (operation.device->takes_parameters() && facts.kind == KernelKind::range)
    shrink_block(binary.info.max_group_size, wide, header);
}

/// Fills in the first two parameters of a kernel in SPIR-V, which are the argument block and the local memory.
void complete_parameters(Operation& operation, Launch& launch) {
  candor_launch& native = launch.native;
  const Lowered& lowered = launch.binary->lowered;
  operation.parameters[0] = {CANDOR_PARAMETER_VALUE, native.argument_bytes, native.arguments};
  // Drivers refuse local memory of no bytes.
  operation.parameters[1].bytes = std::max<uint64_t>(lowered.static_local_bytes + native.local_bytes, 1);
  native.parameters = operation.parameters.data();
  native.parameter_count = operation.parameters.size();
  if (!lowered.one_row) return;
  native.local[0] *= native.local[1] * native.local[2];
  native.local[1] = native.local[2] = 1;
}

/// Adds some unused local memory. Reductions often read a little past the end of a local accessor and ignore the value.
/// With other implementations that mostly goes unnoticed, but a GPU faults if nothing follows the accessor.
void pad_local_memory(const Device& device, Launch& launch) {
  constexpr uint64_t padding = 512;
  const uint64_t most = device.info.local_memory_bytes - launch.binary->lowered.static_local_bytes;
  launch.native.local_bytes = std::min(launch.native.local_bytes + padding, most);
}

/// Tells the built-in CPU device how much memory a thread needs, and how to divide the work.
void complete_for_cpu(const Operation& operation, Launch& launch, uint32_t checks, uint64_t items) {
  candor_launch& native = launch.native;
  if (checks != 0 && operation.kernel->facts.kind == KernelKind::nd_range) {
    const int shift = launch.binary->lowered.local_cell_shift;
    const uint64_t cells = shift < 0 ? 0 : abi::local_cell_count(launch.accessor_local_bytes, shift);
    native.local_bytes = 2 * abi::padded_local_bytes(launch.accessor_local_bytes) +
                         abi::barrier_counters * sizeof(uint32_t) + cells * sizeof(abi::RaceCell);
  }
  native.work_bytes = launch.binary->lowered.work_bytes;
  native.grain = grain_for(operation, launch, items);
  native.even = launch.binary->lowered.cost != 0;
}

} // namespace

[[gnu::noinline]] void add_trailer(Operation& operation, bool has_scratch) {
  operation.arguments.append(LaunchTrailer{operation.kernel, operation.device, operation.where, has_scratch});
}

[[gnu::hot]] void capture_launch(Operation& operation, LaunchBuilder& launch, const detail::launch_request& request) {
  if (!request.kernel)
    raise(operation.about(
        Report(Code::not_compiled, "the kernel has no device code, because its file was not compiled by candor++")
            .fix("compile that file with candor++")));
  launch.request = request;
  if (request.user_range) [[unlikely]]
    launch.user_range = *request.user_range;
  operation.kernel = launch.kernel = &Kernel::of(record_of(request));
  operation.arguments.start_launch(request.closure, launch.kernel->facts.closure_size);
  if (has_offset(request)) [[unlikely]]
    operation.arguments.append(std::array<uint64_t, 3>{request.offset[2], request.offset[1], request.offset[0]});
  launch.is_captured = true;
}

void build_launch(Operation& operation, LaunchBuilder& launch, CommandObserver* observer) {
  const Device& device = *operation.device;
  const KernelFacts& facts = operation.kernel->facts;
  if (launch.bundle) [[unlikely]]
    check_bundle(operation, *launch.bundle);
  check_bindings(operation, launch);
  bind_captures(operation);
  const uint64_t items = check_launch(operation, launch);
  if (items == 0) [[unlikely]]
    return;

  abi::LaunchHeader header{};
  Variant variant = shape(operation, launch, items, header);
  if (launch.bundle || !launch.constants.empty()) [[unlikely]]
    variant.constants = (launch.bundle ? launch.bundle->constants : launch.constants).for_lowering();
  if (observer) [[unlikely]]
    variant.checks = observer->choose_checks(operation, launch);
  if (variant.checks == 0 && items > 1) {
    variant.assumptions = assumptions_of(operation);
    variant.assumptions.row_axis = row_axis_of(operation, header);
    variant.assumptions.large_range = is_large_range(operation, variant, items, header);
  }
  operation.arguments.set_header(header);
  const Binary& general = choose_binary(operation, launch, variant);
  const Binary& binary = with_scalars(operation, launch, general, items);
  launch.binary = &binary;
  check_resources(operation, launch);
  if (!general.lowered.access_model.accesses.empty()) check_for_overruns(operation, launch, general.lowered);

  if (!binary.lowered.implicit_arguments.empty()) [[unlikely]]
    bind_implicit_arguments(operation, launch, variant.constants);
  if (!binary.lowered.atomic_captures.empty()) [[unlikely]]
    bind_device_spans(operation, binary);
  if (device.is_builtin_cpu()) {
    add_trailer(operation, launch.request.scratch_bytes != 0);
  } else {
    fit_to_binary(operation, binary, variant.wide, header);
    operation.arguments.set_header(header);
  }

  Launch& built = operation.kind.emplace<Launch>(
      Launch{.binary = &binary,
             .native = {.kernel = binary.native,
                        .groups = {header.groups[0], header.groups[1], header.groups[2]},
                        .local = {header.local[0], header.local[1], header.local[2]},
                        .local_bytes = facts.kind == KernelKind::nd_range ? launch.local_bytes : 0,
                        .arguments = operation.arguments.data(),
                        .argument_bytes = operation.arguments.size(),
                        .dimensions = facts.dimensions},
             .global = launch.request.global,
             .accessor_local_bytes = launch.local_bytes,
             .scratch_bytes = launch.request.scratch_bytes});
  if (device.takes_parameters()) [[unlikely]]
    complete_parameters(operation, built);
  if (device.is_builtin_cpu())
    complete_for_cpu(operation, built, variant.checks, items);
  else if (built.native.local_bytes != 0 && device.target_traits().has_warps)
    pad_local_memory(device, built);
}

detail::tiling tile_for(const Device& device, uint64_t items) {
  const bool cpu = device.info.type == CANDOR_DEVICE_CPU;
  const uint64_t local = cpu ? 16 : std::min(abi::range_block, device.info.max_group_size);
  const uint64_t all_tiles = std::max<uint64_t>(divide_up(items, local), 1);
  constexpr uint64_t waves = 2; // evens out the compute units' finishing times
  const uint64_t most = uint64_t{device.info.compute_units} * (cpu ? 4 : gpu_blocks_per_unit * waves);
  const uint64_t tiles = divide_up(all_tiles, most);
  return {divide_up(all_tiles, tiles), local, tiles * local};
}

} // namespace candor::runtime
