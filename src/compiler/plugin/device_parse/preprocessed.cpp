#include "compiler/plugin/device_parse/preprocessed.hpp"

#include "compiler/plugin/device_parse/instance.hpp"
#include "compiler/plugin/device_parse/macros.hpp"

#include <clang/Basic/DiagnosticFrontend.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/TextDiagnosticBuffer.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/Pragma.h>
#include <clang/Lex/Preprocessor.h>

namespace candor {
namespace {

using namespace clang;

constexpr llvm::StringLiteral opening = "#if 0 /* This is the source of Candor's device parse. */";
constexpr llvm::StringLiteral closing = "#endif";

/// Returns the file as preprocessed for the device. An error becomes an `#error` directive, since it matters only if
/// the file turns out to need its device parse.
std::string preprocess(CompilerInstance& host, const Options& options) {
  std::string text;
  llvm::raw_string_ostream writer(text);
  TextDiagnosticBuffer messages;
  preprocess_for_device(host, options, messages, [&](Preprocessor& preprocessor) {
    PreprocessorOutputOptions format = host.getPreprocessorOutputOpts();
    format.ShowCPP = true; // It is off under -M.
    DoPrintPreprocessedInput(preprocessor, &writer, format);
    for (const auto& [place, message] : llvm::make_range(messages.err_begin(), messages.err_end()))
      writer << "\n#error " << place.printToString(preprocessor.getSourceManager()) << ": " << message << "\n";
  });
  return text;
}

/// Appends the device's text to the output of -E. It runs before the dependency file is written, since the callbacks
/// that were added last are called first.
class DeviceTextWriter : public PPCallbacks {
public:
  explicit DeviceTextWriter(CompilerInstance& host) : host_(host) {}

  void EndOfMainFile() override {
    const Options options = options_of(host_);
    if (host_.getDiagnostics().hasErrorOccurred() || !tests_device_macros(host_, options)) return;
    const std::string text = preprocess(host_, options);
    if (!host_.getPreprocessorOutputOpts().ShowCPP ||
        host_.getFrontendOpts().ProgramAction != frontend::PrintPreprocessedInput)
      return;

    host_.clearOutputFiles(/*EraseFiles=*/false); // That gives the host's text its final name.
    const std::string& path = host_.getFrontendOpts().OutputFile;
    std::error_code error;
    llvm::raw_fd_ostream output(path.empty() ? "-" : path, error, llvm::sys::fs::OF_Append);
    if (error)
      host_.getDiagnostics().Report(diag::err_fe_unable_to_open_output) << path << error.message();
    else
      output << "\n" << opening << "\n" << text << "\n" << closing << "\n";
  }

private:
  CompilerInstance& host_;
};

/// Under -E and -M, Clang starts no action of a plugin. So Candor's headers have a pragma, and this handler of it
/// installs the writer.
class Hook : public PragmaHandler {
public:
  Hook() : PragmaHandler("candor_device_parse") {}

  void HandlePragma(Preprocessor& preprocessor, PragmaIntroducer, Token&) override {
    // The compiler instance is the module loader of its preprocessor.
    auto& compiler = static_cast<CompilerInstance&>(preprocessor.getModuleLoader());
    const FrontendOptions& frontend = compiler.getFrontendOpts();
    if (llvm::is_contained({frontend::PrintPreprocessedInput, frontend::RunPreprocessorOnly}, frontend.ProgramAction) &&
        !is_device_parse(compiler))
      preprocessor.addPPCallbacks(std::make_unique<DeviceTextWriter>(compiler));
  }
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): Clang has no other way to find a plugin
const PragmaHandlerRegistry::Add<Hook> hook("candor_device_parse", "adds the device parse to preprocessed source");

} // namespace

std::optional<StringRef> device_text_of(const CompilerInstance& host) {
  const SourceManager& sources = host.getSourceManager();
  const StringRef text = sources.getBufferData(sources.getMainFileID());
  const size_t start = text.find(opening);
  if (start == StringRef::npos) return std::nullopt;
  // Clang takes the name of the source file from a line marker, if that is the very first line.
  return text.slice(start + opening.size(), text.rfind(closing)).ltrim();
}

} // namespace candor
