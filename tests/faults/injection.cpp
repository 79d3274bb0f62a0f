#include "faults/injection.hpp"

#include <fstream>
#include <sys/mman.h>
#include <thread>
#include <unistd.h>

extern "C" [[gnu::weak]] void __lsan_do_leak_check();

namespace faults {
namespace {

thread_local bool is_exempt = false;
std::atomic<bool> is_out = false;

void* allocate(size_t bytes, size_t alignment) {
  if (!is_exempt && (is_out || allocation_fuse.blows())) {
    is_out = memory_stays_out.load();
    return nullptr;
  }
  void* memory = nullptr;
  return posix_memalign(&memory, std::max(alignment, alignof(std::max_align_t)), bytes) == 0 ? memory : nullptr;
}

void* or_throw(void* memory) { return memory ? memory : throw std::bad_alloc(); }

/// These tests lose failures on purpose, for which Candor would replace their exit status.
[[gnu::constructor]] void keep_exit_status() {
  const auto leave = [](int status, void*) {
    if (__lsan_do_leak_check) __lsan_do_leak_check();
    std::fflush(nullptr);
    _exit(status);
  };
  on_exit(leave, nullptr);
}

} // namespace

bool comes_true(const std::function<bool()>& condition) {
  for (int tries = 0; tries < 20'000; ++tries) {
    if (condition()) return true;
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return false;
}

Exempt::Exempt(bool exempt) : before_(std::exchange(is_exempt, exempt)) {}
Exempt::~Exempt() { is_exempt = before_; }

Listener::Listener() : printed_(memfd_create("printed", 0)), standard_error_(dup(STDERR_FILENO)) {
  dup2(printed_, STDERR_FILENO);
}

Listener::~Listener() {
  restore_memory();
  dup2(standard_error_, STDERR_FILENO);
  close(standard_error_);
  close(printed_);
}

void Listener::restore_memory() { is_out = false; }

void Listener::hear(const std::exception_ptr& error) {
  const Exempt exempt;
  restore_memory();
  const std::lock_guard lock(mutex_);
  try {
    std::rethrow_exception(error);
  } catch (const sycl::exception& thrown) {
    heard_ += (thrown.diagnostic().code.empty() ? "unexplained" : thrown.diagnostic().text()) + "\n";
  } catch (...) {
    heard_ += "unexplained\n";
  }
}

sycl::async_handler Listener::handler() {
  return [this](const sycl::exception_list& errors) {
    for (const std::exception_ptr& error : errors) hear(error);
  };
}

std::string Listener::text() {
  std::ifstream printed("/proc/self/fd/" + std::to_string(printed_));
  const std::lock_guard lock(mutex_);
  return heard_ + std::string(std::istreambuf_iterator<char>(printed), {});
}

bool Listener::comes_to_hear(std::string_view words) {
  return comes_true([&] { return text().find(words) != std::string::npos; });
}

} // namespace faults

void* operator new(size_t bytes) { return faults::or_throw(faults::allocate(bytes, 1)); }
void* operator new(size_t bytes, const std::nothrow_t&) noexcept { return faults::allocate(bytes, 1); }
void* operator new(size_t bytes, std::align_val_t alignment) {
  return faults::or_throw(faults::allocate(bytes, static_cast<size_t>(alignment)));
}
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t) noexcept { std::free(memory); }
void operator delete(void* memory, std::align_val_t) noexcept { std::free(memory); }
void operator delete(void* memory, size_t, std::align_val_t) noexcept { std::free(memory); }
