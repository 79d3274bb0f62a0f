// The headers stop a kernel with this function if it breaks a limit of Candor's, whether or not NDEBUG is defined.
#pragma once

// NOLINTNEXTLINE(bugprone-reserved-identifier): glibc declares it only without NDEBUG
extern "C" void __assert_fail(const char*, const char*, unsigned, const char*) noexcept __attribute__((noreturn));
