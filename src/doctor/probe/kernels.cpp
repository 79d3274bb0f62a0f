#include "doctor/probe/kernels.hpp"

#include "diagnostic/report.hpp"

#include <sycl/sycl.hpp>

#include <numeric>

namespace candor::doctor {
namespace {

constexpr size_t count = 256;

struct UsmKind {
  const char* function;
  sycl::usm::alloc kind;
  sycl::aspect aspect;
};

constexpr UsmKind usm_kinds[] = {{"malloc_device", sycl::usm::alloc::device, sycl::aspect::usm_device_allocations},
                                 {"malloc_host", sycl::usm::alloc::host, sycl::aspect::usm_host_allocations},
                                 {"malloc_shared", sycl::usm::alloc::shared, sycl::aspect::usm_shared_allocations}};

void check_squares(const size_t* squares) {
  for (size_t i = 0; i < count; ++i)
    if (squares[i] != i * i)
      throw sycl::exception(
          Report(Code::backend_error, "the kernel gave {} for the square of {}", squares[i], i).diagnostic());
}

void try_buffer(sycl::queue& queue) {
  sycl::buffer<size_t> buffer(count);
  queue.submit([&](sycl::handler& group) {
    group.parallel_for<class Squares>(count, [squares = buffer.get_access(group)](size_t i) { squares[i] = i * i; });
  });
  queue.wait_and_throw();
  check_squares(sycl::host_accessor(buffer).get_pointer());
}

/// Tests one kind of USM. The host reads and writes it directly, unless it is device memory.
void try_usm(sycl::queue& queue, const UsmKind& usm) try {
  auto* memory = sycl::malloc<size_t>(count, queue, usm.kind);
  if (!memory) throw sycl::exception(*last_allocation_failure());
  std::vector<size_t> copy(count);
  const bool needs_copies = usm.kind == sycl::usm::alloc::device;
  size_t* on_host = needs_copies ? copy.data() : memory;
  std::iota(on_host, on_host + count, 0);
  if (needs_copies) queue.copy(on_host, memory, count).wait_and_throw();
  queue.parallel_for<class SquaresInPlace>(count, [=](size_t i) { memory[i] *= memory[i]; }).wait_and_throw();
  if (needs_copies) queue.copy(memory, on_host, count).wait_and_throw();
  check_squares(on_host);
  sycl::free(memory, queue);
} catch (const sycl::exception& error) {
  throw sycl::exception(Report(error.diagnostic()).fact("usm", usm.function).diagnostic());
}

void throw_first(const sycl::exception_list& errors) { std::rethrow_exception(*errors.begin()); }

} // namespace

Outcome run_kernels() try {
  sycl::queue queue(throw_first);
  try_buffer(queue);
  Outcome outcome;
  for (const UsmKind& usm : usm_kinds)
    if (queue.get_device().has(usm.aspect))
      try_usm(queue, usm);
    else if (usm.kind == sycl::usm::alloc::shared)
      outcome.number = lacks_shared_usm;
  return outcome;
} catch (const sycl::exception& error) {
  return {.failure = error.diagnostic()};
}

} // namespace candor::doctor
