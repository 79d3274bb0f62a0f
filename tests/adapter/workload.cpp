// Goes through all that the runtime asks of a driver, and prints the Diagnostic of each failure as a line of JSON.
#include <sycl/sycl.hpp>

namespace {

void print(const sycl::exception& error) { std::cout << error.diagnostic().json() << '\n'; }

void print_all(const sycl::exception_list& errors) {
  for (const std::exception_ptr& error : errors) {
    try {
      std::rethrow_exception(error);
    } catch (const sycl::exception& thrown) {
      print(thrown);
    }
  }
}

template <class T> T* checked(T* memory) {
  if (!memory) throw sycl::exception(*candor::last_allocation_failure());
  return memory;
}

void work() {
  const sycl::device device;
  const bool timed = device.has(sycl::aspect::queue_profiling);
  sycl::queue first(device, print_all);
  sycl::queue second(device, print_all,
                     timed ? sycl::property_list(sycl::property::queue::enable_profiling()) : sycl::property_list());
  int* on_host = checked(sycl::malloc_host<int>(64, first));
  int* on_device = checked(sycl::malloc_device<int>(64, first));
  short* shared = checked(sycl::malloc_shared<short>(64, first));
  first.single_task([] {}); // so that the first kernel to be built is the program's, and not one for a fill
  first.memset(on_host, 0, 255);
  first.fill(shared, short{1}, 64);
  first.prefetch(shared, 128);
  const sycl::event filled = first.fill(on_device, 0x01020304, 64);
  std::vector<int> cells(64);
  sycl::buffer<int, 2> buffer(cells.data(), {8, 8});
  const sycl::event launched = second.submit([&](sycl::handler& group) {
    group.depends_on(filled);
    group.parallel_for(sycl::range(8, 8),
                       [=, out = buffer.get_access(group)](sycl::id<2> i) { out[i] = on_device[i[1]]; });
  });
  second.copy(sycl::accessor(buffer, sycl::range(2, 2), sycl::read_only), on_device);
  launched.get_info<sycl::info::event::command_execution_status>();
  launched.wait_and_throw();
  if (timed) launched.get_profiling_info<sycl::info::event_profiling::command_end>();
  first.throw_asynchronous();
  first.wait_and_throw();
  second.wait_and_throw();
  for (void* memory : std::initializer_list<void*>{on_host, on_device, shared}) sycl::free(memory, first);
}

} // namespace

int main() {
  try {
    work();
  } catch (const sycl::exception& error) {
    print(error);
  }
}
