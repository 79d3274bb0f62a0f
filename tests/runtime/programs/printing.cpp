// When the text of kernels appears, and how much of it.
#include "cases.hpp"

namespace {

namespace ext = sycl::ext::oneapi::experimental;

sycl::event print(sycl::queue& queue, int number) {
  return queue.single_task([=] { ext::printf("printf %d\n", number); });
}

sycl::event write_to_stream(sycl::queue& queue, int number) {
  return queue.submit([&](sycl::handler& group) {
    group.single_task([=, out = sycl::stream(64, 64, group)] { out << "stream " << number << sycl::endl; });
  });
}

void each_before_its_wait() {
  sycl::queue queue = in_order_queue();
  print(queue, 0).wait();
  for (int number = 1; number < 4; ++number) {
    const sycl::event first = number % 2 != 0 ? print(queue, number) : write_to_stream(queue, number);
    queue.single_task([] {});
    first.wait();
    std::puts("host");
  }
}

void through_another_queue() {
  sycl::queue first;
  sycl::queue second;
  second.single_task([] {}).wait();
  for (int number = 0; number < 2; ++number) {
    second.single_task(number == 0 ? print(first, number) : write_to_stream(first, number), [] {}).wait();
    std::puts("host");
  }
}

/// The standard output has to be a file.
void without_a_wait() {
  sycl::queue queue = in_order_queue();
  print(queue, 1);
  write_to_stream(queue, 2);
  await([] { return lseek(STDOUT_FILENO, 0, SEEK_END) == 18; });
  std::_Exit(0);
}

void much() {
  sycl::queue queue = in_order_queue();
  for (int round = 0; round < 3; ++round) {
    queue.parallel_for(200'000, [](size_t) { ext::printf("%c", 'x'); });
    if (round == 1) queue.wait();
  }
}

/// The event is the kernel's, so its time grows with the kernel's work.
void profiled_stream() {
  using namespace sycl::info::event_profiling;
  using Flag = sycl::atomic_ref<int, sycl::memory_order::relaxed, sycl::memory_scope::system>;
  sycl::queue queue{sycl::property::queue::enable_profiling()};
  int* const step = sycl::malloc_host<int>(1, queue);
  *step = 0;
  const sycl::event done = queue.submit([&](sycl::handler& group) {
    group.single_task([=, out = sycl::stream(64, 64, group)] {
      Flag(*step).store(1);
      while (Flag(*step).load() == 1) {
      }
      out << "done";
    });
  });
  await([&] { return Flag(*step).load() == 1; });
  usleep(100'000);
  Flag(*step).store(2);
  EXPECT(done.get_profiling_info<command_end>() - done.get_profiling_info<command_start>() >= 90'000'000);
}

} // namespace

int main(int, char** argv) {
  run_case({{"each_before_its_wait", each_before_its_wait},
            {"through_another_queue", through_another_queue},
            {"without_a_wait", without_a_wait},
            {"much", much},
            {"profiled_stream", profiled_stream}},
           argv[1]);
}
