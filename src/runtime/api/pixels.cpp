// Pixels on the host. Sampling follows OpenCL's rules.
#include "runtime/base/failure.hpp"

#include <sycl/detail/pixels.hpp>
#include <sycl/half.hpp>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <optional>

namespace candor::detail {
namespace {

using enum sycl::image_format;
using enum sycl::addressing_mode;

/// Calls `use(channel, scale)` with a value of the channels' type, and the one that stands for 1.
template <class Use> void with_channel(sycl::image_format format, const Use& use) {
  switch (format) {
  case r8g8b8a8_unorm:
  case b8g8r8a8_unorm: return use(uint8_t{}, UINT8_MAX);
  case r16g16b16a16_unorm: return use(uint16_t{}, UINT16_MAX);
  case r8g8b8a8_sint: return use(int8_t{}, 1);
  case r16g16b16a16_sint: return use(int16_t{}, 1);
  case r32b32g32a32_sint: return use(int32_t{}, 1);
  case r8g8b8a8_uint: return use(uint8_t{}, 1);
  case r16g16b16a16_uint: return use(uint16_t{}, 1);
  case r32b32g32a32_uint: return use(uint32_t{}, 1);
  case r16b16g16a16_sfloat: return use(sycl::half{}, 1);
  case r32g32b32a32_sfloat: return use(float{}, 1);
  }
}

/// Other implementations read the names with `b` before `g` as slips, and so does this.
int stored_at(sycl::image_format format, int channel) {
  return format == b8g8r8a8_unorm && channel < 3 ? 2 - channel : channel;
}

std::optional<size_t> offset_of(const pixel_layout& layout, const int (&place)[3]) {
  size_t offset = 0;
  for (int d = 0; d < 3; ++d) {
    if (static_cast<size_t>(place[d]) >= layout.size[d]) return std::nullopt;
    offset += place[d] * layout.pitch[d];
  }
  return offset;
}

/// The index of the pixel that stands for the one at `index`; -1 for the border.
int addressed(sycl::addressing_mode mode, double index, double size) {
  const double period = mode == mirrored_repeat ? 2 * size : size;
  if (mode == repeat || mode == mirrored_repeat) index -= std::floor(index / period) * period;
  if (mode == mirrored_repeat && index >= size) index = period - 1 - index;
  if (mode == clamp_to_edge) index = std::max(std::min(index, size - 1), 0.0);
  return index >= 0 && index < size ? static_cast<int>(index) : -1;
}

} // namespace

color read_pixel(const pixel_layout& layout, const std::byte* pixels, const int (&place)[3]) noexcept {
  color value{};
  if (const std::optional<size_t> offset = offset_of(layout, place))
    with_channel(layout.format, [&](auto channel, double scale) {
      for (int i = 0; i < 4; ++i) {
        std::memcpy(&channel, pixels + *offset + stored_at(layout.format, i) * sizeof channel, sizeof channel);
        value.channels[i] = channel / scale;
      }
    });
  return value;
}

void write_pixel(const pixel_layout& layout, std::byte* pixels, const int (&place)[3], const color& value) noexcept {
  if (const std::optional<size_t> offset = offset_of(layout, place))
    with_channel(layout.format, [&]<class T>(T channel, double scale) {
      using limits = std::numeric_limits<T>;
      const auto [lowest, highest] = std::pair<double, double>(limits::min(), limits::max());
      for (int i = 0; i < 4; ++i) {
        const double scaled = value.channels[i] * scale;
        channel =
            static_cast<T>(limits::is_integer ? std::fmin(std::fmax(std::rint(scaled), lowest), highest) : scaled);
        std::memcpy(pixels + *offset + stored_at(layout.format, i) * sizeof channel, &channel, sizeof channel);
      }
    });
}

color sample_pixels(const pixel_layout& layout, const std::byte* pixels, const float (&place)[3]) noexcept {
  const sycl::image_sampler& sampler = layout.sampler;
  const bool linear = sampler.filtering == sycl::filtering_mode::linear;
  color sum{};
  for (int corner = 0; corner < (linear ? 1 << layout.dimensions : 1); ++corner) {
    int index[3] = {};
    double weight = 1;
    for (int d = 0; d < layout.dimensions; ++d) {
      const auto size = static_cast<double>(layout.size[d]);
      const bool normalized = sampler.coordinate == sycl::coordinate_normalization_mode::normalized;
      const double at = place[d] * (normalized ? size : 1) - (linear ? 0.5 : 0);
      const int step = corner >> d & 1;
      if (linear) weight *= 1 - std::abs(at - (std::floor(at) + step));
      index[d] = addressed(sampler.addressing, std::floor(at) + step, size);
    }
    const color value = read_pixel(layout, pixels, index);
    for (int i = 0; i < 4; ++i) sum.channels[i] += weight * value.channels[i];
  }
  return sum;
}

void refuse_image(source_location where) {
  runtime::raise(Report(Code::not_supported, "a kernel cannot access an image, since no device has the aspect image")
                     .fix("keep the pixels in a buffer or in USM")
                     .at(where));
}

} // namespace candor::detail
