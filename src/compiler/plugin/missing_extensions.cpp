#include "compiler/plugin/missing_extensions.hpp"

#include "compiler/plugin/device_parse/diagnostics.hpp"

#include <clang/Basic/CharInfo.h>
#include <clang/Basic/Diagnostic.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/SourceManager.h>
#include <llvm/ADT/StringExtras.h>

namespace candor {
namespace {

using namespace clang;

struct MissingExtension {
  StringRef name;
  StringRef declarations;
  StringRef headers;
};

constexpr MissingExtension missing_extensions[] = {
#define CANDOR_MISSING(name, declarations, headers) {"sycl_ext_" #name, declarations, headers},
#include "compiler/plugin/missing_extensions.def"
};

const MissingExtension* extension_with_header(StringRef path) {
  if (!path.consume_front("sycl/ext/")) return nullptr;
  for (const MissingExtension& extension : missing_extensions)
    for (const StringRef start : llvm::split(extension.headers, ' '))
      if (!start.empty() && path.starts_with(start)) return &extension;
  return nullptr;
}

bool is_header_of_onemath(StringRef path) { return path.starts_with("oneapi/mkl") || path.starts_with("oneapi/math"); }

/// Clang has several ids for each of these errors, which differ in the correction that they suggest.
bool is_about_unknown_name(StringRef message) {
  constexpr StringRef starts[] = {"no member named",    "no type named",           "no template named",
                                  "no namespace named", "expected namespace name", "unknown type name",
                                  "use of undeclared"};
  return llvm::any_of(starts, [&](StringRef start) { return message.starts_with(start); });
}

/// Returns whether the text ends with a qualifier such as `experimental::`, or with an alias for a namespace of SYCL's.
bool ends_with_sycl_scope(StringRef text) {
  if (!text.consume_back("::")) return false;
  size_t length = 0;
  while (length < text.size() && isAsciiIdentifierContinue(text.drop_back(length).back())) ++length;
  const StringRef scope = text.take_back(length);
  return scope == "experimental" || scope == "intel" || text.contains(("namespace " + scope + " = sycl::").str());
}

const MissingExtension* extension_with_name(const clang::Diagnostic& error) {
  SmallString<128> message;
  error.FormatDiagnostic(message);
  if (!is_about_unknown_name(message) || error.getLocation().isInvalid()) return nullptr;

  const auto [file, offset] = error.getSourceManager().getDecomposedSpellingLoc(error.getLocation());
  const StringRef source = error.getSourceManager().getBufferData(file);
  // A common word such as `matrix` counts only if Clang has looked for it in one of SYCL's scopes.
  const bool is_in_sycl = message.str().contains("'sycl::") || ends_with_sycl_scope(source.take_front(offset));
  // The error is at the first unknown part of a qualified name, and a later part may tell the extension.
  const StringRef written =
      source.drop_front(offset).take_while([](char each) { return isAsciiIdentifierContinue(each) || each == ':'; });
  for (const StringRef name : llvm::split(written, "::"))
    for (const MissingExtension& extension : missing_extensions)
      if (!name.empty() && (is_in_sycl || name.contains('_')) &&
          llvm::is_contained(llvm::split(extension.declarations, ' '), name))
        return &extension;
  return nullptr;
}

class ExtensionExplainer : public DiagnosticConsumer {
public:
  explicit ExtensionExplainer(DiagnosticsEngine& engine) : engine_(engine) {}

  void HandleDiagnostic(DiagnosticsEngine::Level level, const clang::Diagnostic& error) override {
    if (level < DiagnosticsEngine::Error) return;
    if (error.getID() == diag::err_pp_file_not_found && is_header_of_onemath(error.getArgStdStr(0))) {
      engine_.Report(engine_.getCustomDiagID(
          DiagnosticsEngine::Note, "oneMath has this header, and takes the place of oneMKL: build it with candor++ as "
                                   "Candor's docs/libraries.md says, and set CANDOR_ONEMATH_DIR to its folder"));
      return;
    }
    const MissingExtension* extension = error.getID() == diag::err_pp_file_not_found
                                            ? extension_with_header(error.getArgStdStr(0))
                                            : extension_with_name(error);
    if (!extension) return;
    engine_.Report(engine_.getCustomDiagID(DiagnosticsEngine::Note,
                                           "this belongs to %0, an extension of DPC++ that Candor does not implement"))
        << extension->name;
  }

private:
  DiagnosticsEngine& engine_;
};

} // namespace

void explain_missing_extensions(DiagnosticsEngine& engine) {
  chain_consumer(engine, std::make_unique<ExtensionExplainer>(engine));
}

} // namespace candor
