#pragma once

namespace candor::cli {

struct CacheOptions {
  bool clear = false;
  bool json = false;
};

/// `candor cache`. Returns the exit status.
int show_cache(const CacheOptions& options);

} // namespace candor::cli
