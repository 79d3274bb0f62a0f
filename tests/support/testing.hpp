#pragma once

#include "support/skip.hpp"

#include <sycl/sycl.hpp>

#include <doctest/doctest.h>

#include <ostream>
#include <source_location>

/// An array that both the host and the queue's device can use.
template <class T> class Shared : public std::vector<T, sycl::usm_allocator<T, sycl::usm::alloc::shared>> {
public:
  Shared(const sycl::queue& queue, size_t count, const T& value = T()) : Shared::vector(count, value, queue) {}
};

/// The first index at which `values` differs from `expected(index)`, or -1. Empty `values` are wrong at index 0,
/// so that a check of no values cannot pass.
template <class Values, class Expected> std::ptrdiff_t first_wrong(const Values& values, const Expected& expected) {
  const size_t count = values.size();
  if (count == 0) return 0;
  for (size_t i = 0; i < count; ++i)
    if (!(values[i] == static_cast<std::decay_t<decltype(values[i])>>(expected(i))))
      return static_cast<std::ptrdiff_t>(i);
  return -1;
}

#define CHECK_EACH(values, i, ...)                                                                                     \
  CHECK(first_wrong(values, [&]([[maybe_unused]] size_t i) { return __VA_ARGS__; }) == -1)

/// What `action` throws; the code is "no failure" if it does not.
template <class Action> candor::Diagnostic failure_of(const Action& action) {
  try {
    action();
  } catch (const sycl::exception& error) {
    CHECK(error.code() == error.diagnostic().errc);
    CHECK(error.what() == error.diagnostic().text());
    return error.diagnostic();
  }
  return {.code = "no failure"};
}

/// Checks that a statement fails with a code and an errc, and that the report names the statement's line.
#define FAILURE(code, error, ...) expect_failure(code, sycl::errc::error, failure_of([&] { __VA_ARGS__; }))

inline candor::Diagnostic expect_failure(const std::string& code, sycl::errc errc, const candor::Diagnostic& failure,
                                         std::source_location where = std::source_location::current()) {
  INFO("line ", where.line(), ": ", failure.text());
  CHECK(failure.code == code);
  CHECK(failure.errc == errc);
  CHECK(failure.file == where.file_name());
  CHECK(failure.line + 8 > where.line()); // a statement may take a few lines
  CHECK(failure.line < where.line() + 8);
  return failure;
}

inline bool mentions(const candor::Diagnostic& failure, const std::string& text) {
  return failure.text().find(text) != std::string::npos;
}

/// Whether the default device's kernels are SPIR-V, and compiled in the end by a driver.
inline bool runs_spirv() {
  const sycl::backend backend = sycl::device().get_backend();
  return backend == sycl::backend::opencl || backend == sycl::backend::level_zero;
}

inline bool has_sub_groups_of(size_t size) {
  return std::ranges::count(sycl::device().get_info<sycl::info::device::sub_group_sizes>(), size) != 0;
}

inline void skip_without_sub_groups_of(size_t size) {
  skip_unless(has_sub_groups_of(size), "the device has no sub-groups of " + std::to_string(size));
}

/// Skips the running case if `T` is `half` or `double`, and the default device lacks that type's aspect.
template <class T> void skip_without_type() {
  if constexpr (std::is_same_v<T, sycl::half>)
    skip_unless(sycl::device().has(sycl::aspect::fp16), "the device lacks fp16");
  if constexpr (std::is_same_v<T, double>) skip_unless(sycl::device().has(sycl::aspect::fp64), "the device lacks fp64");
}

/// Runs `function` in a kernel, on arguments that lowering cannot know.
template <class Function, class... Args> auto on_device(const Function& function, Args... arguments) {
  sycl::queue queue;
  using Result = decltype(function(arguments...));
  Shared<std::conditional_t<std::is_same_v<Result, bool>, int, Result>> result(queue, 1);
  queue.single_task([=, out = result.data()] { *out = function(arguments...); }).wait();
  return static_cast<Result>(result[0]);
}

template <class Function, class Argument> bool is_as_on_host(const Function& function, Argument argument) {
  return on_device(function, argument) == function(argument);
}
