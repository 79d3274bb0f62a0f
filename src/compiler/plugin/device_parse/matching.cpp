// The symbol of an entry holds the kernel's name, its template arguments and the functions around each lambda. It also
// holds each lambda's number, which shifts when one parse has a lambda that the other lacks. So entries are compared
// by a symbol in which a lambda's place stands for its number. Those that are left over are compared again, with less
// of the place each time.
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
  place,    ///< where a lambda is written, and where the macro that holds it is used
  line,     ///< That serves a lambda in a macro that has two definitions.
  name,     ///< The user has named the kernel, and its type may differ.
  function, ///< That serves a lambda that is written twice, under #ifdef and under #else.
};

struct Key {
  FunctionDecl* entry;
  Criterion criterion;
  std::string symbol;
  llvm::SmallVector<SourceLocation, 4> lambdas;
};

/// The key that is being made. Clang's mangler passes no state to its callback.
thread_local Key* current_key = nullptr;

/// A precompiled header may know a file by another path.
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
  llvm::raw_string_ostream stream(key.symbol);
  const llvm::SaveAndRestore making(current_key, &key);
  if (criterion == Criterion::name)
    mangler->mangleCanonicalTypeName(name_type_of(entry), stream);
  else
    mangler->mangleName(&entry, stream);
  return key;
}

bool is_named(const FunctionDecl& entry) {
  const TagDecl* name = name_type_of(entry)->getAsTagDecl();
  return !name || !is_ours(*name);
}

using Groups = std::map<std::string, std::vector<Key>>;

/// The entries that have no twin yet, by their symbols. Each group is in the order of the source.
Groups group(const Entries& entries, Criterion criterion, const llvm::DenseMap<FunctionDecl*, FunctionDecl*>& twins) {
  Groups groups;
  for (FunctionDecl* entry : entries) {
    if (twins.contains(entry) || (criterion == Criterion::name && !is_named(*entry))) continue;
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
  llvm::DenseMap<FunctionDecl*, FunctionDecl*> twins;
  for (const Criterion criterion : {Criterion::place, Criterion::line, Criterion::name, Criterion::function}) {
    if (criterion == Criterion::place && is_preprocessed) continue;
    Groups candidates = group(host, criterion, twins);
    for (const auto& [symbol, keys] : group(device, criterion, twins)) {
      // Where the counts differ, no order could tell which kernel is missing.
      if (candidates[symbol].size() != keys.size()) continue;
      for (const auto& [ours, theirs] : llvm::zip(keys, candidates[symbol])) {
        twins[ours.entry] = theirs.entry;
        twins[theirs.entry] = ours.entry;
      }
    }
  }
  Entries found;
  for (FunctionDecl* entry : device) found.push_back(twins.lookup(entry));
  return found;
}

} // namespace candor
