// What the compiler knows of a kernel besides its code. The image holds it as JSON.
#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace candor {

/// The values are those of `candor::detail::kernel_kind` in the public headers.
enum class KernelKind { single_task, range, nd_range };

/// The widest index that a kernel was compiled for: `-fsycl-id-queries-range`.
enum class IndexType { int32, uint32, size };

/// A member of the closure, at any depth, that the runtime has to know about.
struct Capture {
  enum class Kind { pointer, accessor, local_accessor };

  std::string name; ///< This is the name as the user would write it, such as `grid.cells`.
  Kind kind = Kind::pointer;
  uint32_t offset = 0;
};

/// A parameter of a kernel that is a free function. The closure of such a kernel consists of its arguments.
struct Parameter {
  /// A parameter is never `raw`. Only an argument that is given as bytes is.
  enum class Kind { raw, pointer, integer, floating, object, accessor, local_accessor, work_group_memory };

  std::string name;
  std::string type;
  Kind kind = Kind::object;
  uint32_t offset = 0;
  uint32_t size = 0;
  std::string element; ///< `candor::KernelParameter` describes this.
  bool points_to_const = false;
  std::string layout{}; ///< `candor::KernelParameter` describes this.
};

/// An optional feature that a kernel's code uses, and one line that uses it.
struct AspectUse {
  uint64_t aspect = 0; ///< This is a `sycl::aspect`.
  std::string file;
  uint32_t line = 0;
};

struct KernelFacts {
  std::string name;   ///< Messages use this name.
  std::string symbol; ///< This is empty if no other source file can hold a copy of this kernel.
  uint64_t code_hash = 0;
  std::string file;
  uint32_t line = 0;

  KernelKind kind = KernelKind::single_task;
  uint32_t dimensions = 1;
  IndexType index_type = IndexType::size;
  bool debug = false; ///< The kernel's file was compiled with debug information.

  std::string function;    ///< This is the symbol of a kernel that is a free function, and otherwise empty.
  uint32_t registered = 0; ///< This is the kernel's position in `registered_names`, counted from 1.
  std::vector<Parameter> parameters;

  uint32_t closure_size = 0;
  std::vector<Capture> captures;
  /// These are the offset and then the size of each member of the user's lambda or functor, for `dynamic_parameter`.
  std::vector<uint32_t> fields;
  std::vector<uint32_t> integers; ///< These are the offsets of the closure's 64-bit integers.
  /// These are the offsets of the integers that say where a local accessor and its rows start.
  std::vector<uint32_t> local_shapes;
  /// These are the keys of the specialization constants that the kernel reads in its own file.
  std::vector<uint64_t> constants;
  std::vector<AspectUse> used_aspects;

  // These are the kernel's attributes, with their arguments in SYCL's order. An absent attribute is empty or 0.
  std::vector<uint64_t> required_group_size;
  std::vector<uint64_t> group_size_hint;
  std::vector<uint64_t> max_group_size;
  uint64_t max_linear_group_size = 0;
  std::vector<uint64_t> required_aspects;
  uint32_t required_sub_group_size = 0;
};

/// Returns the work-group size that an nd_range kernel requires, with the fastest dimension first, or zeros if it
/// requires none.
inline std::array<uint16_t, 3> fixed_local(const KernelFacts& facts) {
  const std::vector<uint64_t>& sizes = facts.required_group_size;
  if (sizes.empty() || facts.kind != KernelKind::nd_range) return {};
  std::array<uint16_t, 3> local{1, 1, 1};
  for (size_t axis = 0; axis < local.size() && axis < sizes.size(); ++axis)
    local[axis] = sizes[sizes.size() - 1 - axis];
  return local;
}

std::string encode(const KernelFacts& facts);

/// Throws a `std::exception` if the text is damaged. A missing field keeps its default, so fields can be added.
KernelFacts decode_facts(std::string_view json);

} // namespace candor
