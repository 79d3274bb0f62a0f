// For the lists in each adapter's api.hpp, from which its constants, its loader and their tests are all made.
#pragma once

#include <cstddef>
#include <cstdint>

#define CANDOR_VENDOR_CONSTANT(name, vendor_name, value) inline constexpr int name = value;

/// The body of a `switch` that returns an error's name.
#define CANDOR_VENDOR_ERROR(name, value)                                                                               \
  case value: return #name;
