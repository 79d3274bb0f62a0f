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
  LowerReply reply; ///< For a kernel that the target cannot run, this has the reason.
  std::string binary;
};

/// Returns the key of a kernel. `images` are the kernel's own image and those that it imports from.
Hash key_of(std::span<const image::View> images, uint64_t kernel);

/// Returns the section for some entries. Throws a `std::exception` if they take 4 GiB or more.
std::string write(std::span<const Entry> entries);

/// Returns the entries of one kernel. Throws a `std::exception` that says what is wrong with a damaged section.
std::vector<Entry> read(std::string_view bytes, Hash kernel);

/// Returns whether code that was made for the first target runs on the second.
bool runs_on(const Target& made_for, const Target& device);

/// Returns whether code that assumes the first variant is right for a launch of the second.
bool covers(const Variant& made_for, const Variant& launch);

} // namespace candor::precompiled
