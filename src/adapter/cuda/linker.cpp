#include "adapter/cuda/linker.hpp"

#include "adapter/cuda/vendor.hpp"

#include <algorithm>
#include <array>
#include <functional>
#include <memory>
#include <sstream>

namespace candor::adapter::cuda {
namespace {

/// Returns the number that precedes the last `unit` in the linker's log, or 0 if there is none.
int count_in(const std::string& log, std::string_view unit) {
  const size_t end = log.rfind(unit);
  if (end == std::string::npos || end == 0) return 0;
  return static_cast<int>(std::strtol(&log[log.rfind(' ', end - 1) + 1], nullptr, 10));
}

/// Returns the number of threads that a `.reqntid` or `.maxntid` directive stands for.
int threads_of(const std::string& directive) {
  std::istringstream extents(directive.substr(directive.find(' ')));
  int threads = 1;
  for (int extent = 0; extents >> extent; extents.ignore()) threads *= extent;
  return threads;
}

/// Returns whether a multiprocessor has the registers for a block. It gives out registers in eights, and has four
/// register files, among which a block's warps are divided.
bool fits_multiprocessor(int threads, int registers) {
  constexpr int available = 64 << 10;
  const auto round_up = [](int count, int unit) { return (count + unit - 1) / unit * unit; };
  return round_up(threads, 4 * 32) * round_up(registers, 8) <= available;
}

/// Tries for the next number of registers at which a multiprocessor holds more warps, and keeps it if that spills
/// little. The linker treats the rare paths of divisions and square roots as calls, for which it sets 16 registers
/// aside.
LinkedKernel with_more_warps(LinkedKernel kernel, const std::function<LinkedKernel(const std::string&)>& link_with) {
  constexpr std::array steps{64, 72, 80, 96, 128, 168};
  constexpr int registers_for_calls = 16;
  constexpr int most_spilled_bytes = 32;
  const auto* step = std::ranges::lower_bound(steps, kernel.registers - registers_for_calls);
  if (step == steps.end() || *step >= kernel.registers) return kernel;
  const LinkedKernel limited = link_with("\n.maxnreg " + std::to_string(*step));
  const bool is_better =
      !limited.machine_code.empty() && limited.stack_bytes <= kernel.stack_bytes + most_spilled_bytes;
  return is_better ? limited : kernel;
}

} // namespace

LinkedKernel link(const std::string& ptx) {
  std::string log(1 << 16, '\0');
  std::array options{jit_info_log, jit_info_log_size, jit_verbose_log};
  std::array<void*, 3> values{log.data(), reinterpret_cast<void*>(log.size() - 1), reinterpret_cast<void*>(1)};
  Linker linker = nullptr;
  cuLinkCreate(options.size(), options.data(), values.data(), &linker);
  const std::unique_ptr<CUlinkState_st, Result (*)(Linker)> owner(linker, cuLinkDestroy.unchecked);
  void* code = nullptr;
  size_t bytes = 0;
  // Loading the PTX itself reports the error, with the compiler's log.
  if (cuLinkAddData.unchecked(linker, jit_input_ptx, const_cast<char*>(ptx.c_str()), ptx.size() + 1, "kernel", 0,
                              nullptr, nullptr) != success ||
      cuLinkComplete.unchecked(linker, &code, &bytes) != success)
    return {};
  return {{static_cast<const char*>(code), bytes}, count_in(log, " registers,"), count_in(log, " stack,")};
}

/// Given the size of a block, the driver's linker may spend every register that one such block can have. A light kernel
/// gains from that, since it then has more loads in flight. A heavy one loses blocks per multiprocessor, so it is
/// linked again without the size.
std::string machine_code_of(const std::string& binary) {
  constexpr int registers_for_half_occupancy = 64;
  constexpr int most_registers_of_light_kernel = 56;
  const LinkedKernel with_bound = link(binary);
  const size_t bound = std::min(binary.find("\n.reqntid "), binary.find("\n.maxntid "));
  if (bound == std::string::npos || with_bound.registers <= registers_for_half_occupancy)
    return with_bound.machine_code;
  const size_t length = binary.find('\n', bound + 1) - bound;
  const auto link_with = [&](const std::string& directive) {
    return link(std::string(binary).replace(bound, length, directive));
  };
  const LinkedKernel without_bound = link_with("");
  const bool is_better = without_bound.registers > most_registers_of_light_kernel &&
                         fits_multiprocessor(threads_of(binary.substr(bound, length)), without_bound.registers);
  return (is_better ? with_more_warps(without_bound, link_with) : with_bound).machine_code;
}

} // namespace candor::adapter::cuda
