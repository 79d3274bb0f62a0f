#include "runtime/launch.hpp"

#include "format/launch_abi.hpp"
#include "runtime/assumptions.hpp"
#include "runtime/bindings.hpp"
#include "runtime/bundle.hpp"
#include "runtime/checks/command.hpp"
#include "runtime/crashes.hpp"
#include "runtime/extents.hpp"
#include "runtime/launch_checks.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace candor::runtime {
namespace {

/// Enough blocks to fill a compute unit.
constexpr uint32_t gpu_blocks_per_unit = 8;

/// On a CPU, waking another thread pays from about this many instructions.
constexpr uint64_t instructions_per_task = 1 << 16;

/// The threads in a block, where the user has not chosen. A CPU's driver runs a block as one loop, so there it is as
/// long as leaves some for each thread.
uint32_t block_for(const candor_device_info& info, uint64_t items) {
  constexpr uint64_t blocks_per_thread = 4;
  const uint64_t even_share = std::bit_floor(items / info.compute_units / blocks_per_thread);
  const uint64_t wanted = std::max<uint64_t>(info.type == CANDOR_DEVICE_CPU ? even_share : 0, abi::range_block);
  return std::min<uint64_t>(wanted, std::bit_floor(info.max_group_size));
}

image::KernelRecord& record_of(const detail::launch_request& request) {
  return *reinterpret_cast<image::KernelRecord*>(request.kernel);
}

/// Gives each work-item of a range a thread. False if the device's grid is too small for that.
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

Variant shape(const Command& command, uint64_t items, abi::LaunchHeader& header) {
  const detail::launch_request& request = command.launch.request;
  const Device& device = *command.device;
  const bool has_groups = command.launch.kernel->facts.kind == KernelKind::nd_range;
  Variant variant{.wide = items > INT32_MAX, .offset = has_offset(request)};
  for (int axis = 0; axis < 3; ++axis) {
    header.global[axis] = request.global[2 - axis];
    header.local[axis] = has_groups ? request.local[2 - axis] : 1;
    header.groups[axis] = has_groups ? header.global[axis] / header.local[axis] : header.global[axis];
  }
  if (has_groups) {
    header.local_memory = std::min<uint64_t>(divide_up(command.launch.local_bytes, abi::local_unit), UINT16_MAX);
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

/// See `ArgumentAssumptions::large_range`. In one dimension, lowering counts on a block of the usual length.
bool is_large_range(const Command& command, const Variant& variant, uint64_t items, const abi::LaunchHeader& header) {
  const candor_device_info& info = command.device->info;
  const KernelFacts& facts = command.launch.kernel->facts;
  if (facts.kind != KernelKind::range) return false;
  if (command.device->is_builtin_cpu()) return header.global[0] >= 256 && items >= 256 * uint64_t{info.compute_units};
  constexpr uint64_t per_unit = uint64_t{gpu_blocks_per_unit} * abi::range_block * abi::most_items_per_thread;
  return !variant.wide && items >= info.compute_units * per_unit && items <= INT32_MAX - per_unit &&
         header.groups[abi::thread_axis(facts.dimensions)] >= 4 * abi::most_items_per_thread &&
         (facts.dimensions > 1 || header.local[0] == abi::range_block) && traits_of(family_of(info)).coarsens_threads;
}

/// Only a lowered kernel has footprints. If they show that captures alias, a variant that assumes less takes its place.
const Binary& choose_binary(const Command& command, Variant& variant) {
  const Launch& launch = command.launch;
  while (true) {
    const Binary& binary = adding(
        [&](Report& report) { command.about(report); },
        [&]() -> const Binary& { return launch.kernel->binary(record_of(launch.request), *command.device, variant); });
    if (binary.lowered.footprints.captures.empty()) return binary;
    const uint32_t refuted = aliasing_captures(command, binary.lowered.footprints) & variant.assumptions.no_alias;
    if (refuted == 0) [[likely]]
      return binary;
    variant.assumptions.no_alias &= ~refuted;
  }
}

/// The fewest work-items of a range, or groups of an nd_range, that a CPU thread takes at a time.
uint64_t grain_for(const Launch& launch, const Device& device, uint64_t items) {
  constexpr uint64_t whole_vectors = 64;
  const uint64_t cost = launch.binary->lowered.cost;
  const uint32_t* local = launch.native.local;
  if (launch.kernel->facts.kind == KernelKind::nd_range)
    return cost == 0 ? 1 : divide_up(instructions_per_task, cost * local[0] * local[1] * local[2]);
  if (cost != 0) return divide_up(instructions_per_task / cost + 1, whole_vectors) * whole_vectors;
  return std::clamp<uint64_t>(std::bit_floor(items / device.info.compute_units / 4), 1, whole_vectors);
}

void complete_parameters(Launch& launch) {
  candor_launch& native = launch.native;
  const Lowered& lowered = launch.binary->lowered;
  launch.parameters[0] = {CANDOR_PARAMETER_VALUE, native.argument_bytes, native.arguments};
  launch.parameters[1].bytes = std::max<uint64_t>(lowered.static_local_bytes + native.local_bytes, 1); // 0 is an error
  native.parameters = launch.parameters.data();
  native.parameter_count = launch.parameters.size();
  if (lowered.one_row) native.local[0] *= std::exchange(native.local[1], 1) * std::exchange(native.local[2], 1);
}

} // namespace

[[gnu::hot]] void capture_launch(Command& command, const detail::launch_request& request) {
  if (!request.kernel)
    raise(command.about(
        Report(Code::not_compiled, "the kernel has no device code, because its file was not compiled by candor++")
            .fix("compile that file with candor++")));
  Launch& launch = command.launch;
  launch.request = request;
  if (request.user_range) [[unlikely]]
    launch.user_range = *request.user_range;
  launch.kernel = &called_at(command.where, [&]() -> Kernel& { return Kernel::of(record_of(request)); });

  const size_t closure_size = launch.kernel->facts.closure_size;
  if (const size_t bytes = abi::argument_bytes(closure_size, has_offset(request)); bytes != command.payload.size())
      [[unlikely]]
    command.payload.resize(bytes);
  if (request.closure) std::memcpy(&command.payload[abi::closure_offset], request.closure, closure_size);
  if (!has_offset(request)) [[likely]]
    return;
  const uint64_t offset[] = {request.offset[2], request.offset[1], request.offset[0]};
  std::memcpy(&command.payload[abi::offset_position(closure_size)], offset, sizeof offset);
}

void prepare_launch(Command& command) {
  Launch& launch = command.launch;
  Device& device = *command.device;
  if (launch.bundle) [[unlikely]]
    check_bundle(command, *launch.bundle);
  check_bindings(command);
  bind_captures(command);
  const uint64_t items = check_launch(command);
  if (items == 0) [[unlikely]] {
    command.action = Command::Action::none;
    return;
  }

  abi::LaunchHeader header{};
  Variant variant = shape(command, items, header);
  if (launch.bundle || !launch.constants.empty()) [[unlikely]]
    variant.constants = (launch.bundle ? launch.bundle->constants : launch.constants).for_lowering();
  if (command.checked) [[unlikely]]
    variant.checks = command.checked->plan_launch(command);
  if (variant.checks == 0 && items > 1) {
    variant.assumptions = assumptions_of(command);
    variant.assumptions.large_range = is_large_range(command, variant, items, header);
  }
  std::memcpy(command.payload.data(), &header, sizeof header);
  launch.binary = &choose_binary(command, variant);
  check_resources(command);
  if (!launch.binary->lowered.atomic_captures.empty()) [[unlikely]]
    bind_device_spans(command);
  if (const uint32_t each = launch.binary->lowered.items_per_thread; each > 1) {
    uint64_t& blocks = header.groups[abi::thread_axis(launch.kernel->facts.dimensions)];
    blocks = divide_up(blocks, each);
    std::memcpy(command.payload.data(), &header, sizeof header);
  }
  if (device.takes_parameters() && launch.kernel->facts.kind == KernelKind::range) [[unlikely]] {
    shrink_block(launch.binary->info.max_group_size, variant.wide, header);
    std::memcpy(command.payload.data(), &header, sizeof header);
  }

  if (device.is_builtin_cpu()) add_trailer(command);
  const KernelFacts& facts = launch.kernel->facts;
  candor_launch& native = launch.native = {.kernel = launch.binary->native,
                                           .local_bytes = facts.kind == KernelKind::nd_range ? launch.local_bytes : 0,
                                           .arguments = command.payload.data(),
                                           .argument_bytes = command.payload.size(),
                                           .dimensions = facts.dimensions};
  std::ranges::copy(header.groups, native.groups);
  std::ranges::copy(header.local, native.local);
  if (device.takes_parameters()) [[unlikely]]
    complete_parameters(launch);
  if (!device.is_builtin_cpu()) return;
  if (variant.checks != 0 && facts.kind == KernelKind::nd_range)
    native.local_bytes = abi::counters_offset(launch.local_bytes) + abi::barrier_counters * sizeof(uint64_t) +
                         (variant.checks & abi::check_local_races ? launch.local_bytes * sizeof(abi::LocalCell) : 0);
  native.work_bytes = launch.binary->lowered.work_bytes;
  native.grain = grain_for(launch, device, items);
  native.even = launch.binary->lowered.cost != 0;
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
