#pragma once

#include "support/testing.hpp"

#include <filesystem>

/// What the queue's work has done wrong.
inline candor::Diagnostic outcome(const sycl::queue& queue) {
  return failure_of([&] { queue.wait(); });
}

#define CHECK_SILENT(queue) CHECK(outcome(queue).text() == candor::Diagnostic{.code = "no failure"}.text())

/// The message of the next wait, whose report must name a line of the calling file.
inline std::string message_of(const sycl::queue& queue, const std::string& code,
                              std::source_location where = std::source_location::current()) {
  const candor::Diagnostic failure = outcome(queue);
  INFO("line ", where.line(), ": ", failure.text());
  CHECK(failure.code == code);
  CHECK(failure.file == where.file_name());
  if (code != "usm-race")
    CHECK(failure.fact("place").find(std::filesystem::path(where.file_name()).filename()) != std::string::npos);
  return failure.message;
}

inline bool is_cpu() { return sycl::device().get_backend() == sycl::backend::cpu; }
