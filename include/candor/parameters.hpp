// This header describes a kernel's parameters, for callers that learn the arguments only at run time.
#pragma once

#include <sycl/handler.hpp>

#include <optional>

namespace candor {

struct KernelParameter {
  /// One of `raw`, `pointer`, `integer`, `floating`, `object`, `accessor`, `local_accessor` and `work_group_memory`.
  using Kind = detail::argument_kind;

  std::string name;
  std::string type; ///< The type as C++ spells it.
  Kind kind;
  std::size_t size;

  /// The type of a value, or of what a pointer or a local_accessor refers to, in NumPy's letters: `f4`, `u1`, `b1`,
  /// `c16`, or `V24` for a class of that size. It is empty for `void` and `std::byte`, `S1` for plain `char`, `f2` for
  /// `sycl::half` and `E2` for `bfloat16`.
  std::string element;

  /// For a class or a pointer to one, the first 256 scalars of the class, each with its offset in bytes: `i4@0 f4@4`.
  /// A pointer among them is `P8`. Bit-fields are left out.
  std::string layout;
  bool points_to_const;
};

struct KernelSignature {
  std::string name; ///< The name that diagnostics use.

  /// This is present only for a kernel that is a free function.
  std::optional<std::vector<KernelParameter>> parameters;

  /// For a kernel from OpenCL C, this lists by position the parameters that point to global or constant memory. They
  /// have no names, and `element` is empty if they point to a structure or to a user-defined type.
  std::vector<std::optional<KernelParameter>> pointers{};
};

KernelSignature signature_of(const sycl::kernel& kernel);

} // namespace candor
