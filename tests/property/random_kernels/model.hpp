// The host's model of a device. One thread runs all work-items, as coroutines that suspend at each group function.
#pragma once

#include "arguments.hpp"

#include <algorithm>
#include <coroutine>
#include <numeric>
#include <span>
#include <utility>

namespace model {

/// A kernel without group functions is a plain function, which returns a null handle.
struct Task {
  struct promise_type { // NOLINT(readability-identifier-naming)
    Task get_return_object() { return {std::coroutine_handle<promise_type>::from_promise(*this)}; }
    static std::suspend_always initial_suspend() { return {}; }
    static std::suspend_always final_suspend() noexcept { return {}; }
    static void return_void() {}
    static void unhandled_exception() { std::terminate(); }
  };

  std::coroutine_handle<> handle;
};

struct Item {
  void* const* pointers = nullptr;
  u64 global_id = 0;
  u64 local_id = 0;
  u64 group_id = 0;
  u32 group_size = 1;
  u32 sub_group_size = 1;
  u32* local_memory = nullptr;
  bool waits_for_work_group = false;
  i64 operand = 0;             ///< It is the work-item's argument to the group function at which it waits.
  std::span<const i64> others; ///< These are the operands of its whole group, once all have arrived.
};

/// A work-item's view of its work-group or its sub-group.
struct Group {
  Item& item;
  bool is_work_group;

  u32 get_group_linear_id() const { return is_work_group ? item.group_id : item.local_id / item.sub_group_size; }
  u32 get_local_linear_id() const { return is_work_group ? item.local_id : item.local_id % item.sub_group_size; }
  u32 get_local_linear_range() const {
    if (is_work_group) return item.group_size;
    return std::min(item.sub_group_size, item.group_size - get_group_linear_id() * item.sub_group_size);
  }
};

/// Waits for the group, and then combines the operands of the work-items from `begin` to `end`.
template <class T, class Operation = sycl::plus<T>> struct Fold {
  Group group;
  T operand;
  u32 begin;
  u32 end;

  static bool await_ready() { return false; }
  void await_suspend(std::coroutine_handle<> /*self*/) const {
    group.item.waits_for_work_group = group.is_work_group;
    group.item.operand = static_cast<i64>(operand); // Operands of floating-point types are whole numbers.
  }
  T await_resume() const {
    const std::span<const i64> all = group.item.others;
    if (begin >= end || end > all.size()) return T();
    T result = static_cast<T>(all[begin]);
    for (u32 next = begin + 1; next < end; ++next) result = Operation()(result, static_cast<T>(all[next]));
    return result;
  }
};

template <class T, class Operation> Fold<T, Operation> reduce_over_group(Group group, T x, Operation /*operation*/) {
  return {group, x, 0, group.get_local_linear_range()};
}
template <class T, class Operation>
Fold<T, Operation> inclusive_scan_over_group(Group group, T x, Operation /*operation*/) {
  return {group, x, 0, group.get_local_linear_id() + 1};
}
template <class T> Fold<T> exclusive_scan_over_group(Group group, T x, sycl::plus<T> /*operation*/) {
  return {group, x, 0, group.get_local_linear_id()};
}
template <class T> Fold<T> select_from_group(Group group, T x, u32 source) { return {group, x, source, source + 1}; }
template <class T> Fold<T> group_broadcast(Group group, T x, u32 source) { return select_from_group(group, x, source); }
template <class T> Fold<T> shift_group_left(Group group, T x, u32 step) {
  return select_from_group(group, x, group.get_local_linear_id() + step);
}
template <class T> Fold<T> shift_group_right(Group group, T x, u32 step) {
  return select_from_group(group, x, group.get_local_linear_id() - step);
}
template <class T> Fold<T> permute_group_by_xor(Group group, T x, u32 mask) {
  return select_from_group(group, x, group.get_local_linear_id() ^ mask);
}
inline auto any_of_group(Group group, bool x) { return reduce_over_group(group, x, std::logical_or<>()); }
inline auto all_of_group(Group group, bool x) { return reduce_over_group(group, x, std::logical_and<>()); }
inline auto none_of_group(Group group, bool x) { return all_of_group(group, !x); }
inline auto group_barrier(Group group, memory_scope /*scope*/ = {}) { return any_of_group(group, false); }

inline void atomic_fence(memory_order /*order*/, memory_scope /*scope*/) {}

template <class T, memory_order, memory_scope> class atomic_ref { // NOLINT(readability-identifier-naming)
public:
  explicit atomic_ref(T& value) : value_(value) {}

  T load() const { return value_; }
  void store(T x) const { value_ = x; }
  T exchange(T x) const { return std::exchange(value_, x); }
  T fetch_add(T x) const { return exchange(static_cast<T>(static_cast<Wrapping>(value_) + x)); }
  T fetch_sub(T x) const { return exchange(static_cast<T>(static_cast<Wrapping>(value_) - x)); }
  T fetch_min(T x) const { return exchange(std::min(value_, x)); }
  T fetch_max(T x) const { return exchange(std::max(value_, x)); }
  T fetch_and(T x) const { return exchange(value_ & x); }
  T fetch_or(T x) const { return exchange(value_ | x); }
  T fetch_xor(T x) const { return exchange(value_ ^ x); }
  bool compare_exchange_weak(T& expected, T x) const { return compare_exchange_strong(expected, x); }
  bool compare_exchange_strong(T& expected, T x) const {
    const bool equal = std::exchange(expected, value_) == value_;
    if (equal) value_ = x;
    return equal;
  }

private:
  using Wrapping = std::conditional_t<std::is_integral_v<T>, u64, T>;
  T& value_;
};

using Kernel = Task (*)(Item&, const Arguments&);

/// Runs the work-items of one work-group to their end.
inline void run_group(Kernel kernel, const Arguments& arguments, std::span<Item> items) {
  std::vector<std::coroutine_handle<>> tasks;
  for (Item& item : items) tasks.push_back(kernel(item, arguments).handle);
  if (!tasks[0]) return;

  const auto share_operands = [](std::span<Item> group, std::vector<i64>& operands) {
    operands.clear();
    for (const Item& item : group) operands.push_back(item.operand);
    for (Item& item : group) item.others = operands;
  };
  std::vector<i64> of_work_group;
  std::vector<i64> of_sub_group;
  while (!tasks[0].done()) {
    share_operands(items, of_work_group);
    for (size_t first = 0; first < items.size(); first += items[0].sub_group_size) {
      const size_t count = std::min<size_t>(items[0].sub_group_size, items.size() - first);
      while (true) {
        for (size_t lane = 0; lane < count; ++lane) tasks[first + lane].resume();
        if (tasks[first].done() || items[first].waits_for_work_group) break;
        share_operands(items.subspan(first, count), of_sub_group);
      }
    }
  }
  for (const std::coroutine_handle<> task : tasks) task.destroy();
}

} // namespace model

template <memory_order, bool> void ask_host(model::Group group, const Arguments& a, u32 /*ticket*/) {
  a.mail[group.item.group_id] = next_mail(a.mail[group.item.group_id]);
}
