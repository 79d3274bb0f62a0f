#include "runtime/scheduling/transfer_queue.hpp"

#include <map>

namespace candor::runtime {
namespace {

struct TransferQueues {
  std::mutex mutex;
  std::map<const Device*, std::shared_ptr<StreamGroup>> by_device;
};

} // namespace

std::shared_ptr<StreamGroup> transfer_queue(Device& device) {
  auto& [mutex, by_device] = never_destroyed<TransferQueues>();
  const std::lock_guard lock(mutex);
  std::shared_ptr<StreamGroup>& queue = by_device[&device];
  if (!queue) queue = std::make_shared<StreamGroup>(device, std::make_shared<ErrorSink>(nullptr), /*traits=*/0);
  return queue;
}

void close_transfer_queue(const Device& device) {
  auto& [mutex, by_device] = never_destroyed<TransferQueues>();
  std::unique_lock lock(mutex);
  const auto entry = by_device.extract(&device);
  lock.unlock(); // Destroying the queue calls the driver.
}

} // namespace candor::runtime
