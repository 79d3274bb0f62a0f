#include "cli/cache.hpp"

#include "diagnostic/json_tree.hpp"
#include "diagnostic/settings.hpp"
#include "diagnostic/text.hpp"
#include "toolchain/cache_folder.hpp"

#include <iostream>

namespace candor::cli {

int show_cache(const CacheOptions& options) {
  const std::string folder = settings::cache_folder();
  if (folder.empty()) {
    std::cerr << format("there is no kernel cache, since neither {} nor HOME is set\n", settings::cache_dir.name);
    return 1;
  }
  if (const std::error_code error = options.clear ? cache::shrink(folder, 0) : std::error_code()) {
    std::cerr << format("cannot clear the kernel cache {}: {}\n", folder, error.message());
    return 1;
  }
  const std::vector<cache::File> files = cache::files_in(folder);
  const std::string flaw = cache::why_untrusted(folder);
  if (options.json) {
    const Json facts{{"folder", folder},
                     {"entries", files.size()},
                     {"bytes", cache::bytes_of(files)},
                     {"limit", cache::limit_in_bytes()},
                     {"untrusted", flaw}};
    std::cout << dump(facts, 2) << '\n';
    return 0;
  }
  std::cout << format("folder   {}\nentries  {}\nsize     {}\nlimit    {}\n", folder, files.size(),
                      describe_bytes(cache::bytes_of(files)), describe_bytes(cache::limit_in_bytes()));
  if (!flaw.empty()) std::cout << format("It is not used, since {}.\n", flaw);
  return 0;
}

} // namespace candor::cli
