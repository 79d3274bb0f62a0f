// The functions of sycl_ext_oneapi_enqueue_functions that are no templates.
#include <sycl/ext/oneapi/experimental/enqueue_functions.hpp>

namespace sycl::ext::oneapi::experimental {

using candor::detail::command_target;

void memcpy(command_target target, void* to, const void* from, std::size_t bytes) {
  target.add([&](handler& group) { group.memcpy(to, from, bytes, target.where); });
}

void memset(command_target target, void* to, int value, std::size_t bytes) {
  target.add([&](handler& group) { group.memset(to, value, bytes, target.where); });
}

void prefetch(command_target target, const void* address, std::size_t bytes) {
  target.add([&](handler& group) { group.prefetch(address, bytes, target.where); });
}

void mem_advise(command_target target, const void* address, std::size_t bytes, int advice) {
  target.add([&](handler& group) { group.mem_advise(address, bytes, advice, target.where); });
}

void barrier(command_target target) {
  target.add([&](handler& group) { group.ext_oneapi_barrier(target.where); });
}

void partial_barrier(command_target target, const std::vector<event>& events) {
  target.add([&](handler& group) { group.ext_oneapi_barrier(events, target.where); });
}

} // namespace sycl::ext::oneapi::experimental
