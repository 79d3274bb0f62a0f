#include "compiler/plugin/short_errors.hpp"

#include "format/library_files.hpp"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/PPCallbacks.h>
#include <clang/Lex/Preprocessor.h>

namespace candor {
namespace {

using namespace clang;

bool is_in_library(const SourceManager& sources, SourceLocation place) {
  place = sources.getExpansionLoc(place);
  return place.isInvalid() || (!sources.isInMainFile(place) && is_library_file(sources.getFilename(place)));
}

/// Holds back a failed assertion about a kernel, and reports its message at the first of its notes that is in the
/// user's code. All else goes to the engine's earlier consumer.
class KernelErrorMover : public DiagnosticConsumer {
public:
  explicit KernelErrorMover(DiagnosticsEngine& engine)
      : engine_(engine), next_(*engine.getClient()), owned_next_(engine.takeClient()) {
    NumWarnings = next_.getNumWarnings();
    NumErrors = next_.getNumErrors();
  }

  void BeginSourceFile(const LangOptions& language, const Preprocessor* preprocessor) override {
    next_.BeginSourceFile(language, preprocessor);
  }
  void EndSourceFile() override { next_.EndSourceFile(); }
  void finish() override { next_.finish(); }

  void HandleDiagnostic(DiagnosticsEngine::Level level, const clang::Diagnostic& info) override {
    if (level != DiagnosticsEngine::Note && !is_reporting_) {
      message_ = message_about_kernel(info);
      drops_notes_ = !message_.empty();
    }
    if (!drops_notes_ || is_reporting_) {
      DiagnosticConsumer::HandleDiagnostic(level, info);
      return next_.HandleDiagnostic(level, info);
    }
    if (message_.empty() || is_in_library(info.getSourceManager(), info.getLocation())) return;
    is_reporting_ = true;
    engine_.Report(info.getLocation(), engine_.getCustomDiagID(DiagnosticsEngine::Error, "%0"))
        << std::exchange(message_, {});
    is_reporting_ = false;
  }

private:
  static std::string message_about_kernel(const clang::Diagnostic& error) {
    if ((error.getID() != diag::err_static_assert_requirement_failed &&
         error.getID() != diag::err_static_assert_failed) ||
        !is_in_library(error.getSourceManager(), error.getLocation()))
      return "";
    SmallString<256> text;
    error.FormatDiagnostic(text);
    const size_t start = text.rfind(": the kernel");
    return start == StringRef::npos ? "" : text.substr(start + 2).str();
  }

  DiagnosticsEngine& engine_;
  DiagnosticConsumer& next_;
  std::unique_ptr<DiagnosticConsumer> owned_next_;
  std::string message_;
  bool drops_notes_ = false;
  bool is_reporting_ = false;
};

class StandardCheck : public PPCallbacks {
public:
  explicit StandardCheck(DiagnosticsEngine& engine) : engine_(engine) {}

  void InclusionDirective(SourceLocation start, const Token&, StringRef name, bool, CharSourceRange,
                          OptionalFileEntryRef, StringRef, StringRef, const Module*, bool,
                          SrcMgr::CharacteristicKind) override {
    if (name.starts_with("sycl/") || name == "CL/sycl.hpp")
      engine_.Report(
          start, engine_.getCustomDiagID(DiagnosticsEngine::Fatal, "SYCL 2020 needs C++17 or later: pass -std=c++17"));
  }

private:
  DiagnosticsEngine& engine_;
};

} // namespace

void shorten_errors(CompilerInstance& compiler) {
  DiagnosticsEngine& engine = compiler.getDiagnostics();
  engine.setClient(new KernelErrorMover(engine));
  if (!compiler.getLangOpts().CPlusPlus17)
    compiler.getPreprocessor().addPPCallbacks(std::make_unique<StandardCheck>(engine));
}

} // namespace candor
