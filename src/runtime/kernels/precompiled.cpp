#include "runtime/kernels/precompiled.hpp"

#include "runtime/base/libraries.hpp"
#include "support/elf_file.hpp"

#include <set>

namespace candor::runtime {

Precompiled find_precompiled(const LowerRequest& request, std::span<const image::View> images) {
  const ElfFile file(Library(images[0].bytes().data()).path());
  const std::string_view section = elf_section(file.bytes(), precompiled::section);
  if (section.empty()) return {};
  std::vector<precompiled::Entry> entries;
  try {
    entries = precompiled::read(section, precompiled::key_of(images, request.kernel));
  } catch (const std::bad_alloc&) {
    throw;
  } catch (const std::exception& error) {
    return {.why_not = error.what()};
  }

  std::set<std::string> processors;
  precompiled::Entry* best = nullptr;
  for (precompiled::Entry& entry : entries) {
    const Target& target = entry.request.target;
    processors.insert(target.name());
    if (precompiled::runs_on(target, request.target) && precompiled::covers(entry.request.variant, request.variant) &&
        (!best || best->request.target.processor < target.processor))
      best = &entry;
  }
  if (best) return {std::move(*best)};
  if (entries.empty())
    return {.why_not = "they lack this one: a library whose functions it calls has changed, or was not named with it"};
  if (request.variant.checks != 0) return {.why_not = "they have no checks, and CANDOR_CHECK is set"};
  if (!request.variant.constants.empty())
    return {.why_not = "they have the default values of specialization constants, and this launch sets one"};
  return {.why_not = format("they are for {}, and this device takes {}{}", join(processors), request.target.name(),
                            request.target.traits().named_by_family ? " with other limits" : "")};
}

} // namespace candor::runtime
