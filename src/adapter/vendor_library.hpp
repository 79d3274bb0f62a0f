// Opens a vendor's library at run time, and wraps its functions.
#pragma once

#include "adapter/support.hpp"

#include <dlfcn.h>
#include <vector>

namespace candor::adapter {

/// A vendor's function that has no error result.
template <class Returned, class... Parameters> struct PlainFunction {
  const char* name;
  Returned (*unchecked)(Parameters...) = nullptr;
};

/// A vendor's function that returns zero for success. `ErrorFor` makes an Error from any other result and the
/// function's name.
template <auto ErrorFor, class Result, class... Parameters> struct VendorFunction {
  const char* name;
  Result (*unchecked)(Parameters...) = nullptr;

  /// Calls the function, and throws if it fails.
  void operator()(Parameters... arguments) const { check(unchecked(arguments...)); }

  void check(Result result) const {
    if (result != Result{}) throw ErrorFor(result, name);
  }

  /// Calls a function that answers a question. Returns false for the result `no`, and throws for any other failure.
  bool is_true(Result no, Parameters... arguments) const {
    const Result result = unchecked(arguments...);
    if (result != no) check(result);
    return result != no;
  }
};

class VendorLibrary {
public:
  /// Opens the first of these files that loads, and never closes it. If none loads, it throws the loader's reason for
  /// each.
  explicit VendorLibrary(const std::vector<std::string>& files) {
    std::string reasons;
    for (const std::string& file : files) {
      handle_ = dlopen(file.c_str(), RTLD_NOW);
      if (handle_) return;
      reasons += std::string(dlerror()) + "\n";
    }
    throw Error{CANDOR_ERROR_ABSENT, reasons};
  }

  explicit VendorLibrary(const char* file) : VendorLibrary(std::vector<std::string>{file}) {}

  /// Loads a function that only some releases have. It stays null in the others.
  template <class Function> void load_if_present(const char* symbol, Function& function) const {
    function.unchecked = reinterpret_cast<decltype(function.unchecked)>(dlsym(handle_, symbol));
  }

  template <class Function> void require(const char* symbol, Function& function) const {
    load_if_present(symbol, function);
    if (!function.unchecked) throw Error{CANDOR_ERROR_ABSENT, dlerror()};
  }

private:
  void* handle_ = nullptr;
};

} // namespace candor::adapter
