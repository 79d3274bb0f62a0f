#include "runtime/checks/blocks.hpp"

#include <bit>
#include <cstring>
#include <map>

namespace candor::runtime {
namespace {

constexpr size_t smallest_block = 256;
constexpr size_t chunk_bytes = 1 << 16;
constexpr size_t max_shared_bytes = size_t{1} << 30;

struct BlockPool {
  std::mutex mutex;
  std::map<std::tuple<Device*, candor_usm_kind, size_t>, std::vector<std::byte*>> spare;
  size_t shared_bytes = 0;
};

} // namespace

void BlockReturner::operator()(std::byte* block) const noexcept {
  BlockPool& pool = immortal<BlockPool>();
  const std::lock_guard lock(pool.mutex);
  pool.spare.find({device, kind, bytes})->second.push_back(block);
}

Block take_block(Device& device, candor_usm_kind kind, size_t bytes) {
  bytes = std::max(bytes, smallest_block);
  const size_t step = std::max(std::bit_floor(bytes) / 4, smallest_block); // so that sizes repeat
  bytes = (bytes + step - 1) / step * step;
  BlockPool& pool = immortal<BlockPool>();
  const std::lock_guard lock(pool.mutex);
  std::vector<std::byte*>& spare = pool.spare[{&device, kind, bytes}];
  if (spare.empty()) {
    const size_t count = std::max<size_t>(chunk_bytes / bytes, 1);
    const bool is_shared = kind == CANDOR_USM_SHARED;
    if (is_shared && count * bytes > max_shared_bytes - pool.shared_bytes) return {};
    spare.reserve(spare.capacity() + count); // so that giving back cannot fail
    void* chunk = nullptr;
    const candor_status status = device.adapter.usm_allocate(device.session(), kind, count * bytes, &chunk);
    if (status && is_shared) return {};
    if (status) raise(device.allocation_failure(status, count * bytes, "the records of checked mode"));
    if (is_shared) std::memset(chunk, 0, count * bytes), pool.shared_bytes += count * bytes;
    for (size_t i = 0; i < count; ++i) spare.push_back(static_cast<std::byte*>(chunk) + i * bytes);
  }
  Block block(spare.back(), {&device, kind, bytes});
  spare.pop_back();
  return block;
}

} // namespace candor::runtime
