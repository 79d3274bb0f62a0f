// What the runtime asks of candor-lower, and what it gets back.
#pragma once

#include "format/footprint.hpp"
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

/// The value of a specialization constant; see image::SpecializationRecord.
struct Specialization {
  uint64_t key = 0;
  std::vector<uint8_t> bytes;

  bool operator==(const Specialization&) const = default;
};

/// What tends to hold for all launches of a kernel, whatever the size of the problem. The default promises nothing.
struct ArgumentAssumptions {
  static constexpr uint64_t alignment = 16;
  static constexpr size_t mask_bits = 32; ///< of the two masks; later captures and integers promise nothing

  uint32_t no_alias = 0;    ///< a bit for each capture whose footprint overlaps no other, unless both are only read
  uint32_t fits_int32 = 0;  ///< a bit for each of `KernelFacts::integers` that is from 0 to INT_MAX
  bool aligned = false;     ///< all pointers and accessors are, to `alignment`
  bool large_range = false; ///< a range keeps the device busy even if each thread takes more of it at a time
  std::array<uint16_t, 11> local_shapes{}; ///< the first values of `KernelFacts::local_shapes`, plus 1; 0: any

  bool operator==(const ArgumentAssumptions& other) const { return std::memcmp(this, &other, sizeof other) == 0; }
};

static_assert(std::has_unique_object_representations_v<ArgumentAssumptions>);

/// What a lowered kernel may assume of its launches. The runtime checks it at each one.
struct Variant {
  std::array<uint16_t, 3> local{}; ///< the work-group size, fastest dimension first; zeros: any
  bool wide = false;               ///< false: at most INT_MAX work-items and, on a GPU, a thread for each
  bool offset = false;             ///< false: the global offset is zero
  std::vector<Specialization> constants;
  uint32_t checks = 0; ///< a set of abi::Check
  ArgumentAssumptions assumptions;

  bool operator==(const Variant& other) const {
    return assumptions == other.assumptions && local == other.local && wide == other.wide && offset == other.offset &&
           checks == other.checks && (constants.empty() ? other.constants.empty() : constants == other.constants);
  }
};

struct LowerRequest {
  uint64_t kernel = 0; ///< an index into the first image; the other images define what that one imports
  Target target;
  Variant variant;
};

/// A place where a kernel may stop: an assertion, or a `throw` in the standard library.
struct TrapSite {
  std::string what;
  std::string place;
  bool assertion = false;
};

/// A place where a checked kernel may find a mistake.
struct CheckSite {
  /// With the two values that a finding has:
  enum class Kind {
    address,   ///< the address (for a local accessor, its offset), and the bytes
    subscript, ///< the index and the bound
    variable,  ///< the offset in a private or constant variable, and its bytes
    barrier,   ///< the work-items that have reached a barrier, and the group's size
    local      ///< the offset in local memory, and an abi::LocalVerdict
  };

  Kind kind = Kind::address;
  std::string place;
  bool writes = false;
  uint64_t element_bytes = 1;
  int dimension = -1; ///< of a subscript among several
};

/// The allocation that a capture points into, if that is the device's own memory. Otherwise it is empty.
struct DeviceSpan {
  uint64_t first = 0;
  uint64_t bytes = 0;
};

/// What the runtime has to know of a lowered binary.
struct Lowered {
  std::vector<TrapSite> traps;
  std::vector<CheckSite> checks;
  Footprints footprints;              ///< The code is right only if they confirm `ArgumentAssumptions::no_alias`.
  bool uses_unknown_pointers = false; ///< checked: it uses pointers that are not its captures
  bool has_atomics = false;
  std::vector<uint32_t> atomic_captures; ///< AMD: the arguments end with a DeviceSpan for each of these captures
  bool prints = false;
  uint64_t static_local_bytes = 0; ///< local memory that the kernel takes besides its local accessors
  uint32_t sub_group_size = 1;
  bool one_row = false;          ///< SPIR-V: a work-group is launched with all of its work-items on axis 0
  uint32_t items_per_thread = 1; ///< GPU: of a range, along abi::thread_axis
  uint64_t private_bytes = 0;    ///< CPU: of the variables of one work-item that stay in memory
  uint64_t work_bytes = 0;       ///< CPU: scratch memory for each thread
  uint64_t cost = 0;             ///< CPU: instructions for each work-item; 0 if it has loops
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

} // namespace candor
