// The floating-point environment of an x86-64 thread: its rounding mode, flush-to-zero, traps and exception flags.
#pragma once

#include <cfenv>
#include <cstdint>
#include <xmmintrin.h>

namespace candor::adapter {

/// Gives the calling thread the default environment for as long as this object lives, and then puts the thread's own
/// back, with the exception flags that it had. A thread that is started in between inherits the default.
///
/// `fegetenv` and `fesetenv` take hundreds of cycles, so they are called only if the x87 unit has to change. Kernels
/// compute with SSE, but parts of the C library use that unit too.
class DefaultFloatEnvironment {
public:
  DefaultFloatEnvironment() noexcept {
    if (x87_.control != default_x87_control)
      std::fesetenv(FE_DFL_ENV);
    else if ((sse_ & ~sse_flags) != default_sse_control)
      _mm_setcsr(default_sse_control);
  }

  DefaultFloatEnvironment(const DefaultFloatEnvironment&) = delete;
  DefaultFloatEnvironment& operator=(const DefaultFloatEnvironment&) = delete;

  ~DefaultFloatEnvironment() {
    if (read_x87() != x87_) {
      std::fenv_t environment;
      std::fegetenv(&environment);
      environment.__control_word = x87_.control;
      environment.__status_word = x87_.flags;
      std::fesetenv(&environment);
    }
    if (_mm_getcsr() != sse_) _mm_setcsr(sse_);
  }

private:
  static constexpr unsigned default_sse_control = 0x1f80;
  static constexpr unsigned sse_flags = 0x3f;
  static constexpr uint16_t default_x87_control = 0x37f;
  static constexpr uint16_t x87_flags = 0x3f;

  struct X87 {
    uint16_t control;
    uint16_t flags;

    bool operator==(const X87&) const = default;
  };

  static X87 read_x87() noexcept {
    X87 state{};
    asm volatile("fnstcw %0; fnstsw %1" : "=m"(state.control), "=a"(state.flags));
    state.flags &= x87_flags;
    return state;
  }

  unsigned sse_ = _mm_getcsr();
  X87 x87_ = read_x87();
};

} // namespace candor::adapter
