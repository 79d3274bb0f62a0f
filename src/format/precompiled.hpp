// Lowered kernels, as `candor precompile` adds them to a program's file. The binaries follow launch_abi.hpp, which is
// thereby part of the format.
//
//   header | one row for each binary | requests and replies as JSON, and binaries, where the rows say
#pragma once

#include "format/image.hpp"
#include "format/protocol.hpp"

namespace candor::precompiled {

inline constexpr uint32_t version = 2;
inline constexpr std::string_view section = ".candor_precompiled";

struct Entry {
  Hash kernel;
  LowerRequest request;
  LowerReply reply; ///< a kernel that a target cannot run has the reason
  std::string binary;
};

/// `images` are the kernel's own and those that it imports from.
Hash key_of(std::span<const image::View> images, uint64_t kernel);

/// Throws a `std::exception` if they take 4 GiB or more.
std::string write(std::span<const Entry> entries);

/// Those of one kernel. Throws a `std::exception` that says what is wrong with the section.
std::vector<Entry> read(std::string_view bytes, Hash kernel);

/// Whether code that was made for one target runs on the other.
bool runs_on(const Target& made_for, const Target& device);

/// Whether code that assumes the first is right for a launch of the second.
bool covers(const Variant& made_for, const Variant& launch);

} // namespace candor::precompiled
