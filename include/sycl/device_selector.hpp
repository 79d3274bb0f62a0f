#pragma once

#include <candor/source_location.hpp>
#include <sycl/aspect.hpp>
#include <sycl/detail/runtime.hpp>

#include <vector>

namespace candor::detail {

/// Every selector of the standard requires some aspects and denies others. Since the runtime knows which, it can say
/// why it rejected a device, and need not load the drivers that cannot have a match.
struct aspect_filter {
  static constexpr std::uint64_t bit(sycl::aspect aspect) noexcept {
    return std::uint64_t{1} << static_cast<int>(aspect);
  }

  int operator()(const sycl::device& candidate) const;

  std::uint64_t required = 0;
  std::uint64_t denied = 0;
  bool by_rank = false; ///< If true, the process's rank chooses among the devices with the best score.
};

/// This is the type of `gpu_selector_v` and its like. They are functions in DPC++, so programs also store them as
/// function pointers.
struct predefined_selector : aspect_filter {
  using function_type = int(const sycl::device&);

  template <sycl::aspect... Aspects> static constexpr predefined_selector requiring() noexcept {
    return {{(bit(Aspects) | ... | 0U)},
            [](const sycl::device& candidate) { return requiring<Aspects...>()(candidate); }};
  }

  constexpr operator function_type*() const noexcept { return function; }

  function_type* function;
};

runtime::Device* select_device(const aspect_filter& filter, source_location where);
runtime::Device* select_device(int (*score)(const void* selector, const sycl::device&), const void* selector,
                               source_location where);

/// This is true for the selector classes of SYCL 1.2.1, but not for a user's class that derives from one.
template <class T, class = void> inline constexpr bool is_standard_selector_class = false;
template <class T>
inline constexpr bool
    is_standard_selector_class<T, std::enable_if_t<std::is_same_v<T, typename T::standard_selector>>> = true;

template <class T> inline constexpr bool is_selector = std::is_invocable_r_v<int, const T&, const sycl::device&>;

template <class Selector> runtime::Device* select(const Selector& selector, source_location where) {
  if constexpr (std::is_same_v<Selector, aspect_filter> || std::is_same_v<Selector, predefined_selector>) {
    return select_device(selector, where);
  } else if constexpr (is_standard_selector_class<Selector>) {
    return select_device(Selector::filter, where);
  } else {
    const auto call = [&](const sycl::device& candidate) -> int { return selector(candidate); };
    return select_device(
        [](const void* self, const sycl::device& candidate) {
          return (*static_cast<const decltype(call)*>(self))(candidate);
        },
        &call, where);
  }
}

} // namespace candor::detail

namespace sycl {

inline constexpr auto default_selector_v = candor::detail::predefined_selector::requiring<>();
inline constexpr auto cpu_selector_v = candor::detail::predefined_selector::requiring<aspect::cpu>();
inline constexpr auto gpu_selector_v = candor::detail::predefined_selector::requiring<aspect::gpu>();
inline constexpr auto accelerator_selector_v = candor::detail::predefined_selector::requiring<aspect::accelerator>();

candor::detail::aspect_filter aspect_selector(const std::vector<aspect>& required,
                                              const std::vector<aspect>& denied = {});

template <class... Aspects, candor::detail::when<(std::is_same_v<Aspects, aspect> && ...)> = 0>
constexpr candor::detail::aspect_filter aspect_selector(Aspects... required) {
  return {(candor::detail::aspect_filter::bit(required) | ... | 0U)};
}

template <aspect First, aspect... Others> constexpr candor::detail::aspect_filter aspect_selector() {
  return aspect_selector(First, Others...);
}

// The following classes are the selectors of SYCL 1.2.1.

class device_selector {
public:
  virtual ~device_selector();
  virtual int operator()(const device& candidate) const = 0;
  device select_device(CANDOR_CALLER) const;
};

#define CANDOR_SELECTOR_CLASS(name)                                                                                    \
  class name : public device_selector {                                                                                \
  public:                                                                                                              \
    using standard_selector = name;                                                                                    \
    static constexpr candor::detail::aspect_filter filter = name##_v;                                                  \
    int operator()(const device& candidate) const override { return filter(candidate); }                               \
  };
CANDOR_SELECTOR_CLASS(default_selector)
CANDOR_SELECTOR_CLASS(cpu_selector)
CANDOR_SELECTOR_CLASS(gpu_selector)
CANDOR_SELECTOR_CLASS(accelerator_selector)
#undef CANDOR_SELECTOR_CLASS

} // namespace sycl
