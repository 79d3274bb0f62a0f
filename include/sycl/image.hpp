// No device has aspect::image. These classes let a program that asks for it first compile; an image knows its shape,
// and any access to it throws `errc::feature_not_supported`.
#pragma once

#include <sycl/buffer.hpp>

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

using image_allocator = std::allocator<std::byte>;

} // namespace sycl

namespace candor::detail {

[[noreturn]] void refuse_image(source_location where);

constexpr std::size_t pixel_bytes(sycl::image_format format) {
  constexpr std::size_t bytes[] = {4, 8, 4, 8, 16, 4, 8, 16, 8, 16, 4};
  return bytes[static_cast<int>(format)];
}

template <int D, class Allocator> class any_image {
  using pitch = sycl::range<at_least_one(D - 1)>;

public:
  /// After the range may come a pitch, an allocator and properties.
  template <class... Rest>
  any_image(sycl::image_format format, const sycl::range<D>& size, const Rest&... rest)
      : impl_(new shape{format, size}) {
    for (int d = 0; d < D - 1; ++d) impl_->steps[d] = size[d] * (d == 0 ? pixel_bytes(format) : impl_->steps[0]);
    (take(rest), ...);
  }

  sycl::range<D> get_range() const { return impl_->size; }
  pitch get_pitch() const { return impl_->steps; }
  std::size_t size() const noexcept { return impl_->size.size(); }
  std::size_t byte_size() const noexcept { return size() * pixel_bytes(impl_->format); }
  Allocator get_allocator() const { return impl_->allocator; }
  CANDOR_PROPERTY_QUERIES(impl_->properties)

private:
  CANDOR_REFERENCE_SEMANTICS(any_image)

  struct shape {
    sycl::image_format format;
    sycl::range<D> size;
    pitch steps{};
    Allocator allocator{};
    sycl::property_list properties{};
  };

  void take(const pitch& steps) { impl_->steps = steps; }
  void take(const Allocator& allocator) { impl_->allocator = allocator; }
  void take(const sycl::property_list& properties) { impl_->properties = properties; }

  std::shared_ptr<shape> impl_;
};

/// None can be made, so the members are only there to compile.
template <class T> class image_accessor {
public:
  using value_type = T;
  using reference = T&;
  using const_reference = const T&;

  template <int D, class A> image_accessor(any_image<D, A>&, const sycl::property_list& = {}, CANDOR_CALLER) {
    refuse_image(where);
  }
  template <int D, class A>
  image_accessor(any_image<D, A>&, sycl::handler&, const sycl::property_list& = {}, CANDOR_CALLER) {
    refuse_image(where);
  }

  std::size_t size() const noexcept { __builtin_trap(); }
  template <class Place> std::remove_const_t<T> read(const Place&) const noexcept { __builtin_trap(); }
  template <class Place> void write(const Place&, const T&) const { __builtin_trap(); }
  CANDOR_PROPERTY_QUERIES(sycl::property_list())

private:
  CANDOR_REFERENCE_SEMANTICS(image_accessor)
  const char* impl_ = nullptr;
};

template <class T> inline constexpr sycl::access_mode usual_mode = no_tag<T>::mode;

} // namespace candor::detail

namespace sycl {

#define CANDOR_IMAGE_ACCESSOR(Class, Element, ...)                                                                     \
  template <class T, __VA_ARGS__> class Class : public candor::detail::image_accessor<Element> {                       \
  public:                                                                                                              \
    using Class::image_accessor::image_accessor;                                                                       \
  };
#define CANDOR_ELEMENT candor::detail::element_for<T, Mode>
CANDOR_IMAGE_ACCESSOR(sampled_image_accessor, const T, int D, image_target = image_target::device)
CANDOR_IMAGE_ACCESSOR(host_sampled_image_accessor, const T, int D)
CANDOR_IMAGE_ACCESSOR(unsampled_image_accessor, CANDOR_ELEMENT, int D, access_mode Mode,
                      image_target = image_target::device)
CANDOR_IMAGE_ACCESSOR(host_unsampled_image_accessor, CANDOR_ELEMENT, int D = 1,
                      access_mode Mode = candor::detail::usual_mode<T>)
#undef CANDOR_ELEMENT
#undef CANDOR_IMAGE_ACCESSOR

template <int D = 1, class Allocator = image_allocator>
class sampled_image : public candor::detail::any_image<D, Allocator> {
public:
  template <class Pointer, class... Rest>
  sampled_image(const Pointer&, image_format format, image_sampler, const range<D>& size, const Rest&... rest)
      : sampled_image::any_image(format, size, rest...) {}

  template <class T, image_target Target = image_target::device>
  sampled_image_accessor<T, D, Target> get_access(handler& group, const property_list& properties = {}, CANDOR_CALLER) {
    return {*this, group, properties, where};
  }
  template <class T>
  host_sampled_image_accessor<T, D> get_host_access(const property_list& properties = {}, CANDOR_CALLER) {
    return {*this, properties, where};
  }
};

template <int D = 1, class Allocator = image_allocator>
class unsampled_image : public candor::detail::any_image<D, Allocator> {
public:
  using unsampled_image::any_image::any_image;
  template <class Pointer, class... Rest>
  unsampled_image(const Pointer&, image_format format, const range<D>& size, const Rest&... rest)
      : unsampled_image::any_image(format, size, rest...) {}

  template <class T, access_mode Mode = candor::detail::usual_mode<T>, image_target Target = image_target::device>
  unsampled_image_accessor<T, D, Mode, Target> get_access(handler& group, const property_list& properties = {},
                                                          CANDOR_CALLER) {
    return {*this, group, properties, where};
  }
  template <class T, access_mode Mode = candor::detail::usual_mode<T>>
  host_unsampled_image_accessor<T, D, Mode> get_host_access(const property_list& properties = {}, CANDOR_CALLER) {
    return {*this, properties, where};
  }

  // Nothing can write to an image, so there is nothing to write back.
  template <class Destination = std::nullptr_t> void set_final_data(Destination = nullptr) {}
  void set_write_back(bool = true) {}
};

} // namespace sycl

#define CANDOR_TRAITS(HEAD, owner, ...)                                                                                \
  template <HEAD> struct std::hash<sycl::__VA_ARGS__> : candor::detail::hash_by_identity<sycl::__VA_ARGS__> {};        \
  template <HEAD>                                                                                                      \
  inline constexpr bool candor::detail::owns_properties<candor::detail::property_owner::owner, sycl::__VA_ARGS__> =    \
      true;
#define CANDOR_LIST(...) __VA_ARGS__
#define CANDOR_ACCESSOR(...) class T, int D, __VA_ARGS__
CANDOR_TRAITS(CANDOR_LIST(int D, class A), image, sampled_image<D, A>)
CANDOR_TRAITS(CANDOR_LIST(int D, class A), image, unsampled_image<D, A>)
CANDOR_TRAITS(CANDOR_LIST(class T, int D), accessor, host_sampled_image_accessor<T, D>)
CANDOR_TRAITS(CANDOR_ACCESSOR(sycl::image_target G), accessor, sampled_image_accessor<T, D, G>)
CANDOR_TRAITS(CANDOR_ACCESSOR(sycl::access_mode M), accessor, host_unsampled_image_accessor<T, D, M>)
CANDOR_TRAITS(CANDOR_ACCESSOR(sycl::access_mode M, sycl::image_target G), accessor,
              unsampled_image_accessor<T, D, M, G>)
#undef CANDOR_ACCESSOR
#undef CANDOR_LIST
#undef CANDOR_TRAITS
