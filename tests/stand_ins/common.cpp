#include "stand_ins/common.hpp"

/// For tests, which find it with `dlsym`: how often a function was called, or something was noted.
extern "C" int stand_in_count(const char* name) {
  const std::lock_guard lock(stand_in::calls().mutex);
  return stand_in::calls().calls[name];
}
