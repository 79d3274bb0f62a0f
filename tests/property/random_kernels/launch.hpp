// One launch of a generated kernel: its memory on the device and on the host, and how its pointers alias.
#pragma once

#include "model.hpp"

#include <atomic>
#include <cstring>
#include <deque>
#include <optional>
#include <random>
#include <string>
#include <thread>

/// An allocation or a buffer, and the bytes that the model expects it to hold.
class Memory {
public:
  Memory(sycl::queue& queue, std::string name, std::vector<u8> contents, sycl::usm::alloc kind)
      : name(std::move(name)), expected(std::move(contents)), queue_(queue) {
    if (kind == sycl::usm::alloc::unknown) {
      buffer.emplace(expected.cbegin(), expected.cend());
      return;
    }
    device = static_cast<u8*>(sycl::malloc(expected.size(), queue, kind));
    queue.memcpy(device, expected.data(), expected.size()).wait();
  }
  Memory(const Memory&) = delete;
  ~Memory() { sycl::free(device, queue_); }

  std::optional<size_t> first_difference() {
    std::vector<u8> found(expected.size());
    if (buffer)
      std::memcpy(found.data(), &sycl::host_accessor(*buffer, sycl::read_only)[0], found.size());
    else
      queue_.memcpy(found.data(), device, found.size()).wait();
    if (found == expected) return std::nullopt;
    return std::mismatch(found.begin(), found.end(), expected.begin()).first - found.begin();
  }

  std::string name;
  std::vector<u8> expected;
  u8* device = nullptr;
  std::optional<sycl::buffer<u8>> buffer;

private:
  sycl::queue& queue_;
};

class Launch {
public:
  using Submit = void (*)(sycl::handler&, Launch&);

  /// Unless `aliases` is set, each pointer is to the start of an allocation of its own.
  Launch(sycl::queue& queue, const Plan& plan, bool aliases)
      : queue_(queue), plan_(plan), random_(plan.seed * 2 + aliases), rows_(choose_rows()) {
    on_device_.n = rows_ * group_size();
    on_device_.small = below(50);
    on_device_.large = below(2) == 0 ? below(1000) : random_();
    on_device_.negative = static_cast<i32>(below(40)) - 30;
    on_device_.axis = static_cast<i32>(below(plan.reach));
    on_device_.stride = plan.stride;
    on_host_ = on_device_;

    bind(&Arguments::words, "words", noise(inputs * sizeof(u32)));
    bind(&Arguments::halves, "halves", noise(inputs * sizeof(i16)));
    bind(&Arguments::bytes, "bytes", noise(inputs));
    bind(&Arguments::out, "out", noise(on_device_.n * sizeof(u64)));
    std::vector<u8> counters = noise(offsetof(Counters, of_float));
    counters.resize(sizeof(Counters));
    bind(&Arguments::counters, "counters", counters);
    bind(&Arguments::sub_group_size, "", std::vector<u8>(sizeof(u32)));
    if (plan.mail) {
      bind(&Arguments::mail, "mail", noise(rows_ * sizeof(u32)), sycl::usm::alloc::host);
      bind(&Arguments::mailboxes, "", std::vector<u8>(rows_ * sizeof(Mailbox)), sycl::usm::alloc::host);
    }
    bind_arrays(aliases);
  }

  /// Returns the first difference between the device and the model, or an empty string.
  std::string compare(Submit submit, model::Kernel kernel) {
    {
      std::jthread server;
      if (plan_.mail) server = std::jthread([this](const std::stop_token& stop) { answer_mail(stop); });
      queue_.submit([&](sycl::handler& handler) { submit(handler, *this); });
      queue_.wait_and_throw();
    }
    run_model(kernel);
    for (Memory& memory : memories_)
      if (const auto byte = memory.name.empty() ? std::nullopt : memory.first_difference())
        return memory.name + " at byte " + std::to_string(*byte) + ", with " + std::to_string(on_host_.n) + " items";
    return "";
  }

  const Arguments& arguments() const { return on_device_; }
  size_t group_size() const { return std::reduce(plan_.shape.begin(), plan_.shape.end(), 1UL, std::multiplies<>()); }

  template <int Dimensions> sycl::range<Dimensions> range() const { return repeated_shape<Dimensions>(rows_); }
  template <int Dimensions> sycl::nd_range<Dimensions> nd_range() const {
    return {range<Dimensions>(), repeated_shape<Dimensions>(1)};
  }

  template <class T> T* pointer(int number) const {
    return static_cast<T*>(view(on_device_.addresses[number], number));
  }

  template <class T> sycl::accessor<T> accessor(sycl::handler& handler, int number) {
    const auto [memory, first] = arrays_[number];
    const size_t count = memory->expected.size() / sizeof(T);
    sycl::buffer<T> typed = memory->buffer.value().template reinterpret<T>(sycl::range(count));
    return {typed, handler, sycl::range(count - first), sycl::id(first)};
  }

private:
  size_t below(size_t bound) { return random_() % bound; }

  /// Some ranges are large enough for the variants that take several work-items at a time.
  size_t choose_rows() {
    if (plan_.has_groups) return 3;
    const sycl::device device = queue_.get_device();
    const size_t units = device.get_info<sycl::info::device::max_compute_units>();
    size_t items = 40 + below(200);
    if (below(2) == 0) items += device.is_gpu() ? 1000 : units * 256;
    if (device.is_gpu() && plan_.is_short && plan_.stride <= 4 && below(3) == 0) items += units * 8192;
    return items / group_size() + 1;
  }

  template <int Dimensions> sycl::range<Dimensions> repeated_shape(size_t rows) const {
    sycl::range<Dimensions> result;
    for (int dimension = 0; dimension < Dimensions; ++dimension) result[dimension] = plan_.shape[dimension];
    result[0] *= rows;
    return result;
  }

  /// Returns random bytes. Many of the words in them are small numbers.
  std::vector<u8> noise(size_t bytes) {
    std::vector<u8> result(bytes);
    for (size_t at = 0; at < bytes; at += sizeof(u32)) {
      const u64 bits = random_();
      const u32 word = static_cast<u32>(bits) >> (bits >> 63 ? 0 : bits >> 32 & 31);
      std::memcpy(&result[at], &word, std::min(sizeof word, bytes - at));
    }
    return result;
  }

  template <class Real> std::vector<u8> reals(size_t count) {
    std::vector<u8> result(count * sizeof(Real));
    for (size_t i = 0; i < count; ++i) {
      const Real value = static_cast<Real>(below(4096)) / 4 - 500;
      std::memcpy(&result[i * sizeof value], &value, sizeof value);
    }
    return result;
  }

  /// Memory without a name is not compared.
  template <class T>
  void bind(T* Arguments::* field, const char* name, std::vector<u8> contents,
            sycl::usm::alloc kind = sycl::usm::alloc::device) {
    Memory& memory = memories_.emplace_back(queue_, name, std::move(contents), kind);
    on_device_.*field = reinterpret_cast<T*>(memory.device);
    on_host_.*field = reinterpret_cast<T*>(memory.expected.data());
  }

  Memory& new_array(int number, size_t count) {
    std::vector<u8> contents = !plan_.real_elements                   ? noise(count * plan_.element_bytes)
                               : plan_.element_bytes == sizeof(float) ? reals<float>(count)
                                                                      : reals<double>(count);
    return memories_.emplace_back(queue_, "array " + std::to_string(number), std::move(contents),
                                  plan_.accessors ? sycl::usm::alloc::unknown : sycl::usm::alloc::device);
  }

  void bind_arrays(bool aliases) {
    const size_t misalignment = aliases ? below(2) : 0;
    for (int number = 0; number < most_pointers; ++number) {
      const bool shares = aliases && number > 0 && below(4) != 0;
      Memory& memory = shares ? *arrays_[below(number)].first : new_array(number, on_host_.n * plan_.stride + 1);
      const size_t shift = aliases ? below(plan_.stride - plan_.reach + 1) : 0;
      const size_t first = misalignment + shift * (plan_.planar ? on_host_.n : 1);
      arrays_[number] = {&memory, first};
      on_device_.addresses[number] = reinterpret_cast<uintptr_t>(memory.device) + first * plan_.element_bytes;
      on_host_.addresses[number] = reinterpret_cast<uintptr_t>(&memory.expected[first * plan_.element_bytes]);
      if (aliases && plan_.views && below(3) != 0) aim_view_at_decoy(number);
    }
    const auto* table = reinterpret_cast<const u8*>(on_device_.addresses);
    bind(&Arguments::table, "", {table, table + sizeof on_device_.addresses});
    std::memcpy(memories_.back().expected.data(), on_host_.addresses, sizeof on_host_.addresses);
  }

  /// Chooses the array's lower bound so that `array - lower` lies in an allocation that the kernel never touches.
  void aim_view_at_decoy(int number) {
    const Memory& decoy = memories_.emplace_back(queue_, "decoy", noise(256), sycl::usm::alloc::device);
    const auto distance = static_cast<i64>(on_device_.addresses[number] - reinterpret_cast<uintptr_t>(decoy.device));
    on_host_.lower[number] = on_device_.lower[number] = (distance - 128) / static_cast<i64>(plan_.element_bytes);
  }

  void* view(uintptr_t address, int number) const {
    return reinterpret_cast<void*>(address - on_host_.lower[number] * plan_.element_bytes); // NOLINT(*-int-to-ptr)
  }

  /// The reply is written again and again, since a device's exchange may not be atomic with respect to the host.
  void answer_mail(const std::stop_token& stop) const {
    std::vector<u32> answered(rows_);
    while (!stop.stop_requested()) {
      for (size_t group = 0; group < rows_; ++group) {
        Mailbox& box = on_device_.mailboxes[group];
        const u32 ticket = std::atomic_ref(box.request).load();
        if (std::exchange(answered[group], ticket) != ticket)
          on_device_.mail[group] = next_mail(on_device_.mail[group]);
        std::atomic_ref(box.reply).store(ticket);
      }
      std::this_thread::sleep_for(std::chrono::microseconds(50));
    }
  }

  void run_model(model::Kernel kernel) {
    void* pointers[most_pointers];
    for (int number = 0; number < most_pointers; ++number) pointers[number] = view(on_host_.addresses[number], number);
    if (!plan_.has_groups) {
      for (u64 id = 0; id < on_host_.n; ++id) {
        model::Item item{.pointers = pointers, .global_id = id, .local_id = id % 32, .group_id = id / 32};
        kernel(item, on_host_);
      }
      return;
    }
    u32 sub_group_size = 0;
    queue_.memcpy(&sub_group_size, on_device_.sub_group_size, sizeof sub_group_size).wait();
    const u32 size = group_size();
    std::vector<u32> local_memory(size);
    for (u64 group = 0; group < rows_; ++group) {
      std::vector<model::Item> items;
      for (u64 id = 0; id < size; ++id)
        items.push_back(
            {pointers, group * size + id, id, group, size, std::max(sub_group_size, 1U), local_memory.data()});
      model::run_group(kernel, on_host_, items);
    }
  }

  sycl::queue& queue_;
  const Plan& plan_;
  std::mt19937_64 random_;
  size_t rows_;
  Arguments on_device_{};
  Arguments on_host_{};
  std::deque<Memory> memories_;
  std::pair<Memory*, size_t> arrays_[most_pointers]; ///< Each has the index of the pointer's first element.
};
