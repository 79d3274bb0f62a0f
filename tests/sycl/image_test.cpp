#include "support/testing.hpp"

namespace {

using sycl::image_format;

template <class V> bool same(const V& a, const V& b) { return sycl::all(a == b) != 0; }

} // namespace

TEST_CASE("an image converts its pixels on the host and in host tasks, and writes them back") {
  std::array<uint8_t, 2 * 12> bytes{}; // rows of 2 pixels and a gap
  {
    sycl::unsampled_image<2> image(bytes.data(), image_format::b8g8r8a8_unorm, {2, 2}, sycl::range(12));
    CHECK((image.byte_size() == 16 && image.get_pitch()[0] == 12));
    sycl::queue queue;
    queue.submit([&](sycl::handler& group) {
      const auto pixels =
          image.get_access<sycl::float4, sycl::access_mode::write, sycl::image_target::host_task>(group);
      group.host_task([=] { pixels.write(sycl::int2(1, 1), {2, 0.2F, -1, 1}); });
    });
    const auto pixels = image.get_host_access<sycl::float4>();
    CHECK(same(pixels.read(sycl::int2(1, 1)), {1, 0.2F, 0, 1}));
    CHECK(same(pixels.read(sycl::int2(2, 0)), sycl::float4(0)));
  }
  CHECK_EACH(bytes, i, i == 17 ? 51 : i == 18 || i == 19 ? 255 : 0);
}

TEST_CASE("a sampler addresses and filters") {
  using enum sycl::addressing_mode;
  const sycl::float4 row[] = {sycl::float4(1), sycl::float4(2), sycl::float4(4), sycl::float4(8)};
  const auto sample = [&](sycl::addressing_mode addressing, sycl::filtering_mode filtering, float place) {
    const sycl::image_sampler sampler{addressing, sycl::coordinate_normalization_mode::normalized, filtering};
    sycl::sampled_image<1> image(row, image_format::r32g32b32a32_sfloat, sampler, sycl::range(4));
    return image.get_host_access<sycl::float4>().read(place).x();
  };
  constexpr auto nearest = sycl::filtering_mode::nearest;
  CHECK(sample(repeat, nearest, 1.3F) == 2);
  CHECK(sample(mirrored_repeat, nearest, 1.3F) == 4);
  CHECK(sample(clamp_to_edge, nearest, 1.3F) == 8);
  CHECK(sample(clamp, nearest, 1.3F) == 0);
  CHECK(sample(clamp, sycl::filtering_mode::linear, 0.5F) == 3);
  CHECK(sample(repeat, sycl::filtering_mode::linear, 0) == 4.5F);
}

TEST_CASE("a kernel cannot have an image") {
  sycl::unsampled_image<1> image(image_format::r8g8b8a8_sint, 4);
  FAILURE("not-supported", feature_not_supported,
          sycl::queue().submit([&](sycl::handler& group) { image.get_access<sycl::int4>(group); }));
}
