// The types and helper functions that generated kernels use, on the device and on the host.
#pragma once

#include <sycl/sycl.hpp>

#include <cstdint>
#include <limits>
#include <vector>

using u8 = uint8_t;
using i8 = int8_t;
using u16 = uint16_t;
using i16 = int16_t;
using u32 = uint32_t;
using i32 = int32_t;
using u64 = uint64_t;
using i64 = int64_t;
using u128 = __uint128_t;
using i128 = __int128_t;
using sycl::memory_order;
using sycl::memory_scope;

constexpr u32 inputs = 1024;
constexpr int most_pointers = 3;

/// The choices of plan.py that a launch depends on.
struct Plan {
  u32 seed;
  std::vector<size_t> shape; ///< The work-group, or one row of the range. A launch repeats it along dimension 0.
  bool has_groups;
  bool is_short;
  size_t element_bytes;
  bool real_elements;
  int stride;
  int reach;
  bool planar;
  bool accessors;
  bool mail;
  bool views;
};

/// It has no padding, so arrays of it can be compared as bytes.
struct Record {
  u32 word;
  u16 half;
  u8 byte;
  i8 tiny;
  i32 last;
};

struct Bits {
  u32 low : 3;
  i32 middle : 11;
  u64 high : 41;
};

struct [[gnu::packed]] Packed {
  u8 byte;
  u32 word;
  i16 half;
};

/// All work-items change these atomically. Each row gets one operation.
struct Counters {
  u32 of_u32[6][4];
  i32 of_i32[6][4];
  u64 of_u64[6][4];
  i64 of_i64[6][4];
  u32 products[4];
  float of_float[4];
  double of_double[4];
};

/// A work-group writes a ticket to `request`. The host changes the group's mail, and writes the ticket to `reply`.
struct Mailbox {
  u32 request;
  u32 reply;
};

struct Arguments {
  const u32* words;
  const i16* halves;
  const i8* bytes;
  u64* out;
  Counters* counters;
  u32* sub_group_size;
  u32* mail;
  Mailbox* mailboxes;
  void* const* table;                 ///< It holds the addresses of the arrays, as pointers in memory.
  uintptr_t addresses[most_pointers]; ///< These are the same addresses, as integers.
  i64 lower[most_pointers];           ///< Each is the index of an array's first element, as in Fortran.
  u64 n;
  u64 small;
  u64 large;
  i32 negative;
  i32 axis;
  i32 stride;
};

template <class T> T choose(bool condition, T yes, T no) { return condition ? yes : no; }

template <class T> bool can_divide(T x, T y) { return y != 0 && !(x == std::numeric_limits<T>::min() && y == T(-1)); }
template <class T> T quotient(T x, T y) { return can_divide(x, y) ? x / y : x; }
template <class T> T modulo(T x, T y) { return can_divide(x, y) ? x % y : y; }

inline u32 bits_of(float x) { return sycl::bit_cast<u32>(x); }
inline u64 bits_of(double x) { return sycl::bit_cast<u64>(x); }

inline u8 byte_of(u64 word, u64 index) { return reinterpret_cast<const u8*>(&word)[index]; }

inline Record swapped(Record old, u32 salt) {
  return {old.last ^ salt, old.byte, static_cast<u8>(old.half + salt), static_cast<i8>(old.word), old.tiny};
}

template <class Atomic> void multiply(Atomic product, u32 factor) {
  u32 old = product.load();
  while (!product.compare_exchange_weak(old, old * factor)) {
  }
}

inline u32 next_mail(u32 mail) { return mail * 5 + 3; }

template <memory_order Order, bool PollsByExchange, int Dimensions>
void ask_host(sycl::group<Dimensions> group, const Arguments& a, u32 ticket) {
  using Flag = sycl::atomic_ref<u32, Order, memory_scope::system>;
  Mailbox& box = a.mailboxes[group.get_group_linear_id()];
  Flag(box.request).exchange(ticket);
  while ((PollsByExchange ? Flag(box.reply).exchange(0) : Flag(box.reply).load()) != ticket) {
  }
}
