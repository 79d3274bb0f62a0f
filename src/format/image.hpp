// The kernel image, which the plugin puts into an object file. A release reads only its own version. The device
// built-ins of builtins.def are part of the format.
//
//   header | one Extent for each kernel's facts | facts, exports, imports and bitcode, where the extents say
//
// An image holds no address, so a tool can read it from a program's file.
#pragma once

#include "support/hash.hpp"

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace candor::image {

/// This is also raised when the ABI of libcandor changes, since the runtime recognises an old binary by it.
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
  Hash hash; ///< This covers everything after the header.
  uint32_t kernel_count;
  uint32_t reserved;
  /// These are the names of the SYCL_EXTERNAL functions that the image defines, one on each line.
  Extent exports;
  Extent imports; ///< These are the names of those that it calls and does not define.
  Extent bitcode;
};
static_assert(sizeof(Header) == 64);

/// The bitcode only declares a `device_global` or a `work_group_static`. Its name there has one of these prefixes, then
/// a key that is the same in every file that can name the variable, then a dot and the symbol that Clang gave it.
inline constexpr std::string_view device_global_prefix = "candor.device_global.";
inline constexpr std::string_view local_static_prefix = "candor.local_static.";

/// Beside the image is one such record for each `device_global` that its code uses, and then a record of zeros.
struct DeviceGlobalRecord {
  const void* variable;
  uint64_t key;
  uint64_t bytes;
};

/// The writable data of one kernel, which lies beside the image. A launch passes its address to the runtime.
struct KernelRecord {
  const Header* image;
  uint64_t index;
  const void* name_tag;                     ///< sycl/detail/kernel_entry.hpp describes this.
  void* state;                              ///< This belongs to the runtime, and starts as null.
  const DeviceGlobalRecord* device_globals; ///< This is null for source that was compiled at run time.
};

/// Beside the image is one such record for each `sycl::specialization_id` that its code reads, and then a record of
/// zeros. In the bitcode, the key stands for the variable.
struct SpecializationRecord {
  const void* id;
  uint64_t key;
};

/// Returns the name in the bitcode of the kernel `index`. That function takes the address of the closure.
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
  /// Returns nothing unless `bytes` start with a whole image of this release's version.
  static std::optional<View> open(std::string_view bytes);

  /// Does the same for an image that the dynamic loader has mapped, whose size is known only from its header.
  static std::optional<View> open(const Header* mapped);

  std::string_view bytes() const { return bytes_; }
  Hash hash() const { return header_.hash; }
  size_t kernel_count() const { return header_.kernel_count; }
  /// Returns a kernel's facts, or an empty view if they lie outside the image.
  std::string_view facts(size_t index) const { return part(facts_extent(index)); }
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

/// Returns the images of a section, which follow each other with zeros between them. Returns nothing if the section
/// holds anything else.
std::optional<std::vector<View>> all_in(std::string_view bytes);

/// Returns `first`, and then the images of `all` that define the SYCL_EXTERNAL functions that it calls, directly or
/// not. As for host code, a definition in the caller's own program or library takes precedence.
std::vector<View> with_imports(const View& first, std::span<const View> all,
                               const std::function<bool(const View&, const View&)>& in_one_file);

} // namespace candor::image
