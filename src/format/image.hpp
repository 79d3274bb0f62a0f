// The kernel image: what the plugin puts into an object file. A release reads only its own version. The names
// of the device built-ins (sycl/detail/builtins.hpp) are part of the format.
//
//   header | one Extent for each kernel's facts | facts, exports, imports and bitcode, where the extents say
//
// It holds no address, so a tool can read it from a program's file.
#pragma once

#include "support/hash.hpp"

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace candor::image {

/// It is also raised when the ABI of libcandor changes, since it is how the runtime recognises an old binary.
inline constexpr uint32_t version = 2;
inline constexpr std::string_view section = ".candor_images";

struct Extent {
  uint32_t offset;
  uint32_t size;

  bool is_within(uint64_t bytes) const { return uint64_t{offset} + size <= bytes; }
};

struct Header {
  char magic[8];
  uint32_t version;
  uint32_t size;
  Hash hash; ///< of everything after the header
  uint32_t kernel_count;
  uint32_t reserved;
  Extent exports; ///< names of the SYCL_EXTERNAL functions defined here, one a line
  Extent imports; ///< names of those that are called here and defined elsewhere
  Extent bitcode;
};
static_assert(sizeof(Header) == 64);

/// Writable data beside the image, one for each kernel. A launch passes its address to the runtime.
struct KernelRecord {
  const Header* image;
  uint64_t index;
  const void* name_tag; ///< see sycl/detail/kernel_entry.hpp
  void* state;          ///< the runtime's; starts as null
};

/// Beside the image, one for each `sycl::specialization_id` that its code reads, and one of zeros. In the bitcode,
/// the key stands for the variable.
struct SpecializationRecord {
  const void* id;
  uint64_t key;
};

/// The function in the bitcode that is kernel `index`. It takes the address of the closure.
std::string entry_name(size_t index);

struct Contents {
  std::vector<std::string> facts;
  std::vector<std::string> exports;
  std::vector<std::string> imports;
  std::string bitcode;
};

std::string write(const Contents& contents);

/// An image in memory. It copies nothing, and reads only the part that is asked for.
class View {
public:
  /// Empty unless `bytes` start with a whole image of this release's version.
  static std::optional<View> open(std::string_view bytes);

  /// The same for an image that the dynamic loader mapped, whose extent only its header tells.
  static std::optional<View> open(const Header* mapped);

  std::string_view bytes() const { return bytes_; }
  Hash hash() const { return header_.hash; }
  size_t kernel_count() const { return header_.kernel_count; }
  std::string_view facts(size_t index) const { return part(facts_extent(index)); } ///< empty if they lie outside
  std::vector<std::string_view> exports() const { return lines(header_.exports); }
  std::vector<std::string_view> imports() const { return lines(header_.imports); }
  std::string_view bitcode() const { return part(header_.bitcode); }

private:
  View(std::string_view bytes, const Header& header) : bytes_(bytes), header_(header) {}

  Extent facts_extent(size_t index) const;
  std::string_view part(Extent extent) const { return bytes_.substr(extent.offset, extent.size); }
  std::vector<std::string_view> lines(Extent extent) const;

  std::string_view bytes_;
  Header header_;
};

/// The images of a section, which lie in a row with zeros between them. No value if anything else is there.
std::optional<std::vector<View>> all_in(std::string_view bytes);

/// `first`, then those of `all` that define the SYCL_EXTERNAL functions that it calls, directly or not. As for host
/// code, a definition in the caller's own program or library comes before any other.
std::vector<View> with_imports(const View& first, std::span<const View> all,
                               const std::function<bool(const View&, const View&)>& in_one_file);

} // namespace candor::image
