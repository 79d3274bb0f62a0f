#include "compiler/plugin/device_parse/instance.hpp"

#include "compiler/plugin/device_parse/macros.hpp"
#include "compiler/plugin/device_parse/preprocessed.hpp"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/Utils.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Serialization/ASTReader.h>

#include <set>

namespace candor {
namespace {

using namespace clang;

/// Among the plugin's arguments, this marks the instance of the device parse.
constexpr llvm::StringLiteral device_parse_argument = "device-parse";

/// Adds each header to the host's dependency file, as if the host parse had found it with `__has_include`.
class HeaderForwarder : public DependencyCollector {
public:
  explicit HeaderForwarder(CompilerInstance& host) : host_(host) {}

private:
  void attachToPreprocessor(Preprocessor& preprocessor) override {
    preprocessor.SetSuppressIncludeNotFoundError(host_.getPreprocessor().GetSuppressIncludeNotFoundError());
    DependencyCollector::attachToPreprocessor(preprocessor);
  }

  // The host parse has the same precompiled header.
  void attachToASTReader(ASTReader&) override {}

  void maybeAddDependency(StringRef name, bool /*from_module*/, bool is_system, bool /*is_module_file*/,
                          bool /*is_missing*/) override {
    if (PPCallbacks* callbacks = host_.getPreprocessor().getPPCallbacks())
      callbacks->HasInclude({}, name, /*IsAngled=*/false, host_.getFileManager().getOptionalFileRef(name),
                            is_system ? SrcMgr::C_System : SrcMgr::C_User);
  }

  CompilerInstance& host_;
};

/// Reads the -D, -U and -include flags that a precompiled header was built with.
struct HeaderFlags : ASTReaderListener {
  bool ReadPreprocessorOptions(const PreprocessorOptions& options, StringRef /*file*/, bool /*read_macros*/,
                               bool /*report_error*/, std::string& /*predefines*/) override {
    llvm::append_range(macros, options.Macros);
    includes.insert_range(options.Includes);
    return false;
  }

  std::vector<std::pair<std::string, bool>> macros;
  llvm::SetVector<std::string, std::vector<std::string>, std::set<std::string>> includes;
};

/// Includes the source of the host's precompiled header in the place of that header.
void replace_precompiled_header(CompilerInstance& host, PreprocessorOptions& preprocessor) {
  HeaderFlags flags;
  for (const serialization::ModuleFile* header : llvm::reverse(host.getASTReader()->getModuleManager().pch_modules())) {
    ASTReader::readASTFileControlBlock(header->FileName, host.getFileManager(), host.getModuleCache(),
                                       host.getPCHContainerReader(), /*FindModuleFileExtensions=*/false, flags,
                                       /*ValidateDiagnosticOptions=*/false);
    flags.includes.insert(header->OriginalSourceFileName);
  }
  llvm::append_range(flags.macros, preprocessor.Macros);
  flags.includes.insert_range(preprocessor.Includes);
  preprocessor.Macros = std::move(flags.macros);
  preprocessor.Includes = flags.includes.takeVector();
  preprocessor.ImplicitPCHInclude.clear();
}

void turn_off_outputs(CompilerInvocation& invocation) {
  FrontendOptions& frontend = invocation.getFrontendOpts();
  frontend.ModuleOutputPath.clear();
  frontend.StatsFile.clear();
  frontend.AddPluginActions.clear();
  frontend.ShowStats = frontend.DisableFree = false;

  DiagnosticOptions& diagnostics = invocation.getDiagnosticOpts();
  diagnostics.DiagnosticLogFile.clear();
  diagnostics.DiagnosticSerializationFile.clear();
  diagnostics.VerifyDiagnostics = false;

  // A list of headers that goes to a file is appended to, and so gets those of both parses.
  DependencyOutputOptions& dependencies = invocation.getDependencyOutputOpts();
  dependencies.OutputFile.clear();
  dependencies.DOTOutputFile.clear();
  dependencies.ShowHeaderIncludes = false;
  invocation.getHeaderSearchOpts().Verbose = false;

  CodeGenOptions& generation = invocation.getCodeGenOpts();
  generation.CoverageMapping = generation.MCDCCoverage = generation.TimePasses = false;
  generation.setProfileInstr(llvm::driver::ProfileInstrKind::ProfileNone);
  generation.setProfileUse(llvm::driver::ProfileInstrKind::ProfileNone);
}

/// Gives the device parse the source that the host has read, since a pipe or standard input cannot be read twice. The
/// returned buffer must outlive the parse.
std::unique_ptr<llvm::MemoryBuffer> share_source(CompilerInstance& host, CompilerInvocation& invocation) {
  const SourceManager& sources = host.getSourceManager();
  const StringRef name = sources.getNonBuiltinFilenameForID(sources.getMainFileID()).value_or("");
  FrontendInputFile& input = invocation.getFrontendOpts().Inputs[0];
  input = FrontendInputFile(name, input.getKind(), input.isSystem());
  auto copy = llvm::MemoryBuffer::getMemBufferCopy(
      input.isPreprocessed() ? device_text_of(host).value_or("") : sources.getBufferData(sources.getMainFileID()),
      name);
  invocation.getPreprocessorOpts().addRemappedFile(name, copy.get());
  invocation.getPreprocessorOpts().RetainRemappedFileBuffers = true;
  return copy;
}

class ReadAction : public PreprocessorFrontendAction {
public:
  explicit ReadAction(llvm::function_ref<void(Preprocessor&)> read) : read_(read) {}

private:
  void ExecuteAction() override { read_(getCompilerInstance().getPreprocessor()); }

  llvm::function_ref<void(Preprocessor&)> read_;
};

} // namespace

bool is_device_parse(const CompilerInstance& compiler) {
  const auto& arguments = compiler.getFrontendOpts().PluginArgs;
  const auto ours = arguments.find(plugin_name);
  return ours != arguments.end() && llvm::is_contained(ours->second, device_parse_argument);
}

bool run_for_device(CompilerInstance& host, const Options& options, DiagnosticConsumer& diagnostics,
                    FrontendAction& action) {
  auto invocation = std::make_shared<CompilerInvocation>(host.getInvocation());
  invocation->getFrontendOpts().PluginArgs[plugin_name].emplace_back(device_parse_argument);
  turn_off_outputs(*invocation);
  if (precompiled_header_tests_device_macros(host, options))
    replace_precompiled_header(host, invocation->getPreprocessorOpts());
  define_device_macros(invocation->getPreprocessorOpts(), options);
  const std::unique_ptr<llvm::MemoryBuffer> source = share_source(host, *invocation);

  CompilerInstance device(std::move(invocation), host.getPCHContainerOperations());
  device.setVirtualFileSystem(host.getVirtualFileSystemPtr());
  device.setFileManager(host.getFileManagerPtr());
  device.createDiagnostics(&diagnostics, /*ShouldOwnClient=*/false);
  device.setVerboseOutputStream(llvm::nulls());
  device.addDependencyCollector(std::make_shared<HeaderForwarder>(host));
  return device.ExecuteAction(action);
}

void preprocess_for_device(CompilerInstance& host, const Options& options, DiagnosticConsumer& diagnostics,
                           llvm::function_ref<void(Preprocessor&)> read) {
  ReadAction action(read);
  run_for_device(host, options, diagnostics, action);
}

} // namespace candor
