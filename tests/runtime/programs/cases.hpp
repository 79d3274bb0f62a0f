// For programs whose cases each need a process of their own, since they may hang, or are about how the process ends.
#pragma once

#include <sycl/sycl.hpp>

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <future>
#include <map>
#include <string>
#include <unistd.h>

#define EXPECT(...) expect(__VA_ARGS__, __LINE__, #__VA_ARGS__)

inline void expect(bool holds, int line, const char* condition) {
  if (holds) return;
  std::fprintf(stderr, "line %d: %s\n", line, condition);
  std::_Exit(3);
}

using Cases = std::map<std::string, void (*)()>;

/// A case that hangs ends by SIGALRM.
inline void run_case(const Cases& cases, const char* name) {
  alarm(120);
  cases.at(name)();
}

inline sycl::queue in_order_queue() { return sycl::queue(sycl::property::queue::in_order()); }

template <class Task> sycl::event on_host(sycl::queue& queue, Task task) {
  return queue.submit([&](sycl::handler& group) { group.host_task(std::move(task)); });
}

/// A host task that runs until `open` is called.
class Gate {
public:
  explicit Gate(sycl::queue& queue) : event(on_host(queue, [opened = promise_.get_future()] { opened.wait(); })) {}
  void open() { promise_.set_value(); }

private:
  std::promise<void> promise_;

public:
  const sycl::event event;
};

/// Returns once `condition` holds.
inline void await(const std::function<bool()>& condition) {
  while (!condition()) usleep(1000);
}

/// The code of what `action` throws, or an empty string.
inline std::string code_of(const std::function<void()>& action) try {
  action();
  return "";
} catch (const sycl::exception& error) {
  return error.diagnostic().code;
}
