// Parses ONEAPI_DEVICE_SELECTOR, and decides which devices it admits.
#pragma once

#include "runtime/devices/backend_names.hpp"

#include <sycl/info/device.hpp>

#include <optional>

namespace candor::runtime {

/// Finds a backend by one of `backend_names`, or by DPC++'s name `native_cpu`.
std::optional<sycl::backend> backend_named(const std::string& name);

class DeviceFilter {
public:
  static constexpr size_t max_length = 4096;

  /// Throws, pointing at the wrong part, unless `text` follows DPC++'s grammar.
  explicit DeviceFilter(std::string text);

  /// Returns the filter that the environment asks for. The variable is read once.
  static const DeviceFilter& current();

  /// `index` is the device's number in its backend. `is_ranks` says whether it is the device of this process's MPI
  /// rank.
  bool admits(sycl::backend backend, sycl::info::device_type type, unsigned index, bool is_ranks) const;

  /// Returns false only if no device of the backend can be admitted, so that the backend need not be loaded.
  bool may_admit(sycl::backend backend) const;

  /// Returns whether a term admits devices of that backend by its name, and not only through `*`.
  bool asks_for(sycl::backend backend) const;

  /// Returns the setting as the user wrote it, such as "ONEAPI_DEVICE_SELECTOR=cuda:0".
  std::string setting() const;

private:
  struct Rule {
    bool discards = false;
    std::optional<sycl::backend> backend;
    std::optional<sycl::info::device_type> type;
    std::optional<unsigned> index;
    bool only_ranks = false;
    bool sub_devices = false; ///< No backend lists sub-devices, so such a rule matches nothing.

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
