// Keeps the drivers alive for the program's static destructors and exit handlers.
//
// Exit handlers run in the reverse order of their registration. A driver registers its own when it starts, which is
// later than the program's global objects, so it would be gone when their destructors submit work. The library
// therefore interposes `__cxa_atexit`, and at `exit` postpones the drivers' handlers until the executable's have run.
// That is the order that they would have if the drivers had started first.
//
// This has no effect where the dynamic loader finds another `__cxa_atexit` first: under a sanitizer, or in a program
// that gets Candor through another library.
#pragma once

namespace candor::runtime {

/// Encloses a call in which a driver may load or start a library. A library that registers an exit handler on this
/// thread meanwhile counts as a driver's from then on.
class DriverStartup {
public:
  DriverStartup() noexcept;
  DriverStartup(const DriverStartup&) = delete;
  DriverStartup& operator=(const DriverStartup&) = delete;
  ~DriverStartup();
};

} // namespace candor::runtime
