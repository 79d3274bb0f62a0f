// The requests that the runtime sends to candor-lower, and the replies.
#pragma once

#include "format/access_model.hpp"
#include "format/launch_abi.hpp"
#include "format/target.hpp"

#include <candor/diagnostic.hpp>

#include <array>
#include <cstdint>
#include <cstring>
#include <optional>
#include <span>
#include <string_view>

namespace candor {

/// The value of a specialization constant. image::SpecializationRecord says what the key is.
struct Specialization {
  uint64_t key = 0;
  std::vector<uint8_t> bytes;

  bool operator==(const Specialization&) const = default;
};

/// Facts about the arguments that tend to hold for all launches of a kernel, whatever the size of the problem. The
/// default value assumes nothing.
struct ArgumentAssumptions {
  static constexpr uint64_t alignment = 16;
  static constexpr size_t mask_bits = 32; ///< Captures and integers past this many get no assumption.

  /// A capture's bit is set if its footprint overlaps no other, or only where both are read and not written.
  uint32_t no_alias = 0;
  uint32_t fits_int32 = 0;  ///< The bit of each of `KernelFacts::integers` is set if it is from 0 to INT_MAX.
  bool aligned = false;     ///< All pointers and accessors are aligned to `alignment`.
  bool large_range = false; ///< The range keeps the device busy even if each thread takes several work-items.
  uint16_t row_axis = 0;    ///< On the CPU, a range has the size 1 on all faster axes than this one.
  /// These are the first values of `KernelFacts::local_shapes`, plus 1. A 0 stands for any value.
  std::array<uint16_t, 10> local_shapes{};

  bool operator==(const ArgumentAssumptions& other) const { return std::memcmp(this, &other, sizeof other) == 0; }
};

static_assert(std::has_unique_object_representations_v<ArgumentAssumptions>);

/// An integer in the closure.
struct Scalar {
  uint32_t offset = 0;
  uint32_t bytes = 0;
  uint64_t value = 0;

  bool operator==(const Scalar&) const = default;
};

/// What a lowered kernel may assume about its launches. The runtime checks that at each launch.
struct Variant {
  /// This is the work-group size with the fastest dimension first, or zeros for any size.
  std::array<uint16_t, 3> local{};
  /// Unless this is set, there are at most INT_MAX work-items, and a GPU has a thread for each.
  bool wide = false;
  bool offset = false; ///< Unless this is set, the global offset is zero.
  /// If this is set, the values of `constants` come as implicit arguments, and their bytes here are zeros.
  bool constants_vary = false;
  std::vector<Specialization> constants;
  uint32_t checks = 0; ///< This is a set of abi::Check.
  ArgumentAssumptions assumptions;
  std::vector<Scalar> scalars{}; ///< The code has these values built in.

  /// Compares all but `scalars`, which a launch does not look up but compares with its closure.
  bool operator==(const Variant& other) const {
    return assumptions == other.assumptions && local == other.local && wide == other.wide && offset == other.offset &&
           checks == other.checks &&
           (constants.empty() ? other.constants.empty()
                              : constants == other.constants && constants_vary == other.constants_vary);
  }
};

struct LowerRequest {
  /// This is an index into the first image. The other images define what that one imports.
  uint64_t kernel = 0;
  Target target;
  Variant variant;
  bool keeps_lines = false; ///< LLVM gets the line tables, so that its errors can name a line.
};

/// A place where a kernel may trap: an assertion, a `throw` in the standard library, or a wait that cannot end.
struct TrapSite {
  std::string what;
  std::string place;
  bool assertion = false;
  bool waits = false;
};

/// A place where a checked kernel may find a mistake.
struct CheckSite {
  /// The kind of a site determines the two values of its findings. A work-item that ends at a finding can cause
  /// findings of the kinds from `barrier` on in its group, and each of those can cause the later ones.
  enum class Kind {
    address,     ///< The values are the address, or the offset in a local accessor, and the size.
    subscript,   ///< The values are the index and the bound.
    variable,    ///< The values are the offset in a private or constant variable, and its size.
    division,    ///< The values are the dividend and the divisor.
    barrier,     ///< The values are the number of work-items at the barrier, and the group's size.
    local_race,  ///< The values are the offset in local memory, and an abi::RaceVerdict.
    global_race, ///< The values are the address and an abi::RaceVerdict.
    unwritten    ///< The first value is the offset in local memory.
  };

  Kind kind = Kind::address;
  std::string place;
  bool writes = false;
  uint64_t element_bytes = 1;
  int capture = -1;   ///< This is the capture that the access goes through, if it is known.
  int dimension = -1; ///< This is the dimension of a subscript, if the accessor has several.
};

/// A capture whose accesses are checked for races. Each abi::RaceCell stands for 2 to the power of `cell_shift` bytes.
struct RacingCapture {
  uint32_t capture = 0;
  uint32_t cell_shift = 0;
  bool written = false;
};

/// The allocation that a capture points into, if that is the device's own memory. Otherwise it is empty.
struct DeviceSpan {
  uint64_t first = 0;
  uint64_t bytes = 0;
};

/// A word that the runtime appends to the arguments of a kernel that needs it.
struct ImplicitArgument {
  /// The first two values are those of `candor::detail::implicit_argument` in the public headers.
  enum class Kind { scratch_offset, architecture, device_global, constant, wait_observer };

  Kind kind = Kind::scratch_offset;
  /// This identifies a specialization constant, or a `device_global`, for which the word is its instance's address.
  uint64_t key = 0;
  uint32_t word = 0;  ///< The word has the constant's bytes from 8 times this on.
  std::string name{}; ///< Messages use this name for that variable.

  bool operator==(const ImplicitArgument&) const = default;
};

/// What the runtime has to know of a lowered binary.
struct Lowered {
  std::vector<TrapSite> traps;
  std::vector<CheckSite> checks;
  std::vector<RacingCapture> racing_captures;
  int local_cell_shift = -1; ///< This does the same for local memory. It is negative if that has no cells.
  Footprints footprints;     ///< The code is right only if they confirm `ArgumentAssumptions::no_alias`.
  AccessModel access_model;
  bool uses_unknown_pointers = false; ///< The checked kernel uses pointers that are not its captures.
  bool has_unchecked_code = false;    ///< The checked kernel calls recursive functions.
  bool has_atomics = false;
  /// The code would be faster if it knew these. It is worth lowering again if one stays below its `value`.
  std::vector<Scalar> scalars;
  std::vector<ImplicitArgument> implicit_arguments; ///< These follow the closure and the global offset.
  /// On AMD's GPUs, the arguments end with a DeviceSpan for each of these captures.
  std::vector<uint32_t> atomic_captures;
  bool prints = false;
  uint64_t static_local_bytes = 0; ///< The kernel takes this much local memory besides its local accessors.
  uint32_t sub_group_size = 1;
  bool one_row = false;          ///< In SPIR-V, a work-group must be launched with all of its work-items on axis 0.
  uint32_t items_per_thread = 1; ///< A GPU thread runs this many work-items of a range, along abi::thread_axis.
  uint64_t private_bytes = 0;    ///< On the CPU, the variables of one work-item take this much memory.
  uint64_t work_bytes = 0;       ///< On the CPU, each thread needs this much scratch memory.
  uint64_t cost = 0; ///< On the CPU, a work-item runs about this many instructions. It is 0 if there are loops.
};

struct LowerReply {
  Lowered lowered;
  std::optional<Diagnostic> failure;
};

std::string encode(const LowerRequest& request);
std::string encode(const LowerReply& reply);

// These throw a `std::exception` if the text is damaged.
LowerRequest decode_request(std::string_view json);
LowerReply decode_reply(std::string_view json);

// A message is a list of byte strings: a request and its images, or a reply and its binary.
// Both calls block, and fail if the other side has gone.
bool send_message(int socket, std::span<const std::string_view> parts);
std::optional<std::vector<std::string>> receive_message(int socket);

/// Returns the bytes that `send_message` would send. `receive_message` can read them from a file.
std::string frame_message(std::span<const std::string_view> parts);

} // namespace candor
