// The contract of the adapter table, on the adapter that with-driver names in $ADAPTER. Kernels need the runtime,
// and are in the device tests.
#include "adapter/support.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <cstdlib>
#include <dlfcn.h>
#include <malloc.h>
#include <numeric>
#include <ostream>
#include <string>
#include <thread>
#include <vector>

#define OK(call) REQUIRE(describe(table.call) == "")

namespace {

std::string describe(candor_status status) { return status ? std::string("failed: ") + status->detail : ""; }

const candor_adapter& started_adapter() {
  const char* name = std::getenv("ADAPTER");
  const char* build = std::getenv("CANDOR_BUILD");
  REQUIRE_MESSAGE((name && build), "run this through ctest or with-driver");
  const std::string path = std::string(build) + "/lib/candor/adapter-" + name + ".so";
  void* library = dlopen(path.c_str(), RTLD_NOW);
  REQUIRE_MESSAGE(library, path);
  const candor_adapter& table =
      *reinterpret_cast<decltype(&candor_adapter_table)>(dlsym(library, "candor_adapter_table"))();
  uint32_t platforms = 0;
  OK(start(&platforms));
  REQUIRE(platforms >= 1);
  return table;
}

const candor_adapter& adapter() {
  static const candor_adapter& table = started_adapter();
  return table;
}

struct Opened {
  Opened() {
    OK(device_open(0, 0, &session));
    OK(device_info(0, 0, &info));
    OK(stream_create(session, timed() ? CANDOR_STREAM_TIMED : 0, &stream));
  }

  bool timed() const { return (info.features & CANDOR_FEATURE_PROFILING) != 0; }

  const candor_adapter& table = adapter();
  candor_device_info info{};
  candor_session session = nullptr;
  candor_stream stream = nullptr;
};

candor_place at(const void* address) { return {nullptr, reinterpret_cast<uintptr_t>(address)}; }

void fail_with_log(size_t bytes) { throw candor::adapter::Error{.detail = std::string(bytes, 'x')}; }

size_t heap_bytes() { return mallinfo2().uordblks + mallinfo2().hblkhd; }

} // namespace

TEST_CASE("an error's text is whole, and ends with its thread") {
  constexpr size_t bytes = 1 << 20;
  const size_t before = heap_bytes();
  for (int i = 0; i < 32; ++i)
    std::thread([] {
      for (const size_t size : {bytes / 2, bytes})
        CHECK(std::strlen(candor::adapter::entry<fail_with_log>(size)->detail) == size);
    }).join();
  CHECK(heap_bytes() < before + bytes);
}

TEST_CASE_FIXTURE(Opened, "the table is whole, and the device describes itself") {
  CHECK(table.version == CANDOR_ADAPTER_VERSION);
  CHECK(table.size == sizeof table);
  const auto* entries = reinterpret_cast<const uintptr_t*>(&table);
  CHECK(std::count(entries, entries + offsetof(candor_adapter, interop) / sizeof *entries, 0) == 0);

  CHECK_FALSE(std::string(info.name).empty());
  CHECK(info.sub_group_sizes[0] > 0);
  CHECK(info.max_group_size >= info.max_local[0]);
  uint64_t free = 0;
  const candor_status unknown = table.free_memory(session, &free);
  CHECK((unknown ? unknown->kind == CANDOR_ERROR_UNSUPPORTED : free > 0 && free <= info.global_memory_bytes));
}

TEST_CASE_FIXTURE(Opened, "memory is aligned, and too much of it is an error of its own kind") {
  void* address = nullptr;
  for (const candor_usm_kind kind : {CANDOR_USM_HOST, CANDOR_USM_DEVICE, CANDOR_USM_SHARED}) {
    OK(usm_allocate(session, kind, 3, &address));
    CHECK(reinterpret_cast<uintptr_t>(address) % CANDOR_ALLOCATION_ALIGNMENT == 0);
    OK(usm_free(session, kind, address));
  }
  const candor_status failure = table.usm_allocate(session, CANDOR_USM_DEVICE, uint64_t{1} << 50, &address);
  CHECK((failure && failure->kind == CANDOR_ERROR_OUT_OF_MEMORY && failure->name));
}

TEST_CASE_FIXTURE(Opened, "a stream runs fills and copies in order, by handle and offset, and by rows") {
  candor_memory memory = nullptr;
  void* address = nullptr;
  OK(buffer_allocate(session, 64, &memory, &address));
  std::string source(12, ' ');
  std::iota(source.begin(), source.end(), 'a');
  std::string result(24, ' ');
  OK(fill(stream, {memory, 0}, "123", 3, 8));
  const candor_copy rows{{memory, 1}, at(source.data()), 2, 3, 8, 4};
  const candor_copy all{at(result.data()), {memory, 0}, 24, 1, 0, 0};
  OK(copy(stream, &rows));
  OK(copy(stream, &all));
  OK(stream_wait(stream));
  CHECK(result == "1ab123123ef312312ij23123");
  OK(buffer_free(session, memory));
}

TEST_CASE_FIXTURE(Opened, "a copy goes between a buffer and memory that only the device has, at odd places") {
  candor_memory memory = nullptr;
  void* address = nullptr;
  void* block = nullptr;
  OK(buffer_allocate(session, 1024, &memory, &address));
  OK(usm_allocate(session, CANDOR_USM_DEVICE, 1024, &block));
  const candor_place odd = at(static_cast<char*>(block) + 1);
  std::string result(16, ' ');
  OK(fill(stream, odd, "abcdefgh", 8, 100));
  for (const candor_copy& step :
       {candor_copy{{memory, 3}, odd, 800, 1}, {at(block), {memory, 5}, 16, 1}, {at(result.data()), at(block), 16, 1}})
    OK(copy(stream, &step));
  OK(stream_wait(stream));
  CHECK(result == "cdefghabcdefghab");
  OK(usm_free(session, CANDOR_USM_DEVICE, block));
  OK(buffer_free(session, memory));
}

TEST_CASE_FIXTURE(Opened, "events may be released before they are reached, and by the thousand") {
  candor_stream other = nullptr;
  void* block = nullptr;
  OK(stream_create(session, 0, &other));
  OK(usm_allocate(session, CANDOR_USM_HOST, sizeof(int), &block));
  for (int round = 1; round <= 2000; ++round) {
    std::swap(stream, other);
    candor_event event = nullptr;
    OK(fill(other, at(block), &round, sizeof round, 1));
    OK(event_record(other, false, &event));
    OK(await_event(stream, event));
    OK(event_release(event));
  }
  OK(stream_wait(stream));
  CHECK(*static_cast<int*>(block) == 2000);
  OK(usm_free(session, CANDOR_USM_HOST, block));
}

TEST_CASE_FIXTURE(Opened, "one stream waits for another's event, and events tell the time") {
  constexpr size_t bytes = 1 << 24;
  candor_stream other = nullptr;
  void* block = nullptr;
  candor_event before = nullptr;
  candor_event after = nullptr;
  OK(stream_create(session, timed() ? CANDOR_STREAM_TIMED : 0, &other));
  OK(usm_allocate(session, CANDOR_USM_DEVICE, bytes, &block));
  const uint64_t began = candor::adapter::monotonic_nanoseconds();
  OK(event_record(other, timed(), &before));
  OK(fill(other, at(block), "x", 1, bytes));
  OK(event_record(other, timed(), &after));
  OK(await_event(stream, after));
  char last = 0;
  const candor_copy read{at(&last), at(static_cast<char*>(block) + bytes - 1), 1, 1, 0, 0};
  OK(copy(stream, &read));
  OK(stream_wait(stream));
  CHECK(last == 'x');

  int done = 0;
  int idle = 0;
  uint64_t start = 0;
  uint64_t end = 0;
  OK(event_is_done(after, &done));
  OK(stream_is_idle(stream, &idle));
  CHECK((done && idle));
  const candor_status untimed = table.event_times(before, after, &start, &end);
  CHECK((timed() ? !untimed && start > 0 && start <= end : untimed && untimed->kind == CANDOR_ERROR_UNSUPPORTED));
  constexpr uint64_t drift = 1'000'000'000; // between the two clocks
  if (timed()) CHECK((began <= start + drift && end <= candor::adapter::monotonic_nanoseconds() + drift));
  OK(event_release(before));
  OK(event_release(after));
  OK(usm_free(session, CANDOR_USM_DEVICE, block));
}
