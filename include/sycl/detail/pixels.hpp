// This header declares the image formats, and the runtime functions that read and write pixels.
#pragma once

#include <candor/source_location.hpp>
#include <sycl/id.hpp>

namespace sycl {

enum class image_format : int {
  r8g8b8a8_unorm,
  r16g16b16a16_unorm,
  r8g8b8a8_sint,
  r16g16b16a16_sint,
  r32b32g32a32_sint,
  r8g8b8a8_uint,
  r16g16b16a16_uint,
  r32b32g32a32_uint,
  r16b16g16a16_sfloat,
  r32g32b32a32_sfloat,
  b8g8r8a8_unorm
};
enum class image_target : int { device, host_task };
enum class addressing_mode : int { mirrored_repeat, repeat, clamp_to_edge, clamp, none };
enum class filtering_mode : int { nearest, linear };
enum class coordinate_normalization_mode : int { normalized, unnormalized };

struct image_sampler {
  addressing_mode addressing;
  coordinate_normalization_mode coordinate;
  filtering_mode filtering;
};

} // namespace sycl

namespace candor::detail {

constexpr std::size_t pixel_bytes(sycl::image_format format) {
  constexpr std::size_t bytes[] = {4, 8, 4, 8, 16, 4, 8, 16, 8, 16, 4};
  return bytes[static_cast<int>(format)];
}

/// This locates an image's pixels. The first dimension varies fastest, and unused dimensions have the size 1.
struct pixel_layout {
  sycl::image_format format;
  int dimensions;
  std::size_t size[3];
  std::size_t pitch[3]; ///< The bytes from one pixel, one row and one slice to the next.
  sycl::image_sampler sampler;
};

/// The channels are red, green, blue and alpha. A double represents a channel of every format exactly.
struct color {
  double channels[4];
};

/// Outside the image, a read returns zeros and a write does nothing.
color read_pixel(const pixel_layout& layout, const std::byte* pixels, const int (&place)[3]) noexcept;
void write_pixel(const pixel_layout& layout, std::byte* pixels, const int (&place)[3], const color& value) noexcept;
color sample_pixels(const pixel_layout& layout, const std::byte* pixels, const float (&place)[3]) noexcept;

[[noreturn]] void refuse_image(source_location where);

} // namespace candor::detail
