// The enumeration and the table of the device built-ins, both generated from builtins.def.
#pragma once

#include <sycl/aspect.hpp>
#include <sycl/detail/builtins.hpp>

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>

namespace candor {

enum class Builtin {
#define CANDOR_BUILTIN(name, ...) name,
#include "format/builtins.def"
};

/// One line of builtins.def.
struct BuiltinInfo {
  /// The type of a parameter or of the result. An enumeration counts as an integer, and `bool` has one bit.
  struct ValueType {
    enum class Kind { none, integer, floating, pointer };

    Kind kind;
    unsigned bits;
  };

  enum class Memory {
    none,    ///< A call touches no memory, so equal calls may be merged and unused ones deleted.
    hidden,  ///< A call has a side effect, but touches no memory that the kernel can name.
    barrier, ///< A call orders the accesses of a group, and writes nothing itself.
    atomic,  ///< A call accesses or orders memory that other work-items use at the same time.
    any      ///< A call may read and write any memory.
  };

  /// The optimiser does not change which work-items of this group reach a call together.
  enum class Convergence { none, sub_group, work_group };

  enum Property : unsigned {
    plain = 0,
    divergent = 1 << 0,       ///< Equal arguments may give different results in one work-group.
    sub_group_query = 1 << 1, ///< The result depends on how the work-group is divided into sub-groups.
    unique = 1 << 2,          ///< Each call stands for an object of its own, so calls are neither copied nor merged.
    no_capture = 1 << 3       ///< A call neither keeps nor returns a pointer that it is given.
  };

  /// The optional feature that a device needs for a call.
  struct AspectRule {
    std::optional<sycl::aspect> aspect;

    /// If this is set, only calls whose `atomic_type` argument at this index has 64 bits need the aspect.
    std::optional<unsigned> type_argument;
  };

  std::string_view name;   ///< `barrier`
  std::string_view symbol; ///< `__candor_barrier`
  ValueType result;
  std::span<const ValueType> parameters;
  Memory memory;
  Convergence convergence;
  unsigned properties;
  AspectRule aspect_rule;

  constexpr bool has(Property property) const { return (properties & property) != 0; }
  constexpr bool is_barrier() const { return memory == Memory::barrier; }

  /// Returns whether a call lets one work-item see the writes of another.
  constexpr bool synchronizes() const { return memory == Memory::barrier || memory == Memory::atomic; }

  /// Returns whether a kernel could tell from a call how its work-items are divided into sub-groups.
  constexpr bool observes_sub_groups() const { return has(sub_group_query) || convergence == Convergence::sub_group; }
};

namespace builtin_table {

template <class T> constexpr BuiltinInfo::ValueType value_type() {
  using Kind = BuiltinInfo::ValueType::Kind;
  if constexpr (std::is_void_v<T>) {
    return {Kind::none, 0};
  } else if constexpr (std::is_pointer_v<T>) {
    return {Kind::pointer, 64};
  } else {
    static_assert(std::is_arithmetic_v<T> || std::is_enum_v<T>, "a built-in takes and returns only scalars");
    return {std::is_floating_point_v<T> ? Kind::floating : Kind::integer, std::is_same_v<T, bool> ? 1 : 8 * sizeof(T)};
  }
}

template <class Function> struct Signature;
template <class Result, class... Parameters> struct Signature<Result(Parameters...)> {
  static constexpr std::array<BuiltinInfo::ValueType, sizeof...(Parameters)> parameters{value_type<Parameters>()...};
};

// These are the words of the columns `properties` and `aspect`.
using enum BuiltinInfo::Property;
using enum sycl::aspect;
inline constexpr BuiltinInfo::AspectRule no_aspect{};
constexpr BuiltinInfo::AspectRule needs(sycl::aspect aspect) { return {aspect, std::nullopt}; }
constexpr BuiltinInfo::AspectRule needs_if_64_bit(sycl::aspect aspect, unsigned index) { return {aspect, index}; }

inline constexpr BuiltinInfo rows[] = {
#define CANDOR_BUILTIN(name, Result, list, memory, convergence, properties, aspect, host)                              \
  {#name,                                                                                                              \
   "__candor_" #name,                                                                                                  \
   value_type<Result>(),                                                                                               \
   Signature<Result list>::parameters,                                                                                 \
   BuiltinInfo::Memory::memory,                                                                                        \
   BuiltinInfo::Convergence::convergence,                                                                              \
   properties,                                                                                                         \
   aspect},
#include "format/builtins.def"
};

} // namespace builtin_table

constexpr const BuiltinInfo& info_of(Builtin builtin) { return builtin_table::rows[static_cast<size_t>(builtin)]; }

/// Returns the built-in that has this symbol, if there is one.
constexpr std::optional<Builtin> builtin_named(std::string_view symbol) {
  if (!symbol.starts_with("__candor_")) return std::nullopt;
  for (size_t index = 0; index < std::size(builtin_table::rows); ++index)
    if (builtin_table::rows[index].symbol == symbol) return static_cast<Builtin>(index);
  return std::nullopt;
}

} // namespace candor
