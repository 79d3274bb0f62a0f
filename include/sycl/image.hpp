// No device has aspect::image, so images work only on the host and in host tasks. An image is stored as a buffer of
// bytes.
#pragma once

#include <sycl/buffer.hpp>
#include <sycl/detail/pixels.hpp>
#include <sycl/vec.hpp>

namespace sycl {
using image_allocator = std::allocator<std::byte>;
} // namespace sycl

namespace candor::detail {

template <int D, class Allocator> class any_image {
  using pitch = sycl::range<at_least_one(D - 1)>;
  using bytes = sycl::buffer<std::byte, 1, Allocator>;

public:
  using hash = hash_by_identity<any_image>;

  sycl::range<D> get_range() const { return impl_->size; }
  pitch get_pitch() const { return impl_->pitches; }
  std::size_t size() const noexcept { return impl_->size.size(); }
  std::size_t byte_size() const noexcept { return size() * pixel_bytes(impl_->layout.format); }
  Allocator get_allocator() const { return impl_->allocator; }
  CANDOR_PROPERTY_QUERIES(impl_->properties)

protected:
  /// `data` is a plain or a shared pointer. A pitch, an allocator and properties may follow the range.
  template <class Pointer, class... Rest>
  any_image(internal, const Pointer& data, sycl::image_format format, sycl::image_sampler sampler,
            const sycl::range<D>& size, const Rest&... rest)
      : impl_(new state{{format, D, {1, 1, 1}, {pixel_bytes(format)}, sampler}, size}) {
    pixel_layout& layout = impl_->layout;
    for (int d = 0; d < D - 1; ++d) impl_->pitches[d] = size[d] * (d == 0 ? layout.pitch[0] : impl_->pitches[0]);
    (set_option(rest), ...);
    std::size_t count = layout.pitch[0];
    for (int d = 0; d < D; ++d) {
      if (d > 0) layout.pitch[d] = impl_->pitches[d - 1];
      layout.size[d] = size[d];
      count += (size[d] - 1) * layout.pitch[d];
    }
    impl_->pixels.emplace_back(as_bytes(data), size.size() == 0 ? 0 : count, impl_->allocator, for_buffer());
  }

  template <class T> static auto as_bytes(T* data) {
    using byte = std::conditional_t<std::is_const_v<T>, const std::byte, std::byte>;
    return reinterpret_cast<byte*>(data);
  }
  static std::byte* as_bytes(std::nullptr_t) { return nullptr; }
  template <class T> static auto as_bytes(const std::shared_ptr<T>& data) {
    // The cast is safe: only a sampled image has constant data, and nothing writes to a sampled image.
    return std::shared_ptr<std::byte>(data, const_cast<std::byte*>(as_bytes(data.get())));
  }

  bytes& pixels() const { return impl_->pixels[0]; }

private:
  template <class, class> friend class image_accessor;
  CANDOR_REFERENCE_SEMANTICS(any_image)

  struct state {
    pixel_layout layout;
    sycl::range<D> size;
    pitch pitches{};
    Allocator allocator{};
    sycl::property_list properties{};
    std::vector<bytes> pixels{}; ///< This has one element, which is constructed after the other members are set.
  };

  void set_option(const pitch& pitches) { impl_->pitches = pitches; }
  void set_option(const Allocator& allocator) { impl_->allocator = allocator; }
  void set_option(const sycl::property_list& properties) { impl_->properties = properties; }

  sycl::property_list for_buffer() const {
    using sycl::property::image::use_mutex;
    if (!has_property<use_mutex>()) return {};
    return {sycl::property::buffer::use_mutex(*impl_->properties.template get_property<use_mutex>().get_mutex_ptr())};
  }

  std::shared_ptr<state> impl_;
};

/// `Bytes` is the type of the accessor to the image's buffer.
template <class T, class Bytes> class image_accessor {
  using pixel = std::remove_const_t<T>;

public:
  using value_type = T;
  using reference = T&;
  using const_reference = const T&;

  std::size_t size() const noexcept { return layout_.size[0] * layout_.size[1] * layout_.size[2]; }
  CANDOR_PROPERTY_QUERIES(bytes_)

  /// Reads one pixel. Floating-point coordinates go through the sampler.
  template <class Position> pixel read(const Position& position) const noexcept {
    const color found = [&] {
      if constexpr (std::is_floating_point_v<decltype(coordinate_on(position, 0))>)
        return sample_pixels(layout_, &bytes_[0],
                             {coordinate_on(position, 0), coordinate_on(position, 1), coordinate_on(position, 2)});
      else
        return read_pixel(layout_, &bytes_[0],
                          {coordinate_on(position, 0), coordinate_on(position, 1), coordinate_on(position, 2)});
    }();
    return generate<pixel>([&](int i) { return static_cast<element_of<pixel>>(found.channels[i]); });
  }

  template <class Position> void write(const Position& position, const pixel& value) const {
    const auto channel = [&](int i) { return static_cast<double>(value[i]); };
    write_pixel(layout_, &bytes_[0],
                {coordinate_on(position, 0), coordinate_on(position, 1), coordinate_on(position, 2)},
                {{channel(0), channel(1), channel(2), channel(3)}});
  }

  friend bool operator==(const image_accessor& a, const image_accessor& b) noexcept { return a.bytes_ == b.bytes_; }
  friend bool operator!=(const image_accessor& a, const image_accessor& b) noexcept { return !(a == b); }

  struct hash {
    std::size_t operator()(const image_accessor& accessor) const noexcept {
      return std::hash<Bytes>()(accessor.bytes_);
    }
  };

protected:
  /// `rest` is passed to the constructor of the buffer's accessor.
  template <int D, class A, class... Rest>
  image_accessor(internal, any_image<D, A>& image, Rest&&... rest)
      : layout_(image.impl_->layout), bytes_(image.pixels(), rest...) {}

private:
  template <class Position> auto coordinate_on(const Position& position, int dimension) const noexcept {
    if constexpr (has_elements<Position>)
      return dimension < layout_.dimensions ? position[dimension] : 0;
    else
      return static_cast<std::conditional_t<std::is_integral_v<Position>, int, float>>(dimension == 0 ? position : 0);
  }

  pixel_layout layout_;
  Bytes bytes_;
};

template <class T, sycl::access_mode Mode>
class image_on_host : public image_accessor<element_for<T, Mode>, sycl::host_accessor<std::byte, 1, Mode>> {
public:
  template <int D, class A>
  image_on_host(any_image<D, A>& image, const sycl::property_list& properties = {}, CANDOR_CALLER)
      : image_on_host::image_accessor(internal{}, image, properties, where) {}
};

template <class T, sycl::access_mode Mode, sycl::image_target Target>
class image_in_command
    : public image_accessor<element_for<T, Mode>, sycl::accessor<std::byte, 1, Mode, sycl::target::host_task>> {
public:
  template <int D, class A>
  image_in_command(any_image<D, A>& image, sycl::handler& group, const sycl::property_list& properties = {},
                   CANDOR_CALLER)
      : image_in_command::image_accessor(internal{}, image, group, properties, where) {
    if (Target == sycl::image_target::device) refuse_image(where);
  }
};

template <class T> inline constexpr sycl::access_mode default_mode = default_tag<T>::mode;

} // namespace candor::detail

namespace sycl {

template <class T, int D, image_target Target = image_target::device>
class sampled_image_accessor : public candor::detail::image_in_command<T, access_mode::read, Target> {
  using sampled_image_accessor::image_in_command::image_in_command;
};
template <class T, int D>
class host_sampled_image_accessor : public candor::detail::image_on_host<T, access_mode::read> {
  using host_sampled_image_accessor::image_on_host::image_on_host;
};
template <class T, int D, access_mode Mode, image_target Target = image_target::device>
class unsampled_image_accessor : public candor::detail::image_in_command<T, Mode, Target> {
  using unsampled_image_accessor::image_in_command::image_in_command;
};
template <class T, int D = 1, access_mode Mode = candor::detail::default_mode<T>>
class host_unsampled_image_accessor : public candor::detail::image_on_host<T, Mode> {
  using host_unsampled_image_accessor::image_on_host::image_on_host;
};

template <int D = 1, class Allocator = image_allocator>
class sampled_image : public candor::detail::any_image<D, Allocator> {
public:
  template <class Pointer, class... Rest>
  sampled_image(const Pointer& data, image_format format, image_sampler sampler, const range<D>& size,
                const Rest&... rest)
      : sampled_image::any_image(candor::detail::internal{}, data, format, sampler, size, rest...) {}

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
  template <class... Rest>
  unsampled_image(image_format format, const range<D>& size, const Rest&... rest)
      : unsampled_image(nullptr, format, size, rest...) {}
  template <class Pointer, class... Rest>
  unsampled_image(const Pointer& data, image_format format, const range<D>& size, const Rest&... rest)
      : unsampled_image::any_image(candor::detail::internal{}, data, format, {}, size, rest...) {}

  template <class T, access_mode Mode = candor::detail::default_mode<T>, image_target Target = image_target::device>
  unsampled_image_accessor<T, D, Mode, Target> get_access(handler& group, const property_list& properties = {},
                                                          CANDOR_CALLER) {
    return {*this, group, properties, where};
  }
  template <class T, access_mode Mode = candor::detail::default_mode<T>>
  host_unsampled_image_accessor<T, D, Mode> get_host_access(const property_list& properties = {}, CANDOR_CALLER) {
    return {*this, properties, where};
  }

  /// Sets where the final contents go. `destination` is a plain, a shared or a weak pointer, or null.
  template <class Destination = std::nullptr_t> void set_final_data(Destination destination = nullptr) {
    if constexpr (candor::detail::is_weak_ptr<Destination>)
      this->pixels().set_final_data(std::weak_ptr(this->as_bytes(std::weak_ptr(destination).lock())));
    else
      this->pixels().set_final_data(this->as_bytes(destination));
  }
  void set_write_back(bool enabled = true) { this->pixels().set_write_back(enabled); }
};

} // namespace sycl

#define CANDOR_TRAITS(HEAD, owner, ...)                                                                                \
  template <HEAD> struct std::hash<sycl::__VA_ARGS__> : sycl::__VA_ARGS__::hash {};                                    \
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
