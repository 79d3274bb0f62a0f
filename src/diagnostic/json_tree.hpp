// nlohmann-json itself. Include this in place of its header.
#pragma once

#include "diagnostic/json.hpp"

#include <nlohmann/json.hpp>

/// The library's own version allocates, so as not to recurse, and a destructor that finds no memory ends the process.
/// `parse_json` bounds the depth instead.
template <> inline void candor::Json::json_value::destroy(value_t t) {
  if (t == value_t::object) delete object;
  if (t == value_t::array) delete array;
  if (t == value_t::string) delete string;
  if (t == value_t::binary) delete binary;
}
