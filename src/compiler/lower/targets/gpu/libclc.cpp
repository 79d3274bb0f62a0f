#include "compiler/lower/targets/gpu/libclc.hpp"

#include "compiler/lower/ir/linking.hpp"
#include "compiler/lower/passes/math.hpp"

namespace candor::lower {

bool name_math_as_opencl(Module& module) {
  bool found = false;
  for (Function& function : module) {
    if (function.use_empty() || !is_math_function(function)) continue;
    const StringRef stem = math_stem(function);
    std::string name = format("_Z{}{}", stem.size(), stem.str());
    for (const Type* type : function.getFunctionType()->params())
      name += type->isFloatTy() ? "f" : type->isDoubleTy() ? "d" : type->isPointerTy() ? "Pi" : "i";
    function.setName(name);
    found = true;
  }
  return found;
}

void link_libclc(Module& module, StringRef library) {
  math_to_calls(module);
  if (name_math_as_opencl(module)) link_library(module, library);
  for (Function& function : module) {
    function.removeFnAttr("target-cpu");
    function.removeFnAttr("target-features");
  }
}

} // namespace candor::lower
