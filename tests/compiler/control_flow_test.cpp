// On the CPU, work-items run together as the lanes of a vector. Each function here parts the lanes in another way,
// and must give what it gives when the host calls it for one work-item at a time.
#include "support/testing.hpp"

namespace {

constexpr int table_size = 4096;

/// `function(id, table, limit)` in a range, in whole groups, and in groups that end with a partial sub-group.
template <class Function> void check_lanes(const Function& function) {
  sycl::queue queue;
  Shared<int> table(queue, table_size);
  uint32_t state = 1;
  for (int& value : table) value = static_cast<int>((state = state * 1664525 + 1013904223) >> 24);
  constexpr size_t count = 960;
  const int limit = table[0] % 2 + 11;
  Shared<long long> results(queue, count);
  const auto run = [=, in = table.data(), out = results.data()](size_t id) {
    out[id] = function(static_cast<int>(id), in, limit);
  };
  const auto check = [&] {
    queue.wait();
    CHECK_EACH(results, i, function(static_cast<int>(i), table.data(), limit));
    results.assign(count, -1);
  };

  queue.parallel_for(count, [=](size_t id) { run(id); });
  check();
  for (const size_t local : {64, 20}) {
    queue.parallel_for(sycl::nd_range<1>(count, local), [=](sycl::nd_item<1> item) {
      sycl::group_barrier(item.get_sub_group()); // so that lanes are used, even where they would not pay
      run(item.get_global_id(0));
    });
    check();
  }
}

} // namespace

TEST_CASE("lanes: nested branches, with uniform ones inside") {
  check_lanes([](int id, const int* table, int limit) {
    if (table[id] > 100) {
      if (limit > 5) return table[id + 1] > 50 ? table[table[id]] : 1000 / (table[id] - 100);
      return table[7];
    }
    if (table[id] == 0) return -1;
    return id % 3 == 0 ? table[id * 2] % table[id] : table[table_size - 1 - id];
  });
}

TEST_CASE("lanes: a loop that each leaves at its own time, with values used after it") {
  check_lanes([](int id, const int*, int) {
    long long n = id + 1;
    long long peak = n;
    int steps = 0;
    for (; n != 1; ++steps) peak = sycl::max(peak, n = n % 2 == 0 ? n / 2 : 3 * n + 1);
    return peak * 1000 + steps;
  });
}

TEST_CASE("lanes: break, continue and return from nested loops") {
  check_lanes([](int id, const int* table, int limit) {
    int sum = 0;
    for (int i = 0; i < limit; ++i) {
      if (table[id + i] < 20) continue;
      for (int j = 0; j < table[id + i] % 9; ++j) {
        if (table[i * 16 + j] == table[id]) return -sum - i;
        if (table[id + j + 1] > 230) break;
        sum += table[j] * i;
      }
      if (sum > 9000) break;
    }
    return sum;
  });
}

TEST_CASE("lanes: a uniform exit that only some reach") {
  check_lanes([](int id, const int* table, int limit) {
    int i = 0;
    for (; i < 4 * limit; ++i)
      if (table[id + i] > 128 && table[2000 + i] > 128) break;
    return i;
  });
}

TEST_CASE("lanes: a uniform loop and a uniform division under a branch that none takes") {
  check_lanes([](int id, const int* table, int limit) {
    int sum = 0;
    const int zero = table[1] / 256;
    if (table[id] > 255) sum = limit / zero + table[limit * 100000000LL];
    if (id % 5 == 0)
      for (int i = 0; i < limit; ++i) sum += table[id + i] * table[i];
    return sum;
  });
}

TEST_CASE("lanes: a switch, and a loop with two entries") {
  check_lanes([](int id, const int* table, int) {
    int value = table[id];
    int rounds = id % 7;
    switch (value % 5) {
    case 0: value += table[id + 3]; [[fallthrough]];
    case 1: value *= 3; break;
    case 3: goto middle;
    default: value = table[value];
    }
  top:
    value += table[value % 100];
  middle:
    value ^= table[rounds + id];
    if (rounds-- > 0) goto top;
    return value;
  });
}

TEST_CASE("lanes: private arrays with computed indices") {
  check_lanes([](int id, const int* table, int limit) {
    short counts[37] = {};
    for (int i = 0; i < limit * 3; ++i) ++counts[table[id + i] % 37];
    return counts[id % 37] * 100 + counts[limit];
  });
}

TEST_CASE("lanes: indices that wrap around in the idle lanes or between lanes") {
  check_lanes([](int id, const int* table, int limit) {
    const auto index = static_cast<unsigned>(id);
    int sum = 0;
    for (unsigned back = 1; back < static_cast<unsigned>(limit); ++back)
      if (index >= back) sum += table[index - back];
    return sum + table[(index + limit) & 63] + table[static_cast<unsigned char>(id + limit)] + table[1000 - id];
  });
}

TEST_CASE("lanes: bytes, overflow checks and small structs") {
  check_lanes([](int id, const int* table, int limit) {
    struct Pair {
      float a;
      float b;
    };
    const auto swap = [](Pair pair) { return Pair{pair.b, pair.a}; };
    Pair pair{1, static_cast<float>(id)};
    int product = 1;
    for (int i = 0; i < limit; ++i) {
      if (reinterpret_cast<const unsigned char*>(table)[id + i] % 2 == 1) pair = swap(pair);
      if (int next = 0; !__builtin_mul_overflow(product, table[id + i] + 1, &next)) product = next;
    }
    return product + static_cast<long long>(pair.a);
  });
}

TEST_CASE("values, masks and private arrays survive barriers, in groups of any shape") {
  sycl::queue queue;
  // More shapes than a kernel gets variants for.
  for (const sycl::range<2> local :
       {sycl::range(1, 1), {2, 3}, {4, 16}, {3, 7}, {8, 8}, {1, 33}, {16, 2}, {2, 48}, {5, 4}, {7, 9}, {2, 32}}) {
    const size_t size = local.size();
    Shared<int> results(queue, 6 * size);
    queue.submit([&](sycl::handler& group) {
      sycl::local_accessor<int> ring(size, group);
      group.parallel_for(sycl::nd_range<2>(local * sycl::range(2, 3), local),
                         [=, out = results.data()](sycl::nd_item<2> item) {
                           const size_t me = item.get_local_linear_id();
                           int seen[5];
                           int value = static_cast<int>(me);
                           const size_t rounds = 2 + item.get_group_linear_id() % 4;
                           for (size_t round = 0; round < rounds; ++round) {
                             ring[me] = value;
                             item.barrier();
                             seen[round] = value = ring[(me + 1) % size];
                             item.barrier();
                           }
                           out[item.get_group_linear_id() * size + me] = value * 1000 + seen[me % rounds];
                         });
    });
    queue.wait();
    CHECK_EACH(results, i,
               (i % size + 2 + i / size % 4) % size * 1000 + (i % size + 1 + i % size % (2 + i / size % 4)) % size);
  }
}

TEST_CASE("a call through a table of functions") {
  const auto function = [](int n) {
    int (*const functions[])(int) = {[](int x) { return x * x; }, [](int x) { return 2 * x; }};
    return functions[n % 2](n) + functions[1 - n % 2](n + 1);
  };
  CHECK(is_as_on_host(function, 12));
}
