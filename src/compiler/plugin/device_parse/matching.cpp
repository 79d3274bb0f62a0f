// The symbol of an entry contains the kernel's name, its template arguments and the functions around each lambda. It
// also contains each lambda's number, which shifts if one parse has a lambda that the other lacks. So entries are
// compared by a symbol in which a lambda's place replaces its number. The entries that remain unmatched are compared
// again, each time by a looser criterion.
#include "compiler/plugin/device_parse/matching.hpp"

#include "compiler/plugin/attribute_values.hpp"

#include <clang/AST/ASTContext.h>
#include <clang/AST/GlobalDecl.h>
#include <clang/AST/Mangle.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/SaveAndRestore.h>

#include <map>

namespace candor {
namespace {

using namespace clang;

enum class Criterion {
  place,    ///< This compares where a lambda is written, and where the macro that holds it is used.
  line,     ///< This matches a lambda in a macro that has two definitions.
  name,     ///< This matches a kernel that the user has named, whose type may differ.
  function, ///< This matches a lambda that is written twice, under #ifdef and under #else.
};

struct Key {
  FunctionDecl* entry;
  Criterion criterion;
  std::string symbol;
  llvm::SmallVector<SourceLocation, 4> lambdas;
};

/// This points to the key under construction, because Clang's mangler passes no state to its callback.
thread_local Key* current_key = nullptr;

/// Hashes a place without its folder, since a precompiled header may know a file by another path.
llvm::hash_code hash_of_place(const SourceManager& sources, SourceLocation location, bool with_column) {
  const PresumedLoc place = sources.getPresumedLoc(location);
  if (place.isInvalid()) return 0;
  return llvm::hash_combine(llvm::sys::path::filename(place.getFilename()), place.getLine(),
                            with_column ? place.getColumn() : 0);
}

UnsignedOrNone number_of_lambda(ASTContext& context, const NamedDecl* declaration) {
  const auto* record = dyn_cast<CXXRecordDecl>(declaration);
  if (!record || !record->isLambda()) return std::nullopt;
  const SourceManager& sources = context.getSourceManager();
  const SourceLocation place = record->getLocation();
  current_key->lambdas.push_back(place);
  size_t hash = 0;
  if (current_key->criterion == Criterion::place)
    hash = llvm::hash_combine(hash_of_place(sources, place, true),
                              hash_of_place(sources, sources.getSpellingLoc(place), true));
  else if (current_key->criterion == Criterion::line)
    hash = hash_of_place(sources, place, false);
  return static_cast<unsigned>(hash % INT32_MAX + 1);
}

Key key_of(FunctionDecl& entry, Criterion criterion) {
  ASTContext& context = entry.getASTContext();
  // A mangler numbers unnamed types in the order in which it meets them, so each key has a new one.
  const std::unique_ptr<MangleContext> mangler(
      ItaniumMangleContext::create(context, context.getDiagnostics(), number_of_lambda));
  Key key{&entry, criterion};
  llvm::raw_string_ostream writer(key.symbol);
  const llvm::SaveAndRestore making(current_key, &key);
  if (criterion == Criterion::name)
    mangler->mangleCanonicalTypeName(name_type_of(entry), writer);
  else
    mangler->mangleName(&entry, writer);
  return key;
}

bool is_named(const FunctionDecl& entry) {
  const TagDecl* name = name_type_of(entry)->getAsTagDecl();
  return !name || !is_in_candor_detail(*name);
}

using Groups = std::map<std::string, std::vector<Key>>;

/// Groups the unmatched entries by their symbols. Each group is in the order of the source.
Groups group(const Entries& entries, Criterion criterion, const llvm::DenseMap<FunctionDecl*, FunctionDecl*>& matches) {
  Groups groups;
  for (FunctionDecl* entry : entries) {
    if (matches.contains(entry) || (criterion == Criterion::name && !is_named(*entry))) continue;
    const Key key = key_of(*entry, criterion);
    const BeforeThanCompare<SourceLocation> before(entry->getASTContext().getSourceManager());
    const auto is_earlier = [&](const Key& a, const Key& b) {
      return std::ranges::lexicographical_compare(a.lambdas, b.lambdas, before);
    };
    std::vector<Key>& keys = groups[key.symbol];
    keys.insert(std::ranges::upper_bound(keys, key, is_earlier), key);
  }
  return groups;
}

} // namespace

Entries match_kernels(const Entries& host, const Entries& device, bool is_preprocessed) {
  llvm::DenseMap<FunctionDecl*, FunctionDecl*> matches;
  for (const Criterion criterion : {Criterion::place, Criterion::line, Criterion::name, Criterion::function}) {
    if (criterion == Criterion::place && is_preprocessed) continue;
    Groups candidates = group(host, criterion, matches);
    for (const auto& [symbol, keys] : group(device, criterion, matches)) {
      // Where the counts differ, no order could tell which kernel is missing.
      if (candidates[symbol].size() != keys.size()) continue;
      for (const auto& [ours, theirs] : llvm::zip(keys, candidates[symbol])) {
        matches[ours.entry] = theirs.entry;
        matches[theirs.entry] = ours.entry;
      }
    }
  }
  Entries found;
  for (FunctionDecl* entry : device) found.push_back(matches.lookup(entry));
  return found;
}

} // namespace candor
