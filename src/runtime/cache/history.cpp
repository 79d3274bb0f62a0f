#include "runtime/cache/history.hpp"

#include "runtime/base/failure.hpp"

#include <algorithm>
#include <map>
#include <mutex>

namespace candor::runtime {
namespace {

constexpr ptrdiff_t max_requests_per_kernel = 8;

/// The lists that this process has read. In the cache, each request is one line.
struct Histories {
  std::vector<LowerRequest>& at(Hash key) {
    if (const auto known = by_key.find(key.hex()); known != by_key.end()) return known->second;
    std::vector<LowerRequest> requests;
    if (const std::optional<CacheEntry> entry = read_from_cache(key, "history"))
      for (const std::string& line : items_of(entry->description.c_str(), '\n'))
        requests.push_back(decode_request(line));
    return by_key[key.hex()] = std::move(requests);
  }

  std::mutex mutex;
  std::map<std::string, std::vector<LowerRequest>> by_key;
};

} // namespace

std::vector<LowerRequest> earlier_requests(Hash images, const Device& device) {
  Histories& histories = never_destroyed<Histories>();
  const std::lock_guard lock(histories.mutex);
  return histories.at(key_for(images, device, device.id));
}

void remember_request(Hash images, const Device& device, const LowerRequest& request) {
  const Hash key = key_for(images, device, device.id);
  Histories& histories = never_destroyed<Histories>();
  const std::lock_guard lock(histories.mutex);
  std::vector<LowerRequest>& requests = histories.at(key);
  const auto is_same = [&](const LowerRequest& other) {
    return other.kernel == request.kernel && other.variant == request.variant &&
           other.variant.scalars == request.variant.scalars;
  };
  if (std::ranges::any_of(requests, is_same)) return;
  if (std::ranges::count(requests, request.kernel, &LowerRequest::kernel) >= max_requests_per_kernel)
    requests.erase(std::ranges::find(requests, request.kernel, &LowerRequest::kernel));
  requests.push_back(request);

  CacheEntry entry;
  for (const LowerRequest& each : requests) entry.description += encode(each) + '\n';
  write_to_cache(key, "history", entry);
}

} // namespace candor::runtime
