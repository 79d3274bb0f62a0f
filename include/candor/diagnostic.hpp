#pragma once

#include <sycl/detail/host_abi.hpp>
#include <sycl/errc.hpp>

#include <string>
#include <vector>

namespace candor {

/// A failure as data. Every `sycl::exception` has one: see `sycl::exception::diagnostic()`.
/// A field that does not apply is empty.
struct Diagnostic {
  struct Entry {
    std::string name;
    std::string value;
  };

  /// What the vendor's driver returned.
  struct Native {
    long long number = 0;
    std::string name; ///< `CUDA_ERROR_OUT_OF_MEMORY`; empty if no driver was at fault
    std::string call; ///< `cuMemAlloc`
  };

  std::string code; ///< stable, such as `too-many-groups`; `candor explain` takes it
  sycl::errc errc = sycl::errc::runtime;
  std::string message;
  std::string backend;
  std::string device;
  std::string kernel;
  std::string file; ///< the user's call that failed, or that submitted the work that failed
  unsigned line = 0;
  std::vector<Entry> facts; ///< values for programs, such as `given` and `allowed`; the text has them in prose
  std::vector<Entry> notes; ///< labelled lines of the text
  Native native;
  std::vector<std::string> fixes;
  std::vector<Diagnostic> causes; ///< failures beneath this one

  /// The value of a fact, or an empty string.
  std::string fact(const std::string& name) const;

  /// What `what()` returns. The first line stands alone.
  std::string text() const;

  /// One JSON object with the fields above.
  std::string json() const;
};

} // namespace candor
