// Catches a kernel's atomic on host USM. The memory is read-only when a kernel starts, and each page is opened at its
// first write, unless that instruction has x86's lock prefix.
#include "stand_ins/level_zero/engine.hpp"

#include <csignal>
#include <sys/mman.h>
#include <ucontext.h>

namespace stand_in {
namespace {

constexpr size_t page_bytes = 4096;
constexpr size_t arena_bytes = 64 << 20;

uintptr_t arena = 0;
size_t used = 0;
struct sigaction earlier;

void on_fault(int, siginfo_t* info, void* context) {
  constexpr unsigned char lock_prefix = 0xf0;
  const auto address = reinterpret_cast<uintptr_t>(info->si_addr);
  if (address - arena >= arena_bytes) {
    sigaction(SIGSEGV, &earlier, nullptr); // the fault comes again
    return;
  }
  const greg_t instruction = static_cast<ucontext_t*>(context)->uc_mcontext.gregs[REG_RIP];
  require(*reinterpret_cast<const unsigned char*>(instruction) != lock_prefix, "AtomicAccessViolation on host memory");
  mprotect(reinterpret_cast<void*>(address / page_bytes * page_bytes), page_bytes, PROT_READ | PROT_WRITE);
}

size_t whole_pages(size_t bytes) { return (bytes + page_bytes - 1) / page_bytes * page_bytes; }

} // namespace

bool watches_atomics() {
  static const bool watches = !model().has_host_atomics && number_from("STAND_IN_WATCH_ATOMICS", 0) != 0;
  return watches;
}

void* allocate_watched(size_t bytes) {
  if (arena == 0) {
    void* block = nullptr;
    check(engine().table.usm_allocate(engine().session, CANDOR_USM_HOST, arena_bytes + page_bytes, &block));
    arena = whole_pages(reinterpret_cast<uintptr_t>(block));
    struct sigaction action{};
    action.sa_sigaction = on_fault;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGSEGV, &action, &earlier);
  }
  const uintptr_t address = arena + used;
  used += whole_pages(bytes);
  require(used <= arena_bytes, "the watched host memory suffices");
  return reinterpret_cast<void*>(address);
}

void watch_for_atomics() { mprotect(reinterpret_cast<void*>(arena), used, PROT_READ); }

} // namespace stand_in
