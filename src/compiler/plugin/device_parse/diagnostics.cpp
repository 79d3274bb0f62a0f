#include "compiler/plugin/device_parse/diagnostics.hpp"

#include <clang/Frontend/ChainedDiagnosticConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/TextDiagnosticPrinter.h>
#include <clang/Serialization/ASTReader.h>

namespace candor {
namespace {

using namespace clang;

bool is_warning(DiagnosticsEngine::Level level) {
  return level == DiagnosticsEngine::Warning || level == DiagnosticsEngine::Remark;
}

/// Returns a key that is the same for one warning in both parses. It leaves out the column, since in preprocessed
/// source that depends on the macros.
std::string identity_of(const clang::Diagnostic& warning) {
  llvm::SmallString<128> text;
  warning.FormatDiagnostic(text);
  if (warning.getLocation().isInvalid()) return text.str().str();
  const PresumedLoc place = warning.getSourceManager().getPresumedLoc(warning.getLocation());
  return (place.getFilename() + llvm::Twine(":") + llvm::Twine(place.getLine()) + ":" + text).str();
}

class Recorder : public DiagnosticConsumer {
public:
  explicit Recorder(std::shared_ptr<PrintedWarnings> printed) : printed_(std::move(printed)) {}

  void HandleDiagnostic(DiagnosticsEngine::Level level, const clang::Diagnostic& message) override {
    if (is_warning(level)) printed_->insert(identity_of(message));
  }

private:
  std::shared_ptr<PrintedWarnings> printed_;
};

/// Chains a second consumer after the engine's own. The exit status comes from the counts of the outermost consumer, so
/// this one continues the counts of the first.
class CountingChain : public ChainedDiagnosticConsumer {
public:
  CountingChain(DiagnosticsEngine& engine, std::unique_ptr<DiagnosticConsumer> second)
      : ChainedDiagnosticConsumer(engine.getClient(), std::move(second)), first_(engine.takeClient()) {
    NumErrors = engine.getClient()->getNumErrors();
    NumWarnings = engine.getClient()->getNumWarnings();
  }

private:
  std::unique_ptr<DiagnosticConsumer> first_; ///< This is null if the engine did not own its consumer.
};

class Printer : public TextDiagnosticPrinter {
public:
  Printer(CompilerInstance& host, const PrintedWarnings& printed)
      : TextDiagnosticPrinter(llvm::errs(), host.getDiagnosticOpts()), printed_(printed) {
    if (!host.getASTReader()) return;
    for (serialization::ModuleFile* header : host.getASTReader()->getModuleManager().pch_modules())
      host.getASTReader()->visitInputFiles(*header, /*IncludeSystem=*/false, /*Complain=*/false,
                                           [&](const serialization::InputFile& input, bool /*is_system*/) {
                                             if (input.getFile()) precompiled_.insert(&input.getFile()->getFileEntry());
                                           });
  }

  void HandleDiagnostic(DiagnosticsEngine::Level level, const clang::Diagnostic& message) override {
    // A note is hidden if the message before it is.
    if (level != DiagnosticsEngine::Note) is_hidden_ = is_warning(level) && is_known(message);
    if (!is_hidden_) TextDiagnosticPrinter::HandleDiagnostic(level, message);
  }

private:
  bool is_known(const clang::Diagnostic& warning) const {
    if (warning.getLocation().isInvalid() || printed_.contains(identity_of(warning))) return true;
    const SourceManager& sources = warning.getSourceManager();
    const SourceLocation place = sources.getExpansionLoc(warning.getLocation());
    // The rules for kernels are not applied when a header is precompiled.
    const bool is_clangs = warning.getID() < diag::DIAG_UPPER_LIMIT;
    return sources.isInPredefinedFile(place) ||
           (is_clangs && precompiled_.contains(sources.getFileEntryForID(sources.getFileID(place))));
  }

  const PrintedWarnings& printed_;
  llvm::DenseSet<const FileEntry*> precompiled_;
  bool is_hidden_ = false;
};

} // namespace

void chain_consumer(DiagnosticsEngine& engine, std::unique_ptr<DiagnosticConsumer> second) {
  engine.setClient(new CountingChain(engine, std::move(second)));
}

std::shared_ptr<PrintedWarnings> record_warnings(CompilerInstance& host) {
  auto printed = std::make_shared<PrintedWarnings>();
  chain_consumer(host.getDiagnostics(), std::make_unique<Recorder>(printed));
  return printed;
}

std::unique_ptr<DiagnosticConsumer> new_printer(CompilerInstance& host, const PrintedWarnings& printed) {
  return std::make_unique<Printer>(host, printed);
}

} // namespace candor
