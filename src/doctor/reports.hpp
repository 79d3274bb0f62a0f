// The results of probing one backend, library or device. The runtime fills them in for its own process, and
// candor-probe sends them as JSON. The names of their fields are part of the snapshot format.
#pragma once

#include "support/backend_table.hpp"

#include <candor/diagnostic.hpp>

#include <cstdint>
#include <optional>
#include <string_view>

namespace candor::doctor {

/// How a child process has ended.
struct Ending {
  enum class Kind { answered, crashed, hung };

  Kind kind = Kind::answered;
  std::string how;    ///< such as "died of signal 6 (Aborted)"
  std::string output; ///< the end of what it printed
};

struct DeviceReport {
  std::string id;
  std::string type; ///< `cpu`, `gpu` or `fpga`
  std::string platform;
  std::string name;
  std::string version;
  std::string driver;
  uint32_t vendor_id = 0;
  std::string pci_address; ///< such as "0000:01:00", or empty if the driver does not report it
  std::string no_kernels;
  bool hidden = false; ///< whether ONEAPI_DEVICE_SELECTOR hides it
  std::vector<Diagnostic::Entry> details;
};

struct BackendReport {
  std::string name;
  bool asked = true;   ///< false if ONEAPI_DEVICE_SELECTOR hides the whole backend
  bool loaded = false; ///< whether both the adapter and the vendor's library have loaded
  uint32_t platform_count = 0;
  std::vector<DeviceReport> devices;
  std::vector<Diagnostic> problems;
  std::vector<std::string> libraries; ///< the resolved paths of all libraries in the process after loading
  Ending ending;

  /// Returns the number of the first error from the vendor's driver, or 0.
  long long native_error() const;

  /// Returns the path of the loaded library whose file name begins with `start`, or an empty string.
  std::string library(std::string_view start) const;

  /// Whether a problem's message, or the driver's output, contains these words.
  bool mentions(std::string_view words) const;
};

struct LibraryReport {
  std::string error; ///< the dynamic loader's error, or empty if the library loads
  std::string file;  ///< the library's path, with links resolved
  uint32_t opencl_platforms = 0;
  Ending ending;
  std::string why_no_platform; ///< the rest of a sentence about an OpenCL driver that has none

  bool loads() const { return error.empty() && ending.kind == Ending::Kind::answered; }
};

/// The result of a small job, such as running a kernel or opening a device node.
struct Outcome {
  int number = 0;
  std::optional<Diagnostic> failure;
  Ending ending;
};

/// This is the outcome's `number` if the kernels ran, but the device has no `malloc_shared`.
inline constexpr int lacks_shared_usm = 1;

/// Logs a backend's state for CANDOR_LOG=info, and counts the backend for `log_total`.
void log_backend(const BackendReport& report);

/// Logs how many adapters have loaded. It logs nothing if no further backend has been tried since its last call.
void log_total();

std::string encode(const BackendReport& report);
std::string encode(const LibraryReport& report);
std::string encode(const Outcome& outcome);

/// Parses a report. A missing field keeps its default value. Throws a `std::exception` if the text is damaged.
template <class Report> Report decode(std::string_view json);

} // namespace candor::doctor

namespace candor::detail {

/// Returns the BackendReport of a backend in this process, as JSON. The runtime exports it for candor-probe.
std::string report_backend(std::string_view name);

} // namespace candor::detail
