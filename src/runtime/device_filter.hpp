// ONEAPI_DEVICE_SELECTOR.
#pragma once

#include <sycl/backend.hpp>
#include <sycl/info/device.hpp>

#include <optional>

namespace candor::runtime {

/// In the order of `sycl::backend`.
inline constexpr std::string_view backend_names[] = {"cpu", "cuda", "opencl", "level_zero", "hip", "offload"};

/// By one of those names, or `native_cpu`.
std::optional<sycl::backend> backend_named(const std::string& name);

class DeviceFilter {
public:
  static constexpr size_t max_length = 4096;

  /// Throws, pointing at the wrong part, unless `text` follows DPC++'s grammar.
  explicit DeviceFilter(std::string text);

  /// The one that the environment asks for, read once.
  static const DeviceFilter& current();

  /// `index` counts the devices of one backend. One of them is the local rank's.
  bool admits(sycl::backend backend, sycl::info::device_type type, unsigned index, bool is_ranks) const;

  /// False only if no device of that backend can be admitted, so that it need not be loaded.
  bool may_admit(sycl::backend backend) const;

  /// Whether a term admits devices of that backend by its name, and not only through `*`.
  bool asks_for(sycl::backend backend) const;

  /// "ONEAPI_DEVICE_SELECTOR=cuda:0"
  std::string setting() const;

private:
  struct Rule {
    bool discards = false;
    std::optional<sycl::backend> backend;
    std::optional<sycl::info::device_type> type;
    std::optional<unsigned> index;
    bool only_ranks = false;
    bool sub_devices = false; ///< no device has any, so the rule matches nothing

    bool covers(sycl::backend candidate) const { return !sub_devices && backend.value_or(candidate) == candidate; }
  };

  void parse_term(std::string_view term);
  void parse_device(Rule rule, std::string_view device);
  void parse();

  /// `part` points into the text. `replacement` is what it was most probably meant to be.
  [[noreturn]] void refuse(std::string_view part, const std::string& problem, const std::string& replacement) const;

  std::string text_;
  std::vector<Rule> rules_;
};

} // namespace candor::runtime
