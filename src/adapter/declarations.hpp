// Macros for the lists in each adapter's api.hpp, from which its constants, its loader and their tests are generated.
#pragma once

#include <cstddef>
#include <cstdint>

#define CANDOR_VENDOR_CONSTANT(name, vendor_name, value) inline constexpr int name = value;

/// Expands to one case of a `switch` that returns an error's name.
#define CANDOR_VENDOR_ERROR(name, value)                                                                               \
  case value: return #name;
