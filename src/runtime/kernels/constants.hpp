#pragma once

#include "format/protocol.hpp"

#include <map>

namespace candor::runtime {

/// The specialization constants that have been set, by the address of their `sycl::specialization_id`.
class SpecializationConstants {
public:
  void set(const void* id, const void* value, size_t bytes);

  /// Returns the value of a constant, or null if it has not been set.
  const void* find(const void* id) const;

  /// Copies the constants of `other` that are not set here.
  void add(const SpecializationConstants& other) { values_.insert(other.values_.begin(), other.values_.end()); }

  bool empty() const { return values_.empty(); }

  /// Returns the constants in the form that lowering takes. A constant that no kernel reads is left out.
  std::vector<Specialization> for_lowering() const;

private:
  std::map<const void*, std::vector<uint8_t>> values_;
};

} // namespace candor::runtime
