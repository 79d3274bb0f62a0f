// A vendor's library, opened at run time, and its functions.
#pragma once

#include "adapter/support.hpp"

#include <dlfcn.h>
#include <vector>

namespace candor::adapter {

/// A function that reports no error.
template <class Returned, class... Parameters> struct PlainFunction {
  const char* name;
  Returned (*unchecked)(Parameters...) = nullptr;
};

/// A function that returns a zero for success. `ErrorFor` makes an Error of any other result and the function's name.
template <auto ErrorFor, class Result, class... Parameters> struct VendorFunction {
  const char* name;
  Result (*unchecked)(Parameters...) = nullptr;

  /// Throws on failure.
  void operator()(Parameters... arguments) const { check(unchecked(arguments...)); }

  void check(Result result) const {
    if (result != Result{}) throw ErrorFor(result, name);
  }

  /// For a query that answers no with the result `no`.
  bool says_yes(Result no, Parameters... arguments) const {
    const Result result = unchecked(arguments...);
    if (result != no) check(result);
    return result != no;
  }
};

class VendorLibrary {
public:
  /// Opens the first of these files that it can, for good. If none, the error has the loader's reason for each.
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

  /// For a function that only some releases have: it stays null in the others.
  template <class Function> void look_for(const char* symbol, Function& function) const {
    function.unchecked = reinterpret_cast<decltype(function.unchecked)>(dlsym(handle_, symbol));
  }

  template <class Function> void require(const char* symbol, Function& function) const {
    look_for(symbol, function);
    if (!function.unchecked) throw Error{CANDOR_ERROR_ABSENT, dlerror()};
  }

private:
  void* handle_ = nullptr;
};

} // namespace candor::adapter
