#pragma once

#include <candor/is_device.hpp>
#include <sycl/atomic_ref.hpp>
#include <sycl/detail/stream_log.hpp>
#include <sycl/hierarchical.hpp>
#include <sycl/property.hpp>
#include <sycl/vec.hpp>

namespace candor::detail {

struct stream_setting {
  stream_entry::kind_type kind;
  int value;
};

template <class T> inline constexpr bool is_index_class = false;
template <int D, bool W> inline constexpr bool is_index_class<sycl::item<D, W>> = true;
template <int D> inline constexpr bool is_index_class<sycl::id<D>> = true;
template <int D> inline constexpr bool is_index_class<sycl::range<D>> = true;
template <int D> inline constexpr bool is_index_class<sycl::nd_range<D>> = true;
template <int D> inline constexpr bool is_index_class<sycl::nd_item<D>> = true;
template <int D> inline constexpr bool is_index_class<sycl::h_item<D>> = true;
template <int D> inline constexpr bool is_index_class<sycl::group<D>> = true;

/// This is true for the types that a stream prints itself. Other classes are left to the program's own operators.
template <class T>
inline constexpr bool is_printable =
    !std::is_class_v<T> || is_short_real<T> || has_elements<T> || is_index_class<T> ||
    std::is_same_v<T, stream_setting> || std::is_convertible_v<const T&, const volatile void*>;

} // namespace candor::detail

namespace sycl {

#define CANDOR_MANIPULATOR(name) inline constexpr stream_manipulator name = stream_manipulator::name;
CANDOR_MANIPULATOR(flush)
CANDOR_MANIPULATOR(dec)
CANDOR_MANIPULATOR(hex)
CANDOR_MANIPULATOR(oct)
CANDOR_MANIPULATOR(noshowbase)
CANDOR_MANIPULATOR(showbase)
CANDOR_MANIPULATOR(noshowpos)
CANDOR_MANIPULATOR(showpos)
CANDOR_MANIPULATOR(endl)
CANDOR_MANIPULATOR(fixed)
CANDOR_MANIPULATOR(scientific)
CANDOR_MANIPULATOR(hexfloat)
CANDOR_MANIPULATOR(defaultfloat)
#undef CANDOR_MANIPULATOR

inline candor::detail::stream_setting setprecision(int digits) {
  return {candor::detail::stream_entry::precision, digits};
}
inline candor::detail::stream_setting setw(int width) { return {candor::detail::stream_entry::width, width}; }

class stream;

template <class T, candor::detail::when<candor::detail::is_printable<T>> = 0>
const stream& operator<<(const stream& out, const T& value);

class stream {
  using entry = candor::detail::stream_entry;

public:
  stream(std::size_t total, std::size_t per_work_item, handler& group, const property_list& = {}, CANDOR_CALLER)
      : impl_(candor::detail::open_stream(group, total, where)), kernel_count_(impl_->kernel_count), total_(total),
        per_work_item_(per_work_item) {}

  std::size_t size() const noexcept { return total_; }
  std::size_t get_size() const noexcept { return total_; }
  std::size_t get_work_item_buffer_size() const noexcept { return per_work_item_; }
  std::size_t get_max_statement_size() const noexcept { return per_work_item_; }
  CANDOR_PROPERTY_QUERIES(property_list())

private:
  template <class T, candor::detail::when<candor::detail::is_printable<T>>>
  friend const stream& operator<<(const stream& out, const T& value);
  CANDOR_REFERENCE_SEMANTICS(stream)

  template <class = void> void add(entry::kind_type kind, std::uint64_t bits, std::uint32_t bytes = 0) const {
    const atomic_ref<std::uint32_t, memory_order::relaxed, memory_scope::device> count(
        candor::is_device() ? *kernel_count_ : impl_->count);
    if (count.load() > impl_->capacity) return; // A full log's count stops growing, so that it cannot wrap around.
    const std::uint32_t position = count.fetch_add(1);
    if (position < impl_->capacity) reinterpret_cast<entry*>(impl_ + 1)[position] = {sort_key(), bits, kind, bytes};
  }

  /// Returns the number by which the host sorts the output. A work-group of a hierarchical kernel has a single number,
  /// so its output stays in order.
  template <class = void> static std::size_t sort_key() {
    if (__candor_is_hierarchical())
      return (__candor_group_id(2) * __candor_group_count(1) + __candor_group_id(1)) * __candor_group_count(0) +
             __candor_group_id(0);
    return (__candor_global_id(2) * __candor_global_size(1) + __candor_global_id(1)) * __candor_global_size(0) +
           __candor_global_id(0);
  }

  template <class = void> void print_text(const char* text) const {
    while (*text) {
      std::uint64_t bits = 0;
      std::uint32_t length = 0;
      for (; length < sizeof bits && *text; ++length)
        bits |= std::uint64_t{static_cast<unsigned char>(*text++)} << 8 * length;
      add(entry::text, bits, length);
    }
  }

  static std::uintptr_t address_of(const volatile void* pointer) { return reinterpret_cast<std::uintptr_t>(pointer); }

  template <class T> void print_list(const T& values, int count) const {
    for (int i = 0; i < count; ++i) {
      print_text(i == 0 ? "{" : ", ");
      print(+values[i]); // The plus prints an element of one byte as a number.
    }
    print_text("}");
  }

  template <class T> void print(const T& x) const {
    if constexpr (std::is_same_v<T, bool>)
      print_text(x ? "true" : "false");
    else if constexpr (std::is_integral_v<T> && sizeof(T) == 1)
      add(entry::text, static_cast<unsigned char>(x), 1);
    else if constexpr (std::is_integral_v<T>)
      add(std::is_signed_v<T> ? entry::signed_integer : entry::unsigned_integer, static_cast<std::uint64_t>(x),
          sizeof(T));
    else if constexpr (std::is_same_v<T, double>)
      add(entry::float64, __builtin_bit_cast(std::uint64_t, x));
    else if constexpr (candor::detail::is_real<T>)
      add(entry::float32, __builtin_bit_cast(std::uint32_t, static_cast<float>(x)));
    else if constexpr (std::is_same_v<T, stream_manipulator>)
      add(entry::manipulator, static_cast<std::uint64_t>(x));
    else if constexpr (std::is_same_v<T, candor::detail::stream_setting>)
      add(x.kind, static_cast<std::uint64_t>(x.value));
    else if constexpr (candor::detail::has_elements<T>)
      print_list(x, candor::detail::shape_of<T>::count);
    else if constexpr (std::is_convertible_v<const T&, const char*> && !std::is_class_v<T>)
      print_text(x);
    else if constexpr (std::is_convertible_v<const T&, const volatile void*>)
      add(entry::pointer, address_of(x));
    else if constexpr (std::is_enum_v<T>)
      print(+static_cast<std::underlying_type_t<T>>(x));
    else
      print_index(x);
  }

  template <int D> void print_index(const id<D>& x) const { print_list(x, D); }
  template <int D> void print_index(const range<D>& x) const { print_list(x, D); }
  template <int D, bool W> void print_index(const item<D, W>& x) const {
    print_pair("item(id ", x.get_id(), " of ", x.get_range());
  }
  template <int D> void print_index(const nd_range<D>& x) const {
    print_pair("nd_range(global ", x.get_global_range(), ", local ", x.get_local_range());
  }
  template <int D> void print_index(const nd_item<D>& x) const {
    print_pair("nd_item(global ", x.get_global_id(), ", local ", x.get_local_id());
  }
  template <int D> void print_index(const h_item<D>& x) const {
    print_pair("h_item(global ", x.get_global_id(), ", local ", x.get_local_id());
  }
  template <int D> void print_index(const group<D>& x) const {
    print_pair("group(id ", x.get_group_id(), " of ", x.get_group_range());
  }

  template <class A, class B> void print_pair(const char* start, const A& a, const char* middle, const B& b) const {
    *this << start << a << middle << b << ')';
  }

  candor::detail::stream_log* impl_;
  std::uint32_t* kernel_count_;
  std::size_t total_;
  std::size_t per_work_item_;
};

template <class T, candor::detail::when<candor::detail::is_printable<T>>>
const stream& operator<<(const stream& out, const T& value) {
  out.print(value);
  return out; // NOLINT(bugprone-return-const-ref-from-parameter): the standard has this signature
}

} // namespace sycl

template <> struct std::hash<sycl::stream> : candor::detail::hash_by_identity<sycl::stream> {};
