// What a look at one backend, one library or one device gives. The runtime fills these in for its own process, and
// candor-probe sends them as JSON.
#pragma once

#include <candor/diagnostic.hpp>

#include <cstdint>
#include <optional>
#include <string_view>

namespace candor::doctor {

/// In the order in which their devices are listed and, at equal scores, preferred.
struct BackendName {
  std::string_view name;
  std::string_view title; ///< in logs
  const char* log_setting;
};
inline constexpr BackendName backend_names[] = {{"cuda", "CUDA", "UR_LOG_CUDA"},
                                                {"hip", "HIP", "UR_LOG_HIP"},
                                                {"level_zero", "Level Zero", "UR_LOG_LEVEL_ZERO"},
                                                {"cpu", "Native CPU", "UR_LOG_NATIVE_CPU"},
                                                {"opencl", "OpenCL", "UR_LOG_OPENCL"},
                                                {"offload", "Offload", "UR_LOG_OFFLOAD"}};

/// How a child process went.
struct Ending {
  enum class Kind { answered, crashed, hung };

  Kind kind = Kind::answered;
  std::string how;    ///< "died of signal 6 (Aborted)"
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
  std::string pci_address; ///< "0000:01:00", if the driver tells it
  std::string no_kernels;
  bool hidden = false; ///< by ONEAPI_DEVICE_SELECTOR
  std::vector<Diagnostic::Entry> details;
};

struct BackendReport {
  std::string name;
  bool asked = true;   ///< false if ONEAPI_DEVICE_SELECTOR hides all of it
  bool loaded = false; ///< the adapter and the vendor's library
  uint32_t platform_count = 0;
  std::vector<DeviceReport> devices;
  std::vector<Diagnostic> problems;
  std::vector<std::string> libraries; ///< the files in the process afterwards, with their links resolved
  Ending ending;

  /// The first error of the vendor's driver; 0 if there is none.
  long long native_error() const;

  /// The path of a library in the process whose file name starts so, or nothing.
  std::string library(std::string_view start) const;

  /// Whether a problem, or what the driver printed, has these words.
  bool mentions(std::string_view words) const;
};

struct LibraryReport {
  std::string error; ///< the dynamic loader's; empty if it loads
  std::string file;  ///< with its links resolved
  uint32_t opencl_platforms = 0;
  Ending ending;

  bool loads() const { return error.empty() && ending.kind == Ending::Kind::answered; }
};

/// Of a small job: running a kernel, opening a device node, asking for a number.
struct Outcome {
  int number = 0;
  std::optional<Diagnostic> failure;
  Ending ending;
};

/// The `number` of kernels that have run on a device without `malloc_shared`.
inline constexpr int lacks_shared_usm = 1;

/// Logs what CANDOR_LOG=info promises of a backend, and counts it for the total.
void log_backend(const BackendReport& report);

/// At the end of a search through the backends. Says nothing if none has been asked since the last.
void log_total();

std::string encode(const BackendReport& report);
std::string encode(const LibraryReport& report);
std::string encode(const Outcome& outcome);

/// Throws a `std::exception` if the text is damaged. A missing field keeps its default.
template <class Report> Report decode(std::string_view json);

} // namespace candor::doctor

namespace candor::detail {

/// The runtime's BackendReport for a backend in this process, as JSON. It is for candor-probe.
std::string report_backend(std::string_view name);

} // namespace candor::detail
