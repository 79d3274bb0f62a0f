#include "format/image.hpp"

#include "diagnostic/text.hpp"

#include <algorithm>
#include <cstring>
#include <set>

namespace candor::image {
namespace {

constexpr std::string_view magic = "CANDORKI";

} // namespace

std::string entry_name(size_t index) { return format("candor.kernel.{}", index); }

std::string write(const Contents& contents) {
  std::string bytes(sizeof(Header) + contents.facts.size() * sizeof(Extent), '\0');
  const auto append = [&](std::string_view part) {
    bytes.resize((bytes.size() + 3) / 4 * 4); // The bitcode reader needs whole words.
    const Extent extent{static_cast<uint32_t>(bytes.size()), static_cast<uint32_t>(part.size())};
    bytes += part;
    return extent;
  };
  for (size_t i = 0; i < contents.facts.size(); ++i) {
    const Extent extent = append(contents.facts[i]);
    std::memcpy(&bytes[sizeof(Header) + i * sizeof(Extent)], &extent, sizeof extent);
  }

  Header header{};
  magic.copy(header.magic, magic.size());
  header.version = version;
  header.kernel_count = contents.facts.size();
  header.exports = append(join(contents.exports, "\n"));
  header.imports = append(join(contents.imports, "\n"));
  header.bitcode = append(contents.bitcode);
  header.size = bytes.size();
  header.hash = hash_of(std::string_view(bytes).substr(sizeof header));
  std::memcpy(bytes.data(), &header, sizeof header);
  return bytes;
}

std::optional<View> View::open(std::string_view bytes) {
  Header header{};
  if (bytes.size() < sizeof header || !bytes.starts_with(magic)) return std::nullopt;
  std::memcpy(&header, bytes.data(), sizeof header);
  if (header.version != version || header.size > bytes.size()) return std::nullopt;
  if (sizeof header + uint64_t{header.kernel_count} * sizeof(Extent) > header.size) return std::nullopt;
  for (const Extent extent : {header.exports, header.imports, header.bitcode})
    if (!extent.is_within(header.size)) return std::nullopt;
  return View(bytes.substr(0, header.size), header);
}

std::optional<View> View::open(const Header* mapped) {
  return open({reinterpret_cast<const char*>(mapped), mapped->size});
}

Extent View::facts_extent(size_t index) const {
  Extent extent{};
  if (index < kernel_count()) std::memcpy(&extent, &bytes_[sizeof(Header) + index * sizeof extent], sizeof extent);
  return extent.is_within(header_.size) ? extent : Extent{};
}

std::vector<std::string_view> View::lines(Extent extent) const {
  return extent.size == 0 ? std::vector<std::string_view>() : split(part(extent), '\n');
}

std::optional<std::vector<View>> all_in(std::string_view bytes) {
  std::vector<View> all;
  for (size_t start = 0; (start = bytes.find_first_not_of('\0', start)) != std::string_view::npos;) {
    const std::optional<View> view = View::open(bytes.substr(start));
    if (!view) return std::nullopt;
    all.push_back(*view);
    start += view->bytes().size();
  }
  return all;
}

std::vector<View> with_imports(const View& first, std::span<const View> all,
                               const std::function<bool(const View&, const View&)>& in_one_file) {
  const auto find_definition = [&](std::string_view name, const View& caller) {
    const View* found = nullptr;
    for (const View& view : all) {
      if (std::ranges::count(view.exports(), name) == 0) continue;
      if (in_one_file(view, caller)) return &view;
      if (!found) found = &view;
    }
    return found;
  };
  std::vector<View> chosen{first};
  std::set<const char*> seen{first.bytes().data()};
  for (size_t next = 0; next < chosen.size(); ++next)
    // If an import is missing and needed, lowering reports it.
    for (const std::string_view name : chosen[next].imports())
      if (const View* definer = find_definition(name, chosen[next]);
          definer && seen.insert(definer->bytes().data()).second)
        chosen.push_back(*definer);
  return chosen;
}

} // namespace candor::image
