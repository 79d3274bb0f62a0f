// The full nlohmann-json library. Include this file instead of <nlohmann/json.hpp>.
#pragma once

#include "diagnostic/json.hpp"

#include <nlohmann/json.hpp>

/// Destroys a JSON value without allocating. The library's version allocates a stack to avoid recursion, and that would
/// terminate the process when memory runs out. Recursion is safe here because `parse_json` limits the depth.
template <> inline void candor::Json::json_value::destroy(value_t t) {
  if (t == value_t::object) delete object;
  if (t == value_t::array) delete array;
  if (t == value_t::string) delete string;
  if (t == value_t::binary) delete binary;
}
