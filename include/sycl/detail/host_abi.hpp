// Objects of the standard library and Candor's own structures pass between a program and the runtime, so both must lay
// them out alike. This header refuses the flags that change those layouts, since the linker would not notice most of
// them.
#pragma once

#include <cstddef>

#ifndef __GLIBCXX__
#error "Candor's runtime is built with libstdc++, so code that uses SYCL needs it too: remove -stdlib=libc++"
#elif defined(_GLIBCXX_DEBUG)
#error                                                                                                                 \
    "_GLIBCXX_DEBUG changes the containers that Candor's runtime takes and returns: use -D_GLIBCXX_ASSERTIONS instead"
#elif !_GLIBCXX_USE_CXX11_ABI
#error "_GLIBCXX_USE_CXX11_ABI=0 changes the strings that Candor's runtime takes and returns: remove that definition"
#endif

namespace candor::detail {

struct packing_probe {
  char first;
  void* second;
};
static_assert(offsetof(packing_probe, second) == sizeof(void*),
              "-fpack-struct and #pragma pack change the structures that Candor's runtime takes and returns: remove "
              "the flag, or include SYCL's headers before the pragma");

} // namespace candor::detail
