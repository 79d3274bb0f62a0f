// Other libraries' constructors call into this file before Candor's own have run, so all of its state is constant-
// initialised.
#include "runtime/devices/exit_handlers.hpp"

#include "runtime/base/libraries.hpp"
#include "runtime/base/shutdown.hpp"

#include <array>
#include <atomic>
#include <cstdlib>
#include <dlfcn.h>
#include <new>
#include <utility>

namespace candor::runtime {
namespace {

using ExitFunction = void(void*);

struct DriverHandler {
  ExitFunction* function;
  void* argument;
  void* library; ///< This is an address inside the library.
  bool is_at_exit = false;
  DriverHandler* next = nullptr;
};

constinit thread_local unsigned startup_depth = 0;
constinit std::array<std::atomic<void*>, 128> driver_libraries{};

enum class ProgramHandlers { none, registered, have_run };
constinit std::atomic<ProgramHandlers> program_handlers = ProgramHandlers::none;

// Only the thread that calls `exit` uses these.
constinit DriverHandler* first_postponed = nullptr;
constinit DriverHandler** postponed_end = &first_postponed;

int register_with_libc(ExitFunction* function, void* argument, void* library) {
  static auto* const next = [] {
    void* found = dlsym(RTLD_NEXT, "__cxa_atexit");
    return reinterpret_cast<decltype(&register_with_libc)>(found ? found : dlsym(RTLD_DEFAULT, "__cxa_atexit"));
  }();
  return next(function, argument, library);
}

/// An executable that is not position-independent registers some handlers with null.
bool is_executable(void* library) {
  const char* name = library ? Library(library).name() : "";
  return name && !*name;
}

bool is_driver(void* library) {
  const bool is_starting = startup_depth != 0 && !Library(&first_postponed).holds(library);
  for (std::atomic<void*>& slot : driver_libraries) {
    void* known = slot;
    if (!known && !is_starting) return false;
    if (!known && slot.compare_exchange_strong(known, library)) return true;
    if (known == library) return true;
  }
  return false;
}

/// The C library calls this at `exit`, or when the handler's library is unloaded.
void run_or_postpone(void* entry) {
  auto* const handler = static_cast<DriverHandler*>(entry);
  if (!handler->is_at_exit || program_handlers != ProgramHandlers::registered) {
    // A part of a driver that has started late, such as its compiler, may still be in use on a worker.
    if (handler->is_at_exit && !is_exiting()) finish_work();
    return handler->function(handler->argument);
  }
  // The library has to stay loaded until its handler has run.
  if (const char* name = Library(handler->library).name()) dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
  *postponed_end = handler;
  postponed_end = &handler->next;
}

void run_postponed(void*) {
  if (first_postponed) finish_work();
  program_handlers = ProgramHandlers::have_run;
  for (const DriverHandler* handler = first_postponed; handler; handler = handler->next)
    handler->function(handler->argument);
}

int register_for_driver(ExitFunction* function, void* argument, void* library) {
  void* const memory = std::malloc(sizeof(DriverHandler));
  if (!memory) return -1;
  auto* const handler = new (memory) DriverHandler{function, argument, library};
  if (const int error = register_with_libc(run_or_postpone, handler, library)) return error;
  // This second handler belongs to no library. So it runs just before the first at `exit`, and not at `dlclose`.
  register_with_libc([](void* entry) { static_cast<DriverHandler*>(entry)->is_at_exit = true; }, handler, nullptr);
  return 0;
}

} // namespace

DriverStartup::DriverStartup() noexcept { ++startup_depth; }
DriverStartup::~DriverStartup() { --startup_depth; }

extern "C" int candor_register_exit_handler(ExitFunction* function, void* argument, void* library) {
  if (is_executable(library)) {
    if (ProgramHandlers none = ProgramHandlers::none;
        program_handlers.compare_exchange_strong(none, ProgramHandlers::registered))
      register_with_libc(run_postponed, nullptr, nullptr);
  } else if (is_driver(library)) {
    return register_for_driver(function, argument, library);
  }
  return register_with_libc(function, argument, library);
}

} // namespace candor::runtime

// The version is not the default one, so only the dynamic loader binds to it, and programs are linked as without it.
#ifdef CANDOR_HAS_SYMBOL_VERSIONS
asm(".symver candor_register_exit_handler, __cxa_atexit@GLIBC_2.2.5");
#endif
