#include "format/precompiled.hpp"

#include "diagnostic/text.hpp"
#include "support/bytes.hpp"

#include <stdexcept>

namespace candor::precompiled {
namespace {

constexpr std::string_view magic = "CANDORPC";

struct Header {
  char magic[8];
  uint32_t version;
  uint32_t count;
};

struct Row {
  Hash kernel;
  Hash checksum; ///< of the three parts, which follow each other
  uint32_t offset;
  uint32_t request_bytes;
  uint32_t reply_bytes;
  uint32_t binary_bytes;
};

static_assert(sizeof(Header) == 16 && sizeof(Row) == 48);

} // namespace

Hash key_of(std::span<const image::View> images, uint64_t kernel) {
  std::string inputs = std::to_string(kernel);
  for (const image::View& image : images) inputs += " " + image.hash().hex();
  return hash_of(inputs);
}

std::string write(std::span<const Entry> entries) {
  Header header{{}, version, static_cast<uint32_t>(entries.size())};
  magic.copy(header.magic, magic.size());
  std::string table(reinterpret_cast<const char*>(&header), sizeof header);
  std::string parts;
  const size_t start = sizeof header + entries.size() * sizeof(Row);
  for (const Entry& entry : entries) {
    const std::string request = encode(entry.request);
    const std::string reply = encode(entry.reply);
    const size_t at = parts.size();
    parts.append(request).append(reply).append(entry.binary);
    if (start + parts.size() > UINT32_MAX) throw std::length_error("the lowered kernels take more than 4 GiB");
    const Row row{entry.kernel,
                  hash_of(std::string_view(parts).substr(at)),
                  static_cast<uint32_t>(start + at),
                  static_cast<uint32_t>(request.size()),
                  static_cast<uint32_t>(reply.size()),
                  static_cast<uint32_t>(entry.binary.size())};
    table.append(reinterpret_cast<const char*>(&row), sizeof row);
  }
  return table + parts;
}

std::vector<Entry> read(std::string_view bytes, Hash kernel) {
  const auto header = read_at<Header>(bytes, 0);
  const std::string_view table = part_of(bytes, sizeof header, header.count * sizeof(Row));
  if (bytes.starts_with(magic) && header.version != version)
    throw std::runtime_error(format("they are of format version {}, and Candor {} reads version {}", header.version,
                                    CANDOR_VERSION, version));
  if (!bytes.starts_with(magic) || table.empty()) throw std::runtime_error("they are damaged");
  std::vector<Entry> entries;
  for (size_t at = 0; at < table.size(); at += sizeof(Row)) {
    const auto row = read_at<Row>(table, at);
    if (row.kernel != kernel) continue;
    const std::string_view parts =
        part_of(bytes, row.offset, uint64_t{row.request_bytes} + row.reply_bytes + row.binary_bytes);
    if (parts.empty() || hash_of(parts) != row.checksum) throw std::runtime_error("they are damaged");
    entries.push_back({kernel, decode_request(parts.substr(0, row.request_bytes)),
                       decode_reply(parts.substr(row.request_bytes, row.reply_bytes)),
                       std::string(parts.substr(parts.size() - row.binary_bytes))});
  }
  return entries;
}

bool runs_on(const Target& made_for, const Target& device) {
  const bool is_included = made_for.traits().forward_compatible
                               ? made_for.processor <= device.processor && made_for.features <= device.features
                               : made_for.processor == device.processor && made_for.features == device.features;
  return made_for.family == device.family && is_included && made_for.max_group_size >= device.max_group_size &&
         made_for.sub_group_size == device.sub_group_size && made_for.argument_alignment <= device.argument_alignment;
}

bool covers(const Variant& made_for, const Variant& launch) {
  return (made_for.local[0] == 0 || made_for.local == launch.local) && made_for.wide == launch.wide &&
         made_for.offset == launch.offset && made_for.constants == launch.constants &&
         made_for.constants_vary == launch.constants_vary && made_for.checks == launch.checks &&
         made_for.assumptions == ArgumentAssumptions();
}

} // namespace candor::precompiled
