// LLVM's instruction selection creates these forms from many kinds of IR, so they are rewritten in its output.
#include "compiler/lower/targets/ptx/ptxas_bugs.hpp"

#include "diagnostic/text.hpp"

#include <llvm/ADT/SmallVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

#include <algorithm>

namespace candor::lower {
namespace {

/// Returns the line with `part`, which points into it, replaced by `text`.
std::string with_part(llvm::StringRef line, llvm::StringRef part, const std::string& text) {
  return std::string(line.begin(), part.begin()) + text + std::string(part.end(), line.end());
}

/// If `mov.b64 {low, high}` takes a product apart in a loop, ptxas may reassociate `high(a * x) * b` into
/// `x * high(a * b)`, where a and b are invariant. It leaves a shift alone.
std::string unpack_by_shifting(llvm::StringRef line) {
  static const llvm::Regex unpack(R"(mov\.b64[[:space:]]+\{([%_a-z0-9]+), (%r[0-9]+)\}, (%rd[0-9]+);)");
  llvm::SmallVector<llvm::StringRef, 4> parts;
  if (!line.contains('{') || !unpack.match(line, &parts)) return line.str();
  const std::string whole = parts[3].str();
  const std::string low = parts[1] == "_" ? "" : candor::format("cvt.u32.u64 {}, {}; ", parts[1].str(), whole);
  return with_part(line, parts[0],
                   candor::format("{{ .reg .b64 %high; {}shr.u64 %high, {}, 32; cvt.u32.u64 {}, %high; }}", low, whole,
                                  parts[2].str()));
}

/// A store of a wider register stores its low bits. But if a floating-point instruction has written that register,
/// ptxas converts the number to an integer instead. It gets `cvt` between integer types right.
std::string truncate_before_storing(llvm::StringRef line) {
  static const llvm::Regex store(R"((st\.[^[:space:]]*[bus](8|16|32)[[:space:]]+\[[^]]*\], )\{?([^};]*)\}?;)");
  llvm::SmallVector<llvm::StringRef, 4> parts;
  if (!line.contains("st.") || !store.match(line, &parts)) return line.str();
  const int stored_bits = std::stoi(parts[2].str());
  const int narrowest = std::max(stored_bits, 16); // There are no 8-bit registers.

  std::string conversions;
  llvm::SmallVector<std::string, 4> values;
  for (const llvm::StringRef value : llvm::split(parts[3], ", ")) {
    const int bits = value.starts_with("%rd") ? 64 : value.starts_with("%rs") ? 16 : value.starts_with("%r") ? 32 : 0;
    values.push_back(bits > stored_bits ? candor::format("%low{}", values.size()) : value.str());
    if (bits > stored_bits)
      conversions +=
          candor::format(".reg .b{0} {1}; cvt.u{0}.u{2} {1}, {3}; ", narrowest, values.back(), bits, value.str());
  }
  if (conversions.empty()) return line.str();
  const std::string operand = values.size() == 1 ? values[0] : "{" + llvm::join(values, ", ") + "}";
  return with_part(line, parts[0], candor::format("{{ {}{}{}; }}", conversions, parts[1].str(), operand));
}

} // namespace

std::string work_around_ptxas_bugs(llvm::StringRef ptx) {
  std::string result;
  for (const llvm::StringRef line : llvm::split(ptx.rtrim('\n'), '\n'))
    result += truncate_before_storing(unpack_by_shifting(line)) + '\n';
  return result;
}

} // namespace candor::lower
