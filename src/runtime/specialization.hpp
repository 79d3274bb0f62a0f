#pragma once

#include "format/protocol.hpp"

#include <map>

namespace candor::runtime {

/// The specialization constants that have been set, by the address of their `sycl::specialization_id`.
class Specializations {
public:
  void set(const void* id, const void* value, size_t bytes);

  /// Null if it has not been set.
  const void* find(const void* id) const;

  /// Takes those that are not set here.
  void add(const Specializations& other) { values_.insert(other.values_.begin(), other.values_.end()); }

  bool empty() const { return values_.empty(); }
  void clear() { values_.clear(); }

  /// As lowering takes them. A constant that no kernel reads is left out.
  std::vector<Specialization> for_lowering() const;

private:
  std::map<const void*, std::vector<uint8_t>> values_;
};

} // namespace candor::runtime
