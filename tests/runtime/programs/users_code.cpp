// The user's code inside the runtime: deleters, destructors, host tasks, allocators and mutexes.
#include "cases.hpp"

#include <latch>
#include <mutex>

namespace {

/// Calls `action` when its last copy is destroyed.
std::shared_ptr<void> at_last(std::function<void()> action) {
  return {nullptr, [action](void*) { action(); }};
}

void add_one(sycl::queue& queue, sycl::buffer<int>& buffer) {
  queue.submit([&](sycl::handler& group) {
    group.parallel_for(buffer.size(), [cells = sycl::accessor(buffer, group)](size_t i) { ++cells[i]; });
  });
}

void deleter_of_a_copy() {
  for (sycl::queue queue : {in_order_queue(), sycl::queue()}) {
    sycl::buffer<int> cells(16);
    std::atomic<int> deleted = 0;
    for (int i = 0; i < 1000; ++i) {
      std::shared_ptr<int> source(sycl::malloc_host<int>(16, queue), [&](int* memory) {
        queue.memset(memory, 0, 4);
        queue.wait();
        sycl::free(memory, queue);
        ++deleted;
      });
      queue.submit([&](sycl::handler& group) { group.copy(std::move(source), sycl::accessor(cells, group)); });
      if (i % 400 == 0) on_host(queue, [] {});
    }
    queue.wait();
    EXPECT(deleted == 1000);
  }
}

void deleter_without_a_wait() {
  sycl::queue queue;
  sycl::buffer<int> cell(1);
  std::atomic<bool> deleted = false;
  queue.submit([&](sycl::handler& group) {
    static int value = 0;
    group.copy(std::shared_ptr<int>(&value, [&](int*) { deleted = true; }), sycl::accessor(cell, group));
  });
  await([&] { return deleted.load(); });
}

void capture_of_a_task() {
  sycl::queue queue = in_order_queue();
  bool has_waited = false;
  Gate first(queue);
  const sycl::event task = on_host(queue, [last = at_last([&] {
                                             queue.wait();
                                             usleep(50000);
                                             has_waited = true;
                                           })] {});
  Gate second(queue);
  first.open();
  task.wait(); // the destructor is waiting for the second gate
  second.open();
  queue.wait();
  EXPECT(has_waited);
}

void last_copy_in_a_task() {
  sycl::queue queue = in_order_queue();
  int before = 0;
  bool has_waited = false;
  Gate gate(queue);
  on_host(queue, [&] { before = 1; });
  on_host(queue, [last = at_last([&] {
                    queue.wait();
                    has_waited = before == 1;
                  })]() mutable { last.reset(); });
  on_host(queue, [] {});
  gate.open();
  queue.wait();
  EXPECT(has_waited);
}

/// Only a buffer's record of its last writer keeps the handler, and a later submit replaces that.
void capture_of_a_handler() {
  sycl::queue queue = in_order_queue();
  sycl::buffer<int> cell(1);
  sycl::buffer<int> other(1);
  bool is_destroyed = false;
  {
    sycl::queue brief([last = at_last([&] {
                         add_one(queue, other);
                         is_destroyed = true;
                       })](const sycl::exception_list&) {});
    cell.get_host_access()[0] = 0;
    add_one(brief, cell);
    brief.wait();
  }
  add_one(queue, cell);
  queue.wait();
  EXPECT(is_destroyed);
}

struct SubmittingAllocator : std::allocator<int> {
  template <class> struct rebind {
    using other = SubmittingAllocator;
  };
  int* allocate(size_t count) {
    sycl::queue queue;
    sycl::buffer<int> own(1);
    add_one(queue, own);
    return std::allocator<int>::allocate(count);
  }
};

void allocator() {
  sycl::queue queue;
  int result = 0;
  {
    sycl::buffer<int, 1, SubmittingAllocator> cell(1);
    cell.set_final_data(&result);
    queue.fill(sycl::accessor(cell), 7);
  }
  EXPECT(result == 7);
}

void buffer_in_a_task() {
  sycl::queue queue;
  int seen = 0;
  on_host(queue, [&] {
    int cell = 41;
    {
      sycl::queue inner = in_order_queue();
      on_host(inner, [] { usleep(50000); });
      sycl::buffer<int> buffer(&cell, 1);
      add_one(inner, buffer);
    }
    seen = cell;
  }).wait();
  EXPECT(seen == 42);
}

void buffer_in_a_capture() {
  sycl::queue queue = in_order_queue();
  sycl::queue other;
  int result = 0;
  Gate gate(queue);
  {
    sycl::buffer<int> cell(1);
    cell.set_final_data(&result);
    queue.submit([&](sycl::handler& group) {
      group.host_task([cell, own = sycl::accessor(cell, group, sycl::write_only_host_task)] { own[0] = 41; });
    });
    add_one(queue, cell);
    other.submit([&](sycl::handler& group) {
      group.host_task([own = sycl::accessor(cell, group, sycl::read_only_host_task)] { usleep(100000); });
    });
  }
  gate.open();
  queue.wait();
  other.wait();
  EXPECT(result == 42);
}

void task_waits_for_itself() {
  sycl::queue queue = in_order_queue();
  sycl::buffer<int> cell(1);
  std::vector<std::string> codes;
  queue.submit([&](sycl::handler& group) {
    group.host_task([&, own = sycl::accessor(cell, group, sycl::write_only_host_task)] {
      codes.push_back(code_of([&] { cell.get_host_access(); }));
      codes.push_back(code_of([&] { on_host(queue, [] {}).wait(); }));
      codes.push_back(code_of([&] { queue.wait(); }));
    });
  });
  queue.wait();
  EXPECT(codes == std::vector<std::string>(3, "own-host-task"));
}

void own_host_accessor() {
  sycl::queue queue;
  sycl::buffer<int> cell(1);
  {
    const sycl::host_accessor held(cell);
    held[0] = 1;
    add_one(queue, cell);
    EXPECT(code_of([&] { queue.wait(); }) == "own-host-accessor");
  }
  EXPECT(cell.get_host_access()[0] == 2);
}

void many_waiting_tasks() {
  sycl::queue queue;
  std::latch all(700);
  for (int i = 0; i < 700; ++i) on_host(queue, [&] { all.arrive_and_wait(); });
  queue.wait();
  EXPECT(all.try_wait());
}

void use_mutex() {
  sycl::queue queue;
  std::mutex mutex;
  std::vector<int> data(1000, 1);
  sycl::buffer<int> buffer(data.data(), data.size(), {sycl::property::buffer::use_mutex(mutex)});
  add_one(queue, buffer);
  queue.wait();
  {
    const std::lock_guard lock(mutex);
    EXPECT(data[999] == 2);
    add_one(queue, buffer);
    usleep(100000);
    EXPECT(data[999] == 2 && !queue.ext_oneapi_empty());
    data[999] = 10;
  }
  queue.wait();
  const std::lock_guard lock(mutex);
  EXPECT(data[0] == 3 && data[999] == 11);
}

void use_mutex_of_constant_data() {
  sycl::queue queue;
  std::mutex mutex;
  int source = 1;
  sycl::buffer<int> buffer(static_cast<const int*>(&source), 1, {sycl::property::buffer::use_mutex(mutex)});
  {
    const std::lock_guard lock(mutex);
    add_one(queue, buffer);
    source = 10;
  }
  EXPECT(buffer.get_host_access()[0] == 11 && source == 10);
}

} // namespace

int main(int, char** argv) {
  run_case({{"deleter_of_a_copy", deleter_of_a_copy},
            {"deleter_without_a_wait", deleter_without_a_wait},
            {"capture_of_a_task", capture_of_a_task},
            {"last_copy_in_a_task", last_copy_in_a_task},
            {"capture_of_a_handler", capture_of_a_handler},
            {"allocator", allocator},
            {"buffer_in_a_task", buffer_in_a_task},
            {"buffer_in_a_capture", buffer_in_a_capture},
            {"task_waits_for_itself", task_waits_for_itself},
            {"own_host_accessor", own_host_accessor},
            {"many_waiting_tasks", many_waiting_tasks},
            {"use_mutex", use_mutex},
            {"use_mutex_of_constant_data", use_mutex_of_constant_data}},
           argv[1]);
}
