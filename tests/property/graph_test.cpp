// Random graphs of kernels, copies and host tasks give what serial execution gives.
//
//   PROPERTY_SEED=N    the first seed; a failure names its own
//   PROPERTY_CASES=N   how many graphs
//   TWO_DEVICES=1      the CPU stands in for two devices with their own memory
#include "stand_ins/two_devices.hpp"

#include <sycl/sycl.hpp>

#include <doctest/doctest.h>

#include <deque>
#include <future>
#include <numeric>
#include <random>
#include <span>

namespace {

constexpr size_t block = 32; ///< cells; a sub-buffer starts at a multiple
constexpr size_t cells = 6 * block;

unsigned mix(unsigned old, unsigned source, unsigned salt) { return old * 33 + (source ^ salt); }

unsigned setting(const char* name, unsigned usual) {
  const char* text = std::getenv(name);
  return text ? std::stoul(text) : usual;
}

/// One thread's graph. It shares the queues with other threads, and a buffer to which all add.
class Graph {
public:
  Graph(unsigned seed, std::span<sycl::queue> queues, sycl::buffer<unsigned>& total)
      : random_(seed), queues_(queues), total_(total) {
    for (int i = 0; i < 3; ++i) {
      Memory& memory = buffers_.emplace_back(numbers(), numbers());
      memory.serial = memory.final;
      if (chance(2)) {
        memory.buffer.emplace(memory.final.data(), cells);
        continue;
      }
      memory.buffer.emplace(memory.final.begin(), memory.final.end());
      memory.buffer->set_final_data(memory.final.data());
    }
    for (sycl::queue& queue : queues_) {
      if (!arrays_.empty() && arrays_.back().queue.get_device() == queue.get_device()) continue;
      Array& array = arrays_.emplace_back(queue, sycl::malloc_device<unsigned>(cells, queue), numbers());
      queue.copy(array.serial.data(), array.data, cells).wait();
    }
  }

  /// Returns what is wrong, or nothing.
  std::string run(int commands) {
    for (int i = 0; i < commands; ++i) {
      chance(10) ? std::async(std::launch::async, [&] { add_command(); }).get() : add_command();
      if (gate_ && chance(6)) gate_.reset();
    }
    gate_.reset();
    for (Array& array : arrays_) {
      std::vector<unsigned> found(cells);
      array.queue.copy(array.data, found.data(), cells, array.users).wait();
      if (found != array.serial) wrong_ += "USM is wrong; ";
      sycl::free(array.data, array.queue);
    }
    for (Memory& memory : buffers_) {
      memory.parts.clear();
      memory.buffer.reset();
      if (memory.final != memory.serial) wrong_ += "a buffer is wrong at its end; ";
    }
    return wrong_;
  }

  unsigned added = 0; ///< to the total

private:
  struct Memory {
    std::vector<unsigned> final;
    std::vector<unsigned> serial;
    std::optional<sycl::buffer<unsigned>> buffer;
    std::vector<sycl::buffer<unsigned>> parts; ///< their ends would wait
  };

  /// The test orders these by events, as a user has to.
  struct Array {
    sycl::queue queue;
    unsigned* data;
    std::vector<unsigned> serial;
    std::vector<sycl::event> writer;
    std::vector<sycl::event> users; ///< the writer, and the readers since

    void note(const sycl::event& done, bool writes) {
      if (writes)
        writer = users = {done};
      else
        users.push_back(done);
    }
  };

  /// Some cells of a buffer, through itself or through a sub-buffer.
  struct Part {
    sycl::buffer<unsigned> buffer;
    size_t offset;
    size_t count;
    unsigned* serial;

    template <class Tag> auto access(sycl::handler& group, Tag tag, bool discards = false) {
      return sycl::accessor(buffer, group, count, offset, tag,
                            discards ? sycl::property_list(sycl::no_init) : sycl::property_list());
    }
  };

  size_t below(size_t bound) { return random_() % bound; }
  bool chance(size_t one_in) { return below(one_in) == 0; }

  std::vector<unsigned> numbers() {
    std::vector<unsigned> all(cells);
    std::ranges::generate(all, std::ref(random_));
    return all;
  }

  Part part_of(Memory& memory, size_t count) {
    const size_t begin = below((cells - count) / block + 1) * block;
    auto& whole = memory.buffer.value(); // NOLINT(bugprone-unchecked-optional-access): it throws
    if (chance(2)) return {whole, begin, count, &memory.serial[begin]};
    return {memory.parts.emplace_back(whole, begin, count), 0, count, &memory.serial[begin]};
  }

  void add_command() {
    sycl::queue& queue = queues_[below(queues_.size())];
    const size_t count = (1 + below(cells / block)) * block;
    const size_t first = below(buffers_.size());
    Part to = part_of(buffers_[first], count);
    Part from = part_of(buffers_[(first + 1 + below(buffers_.size() - 1)) % buffers_.size()], count);
    Array& array =
        *std::ranges::find(arrays_, queue.get_device(), [](const Array& each) { return each.queue.get_device(); });
    const unsigned salt = random_();
    switch (below(12)) {
    case 0:
    case 1:
    case 2: return combine(queue, to, from, salt, chance(3), /*on_host=*/false);
    case 3: return combine(queue, to, from, salt, chance(3), /*on_host=*/true);
    case 4: return copy_or_fill(queue, to, from, salt);
    case 5:
    case 6: return read_array(queue, to, array, salt);
    case 7:
    case 8: return write_array(queue, array, from, salt);
    case 9: return add_to_total(queue, from);
    case 10: return look_from_host(to, salt);
    default:
      if (chance(2))
        queue.ext_oneapi_submit_barrier();
      else if (!gate_)
        chance(2) ? queue.wait_and_throw() : sycl::event::wait(array.users);
    }
  }

  static void combine(sycl::queue& queue, Part& to, Part& from, unsigned salt, bool discards, bool on_host) {
    for (size_t i = 0; i < to.count; ++i) to.serial[i] = mix(discards ? 0 : to.serial[i], from.serial[i], salt);
    queue.submit([&](sycl::handler& group) {
      if (on_host) {
        const auto out = to.access(group, sycl::read_write_host_task, discards);
        const auto in = from.access(group, sycl::read_only_host_task);
        return group.host_task([=] {
          std::this_thread::sleep_for(std::chrono::microseconds(salt % 200));
          for (size_t i = 0; i < out.size(); ++i) out[i] = mix(discards ? 0 : out[i], in[i], salt);
        });
      }
      const auto out = to.access(group, sycl::read_write, discards);
      const auto in = from.access(group, sycl::read_only);
      group.parallel_for(to.count, [=](size_t i) { out[i] = mix(discards ? 0 : out[i], in[i], salt); });
    });
  }

  static void copy_or_fill(sycl::queue& queue, Part& to, Part& from, unsigned salt) {
    for (size_t i = 0; i < to.count; ++i) to.serial[i] = salt % 3 == 0 ? salt : from.serial[i];
    queue.submit([&](sycl::handler& group) {
      const auto out = to.access(group, sycl::write_only, salt % 2 == 0);
      salt % 3 == 0 ? group.fill(out, salt) : group.copy(from.access(group, sycl::read_only), out);
    });
  }

  static void read_array(sycl::queue& queue, Part& to, Array& array, unsigned salt) {
    const bool copies = salt % 2 == 0;
    for (size_t i = 0; i < to.count; ++i)
      to.serial[i] = copies ? array.serial[i] : mix(to.serial[i], array.serial[i], salt);
    const sycl::event done = queue.submit([&](sycl::handler& group) {
      group.depends_on(array.writer);
      const auto out = to.access(group, sycl::read_write);
      if (copies) return group.copy(static_cast<const unsigned*>(array.data), out);
      group.parallel_for(to.count, [=, in = array.data](size_t i) { out[i] = mix(out[i], in[i], salt); });
    });
    array.note(done, false);
  }

  static void write_array(sycl::queue& queue, Array& array, Part& from, unsigned salt) {
    unsigned* const data = array.data;
    unsigned* const serial = array.serial.data();
    const sycl::event done = queue.submit([&](sycl::handler& group) {
      group.depends_on(array.users);
      if (salt % 4 == 0) {
        std::copy_n(from.serial, from.count, serial);
        group.copy(from.access(group, sycl::read_only), data);
      } else if (salt % 4 == 1) {
        std::copy_n(serial, cells / 2, serial + cells / 2);
        group.copy(data, data + cells / 2, cells / 2);
      } else if (salt % 4 == 2) {
        std::fill_n(serial, block, salt);
        group.fill(data, salt, block);
      } else {
        for (size_t i = 0; i < cells; ++i) serial[i] = mix(serial[i], i, salt);
        group.parallel_for(cells, [=](size_t i) { data[i] = mix(data[i], i, salt); });
      }
    });
    array.note(done, true);
  }

  void add_to_total(sycl::queue& queue, Part& from) {
    added += std::reduce(from.serial, from.serial + from.count);
    queue.submit([&](sycl::handler& group) {
      const auto in = from.access(group, sycl::read_only);
      group.parallel_for(from.count, sycl::reduction(total_, group, sycl::plus<>()),
                         [=](size_t i, auto& sum) { sum += in[i]; });
    });
  }

  /// The accessor may stay for some commands, and hold them.
  void look_from_host(Part& part, unsigned salt) {
    gate_.reset();
    const sycl::host_accessor<unsigned>& view = gate_.emplace(part.buffer, part.count, part.offset);
    if (!std::equal(view.begin(), view.end(), part.serial)) wrong_ += "a host accessor has seen wrong data; ";
    view[0] = part.serial[0] = salt;
  }

  std::mt19937 random_;
  std::span<sycl::queue> queues_;
  sycl::buffer<unsigned>& total_;
  std::deque<Memory> buffers_;
  std::deque<Array> arrays_;
  std::optional<sycl::host_accessor<unsigned>> gate_;
  std::string wrong_;
};

} // namespace

TEST_CASE("random graphs give what serial execution gives") {
  if (setting("TWO_DEVICES", 0) != 0) stand_in::become_two_devices();
  const unsigned first = setting("PROPERTY_SEED", 1);
  for (unsigned seed = first; seed - first < setting("PROPERTY_CASES", 100); ++seed) {
    INFO("PROPERTY_SEED=", seed);
    std::vector<sycl::queue> queues;
    for (const sycl::device& device : sycl::device::get_devices())
      queues.insert(queues.end(), {sycl::queue(device), sycl::queue(device, sycl::property::queue::in_order()),
                                   sycl::queue(device, sycl::property::queue::enable_profiling())});
    REQUIRE(!queues.empty());
    unsigned sum = 0;
    unsigned expected = 0;
    {
      sycl::buffer<unsigned> total(&sum, 1);
      std::deque<Graph> graphs;
      std::vector<std::future<std::string>> verdicts;
      for (unsigned thread = 0; thread <= seed % 3; ++thread) graphs.emplace_back(seed * 3 + thread, queues, total);
      verdicts.reserve(graphs.size());
      for (Graph& graph : graphs) verdicts.push_back(std::async(std::launch::async, &Graph::run, &graph, 80));
      for (std::future<std::string>& verdict : verdicts) CHECK(verdict.get() == "");
      for (const Graph& graph : graphs) expected += graph.added;
    }
    CHECK(sum == expected);
    for (sycl::queue& queue : queues) queue.wait_and_throw();
  }
}
