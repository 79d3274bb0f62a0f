#pragma once

#include <sycl/aspect.hpp>

#include <string_view>

namespace candor {

#define CANDOR_ASPECT(name) #name,
/// By the value of each `sycl::aspect`, which is what the facts of a kernel hold.
inline constexpr std::string_view aspect_names[] = {CANDOR_ASPECTS(CANDOR_ASPECT)};
#undef CANDOR_ASPECT

} // namespace candor
