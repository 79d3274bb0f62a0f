#pragma once

namespace candor::cli {

struct CacheOptions {
  bool clear = false;
  bool json = false;
};

/// Runs `candor cache`, and returns the exit status.
int show_cache(const CacheOptions& options);

} // namespace candor::cli
