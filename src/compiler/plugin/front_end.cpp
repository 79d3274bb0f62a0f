// The front-end half of the plugin: it records for the pass half what only the AST knows.
#include "compiler/plugin/annotations.hpp"
#include "compiler/plugin/attribute_spelling.hpp"
#include "compiler/plugin/device_parse/device_parse.hpp"
#include "compiler/plugin/missing_extensions.hpp"
#include "compiler/plugin/short_errors.hpp"

#include <clang/AST/Attr.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendPluginRegistry.h>
#include <clang/Lex/Preprocessor.h>

namespace candor {
namespace {

using namespace clang;

/// Returns whether the compiler's output is an AST. The kernels of an AST are described by the files that use it.
bool writes_ast(const CompilerInstance& compiler) {
  using enum frontend::ActionKind;
  return llvm::is_contained(
      {GeneratePCH, GenerateModule, GenerateModuleInterface, GenerateReducedModuleInterface, GenerateHeaderUnit},
      compiler.getFrontendOpts().ProgramAction);
}

void annotate(Decl& declaration, const llvm::Twine& text) {
  declaration.addAttr(AnnotateAttr::CreateImplicit(declaration.getASTContext(), text.str(), nullptr, 0));
}

class HostConsumer : public KernelConsumer {
public:
  explicit HostConsumer(CompilerInstance& compiler)
      : KernelConsumer(compiler), options_(options_of(compiler)), printed_(record_warnings(compiler)) {}

private:
  void handle_kernels(const Entries& entries) override {
    if (writes_ast(compiler_)) return;
    // An entry from a module has the annotation that served the module's own object file.
    for (FunctionDecl* entry : entries) entry->dropAttr<AnnotateAttr>();
    if (needs_device_parse(compiler_, options_, entries)) {
      if (const std::optional<DeviceParse> parse = parse_for_device(compiler_, options_, entries, *printed_))
        annotate_with(*parse);
      return;
    }
    const std::vector<KernelFacts> facts = describe_kernels(compiler_, options_, entries);
    for (size_t i = 0; i < entries.size(); ++i) annotate(*entries[i], annotation::kernel + encode(facts[i]));
  }

  void annotate_with(const DeviceParse& parse) {
    for (size_t i = 0; i < parse.host_entries.size(); ++i)
      if (parse.host_entries[i]) annotate(*parse.host_entries[i], annotation::host_entry + llvm::Twine(i));

    // The file may have no function that could carry the images, so a variable is made for them.
    ASTContext& context = compiler_.getASTContext();
    VarDecl* carrier = VarDecl::Create(context, context.getTranslationUnitDecl(), {}, {},
                                       &context.Idents.get(annotation::carrier), context.CharTy, nullptr, SC_None);
    carrier->addAttr(NoDebugAttr::CreateImplicit(context));
    for (const std::string& image : parse.code.images) annotate(*carrier, annotation::image + image);
    for (const std::string& name : parse.code.definitions) annotate(*carrier, annotation::definition + name);
    for (const auto& [name, key] : parse.code.constants)
      annotate(*carrier, annotation::constant + llvm::Twine(key) + " " + name);
    for (const auto& [name, key, bytes] : parse.code.globals)
      annotate(*carrier, annotation::global + llvm::Twine(key) + " " + llvm::Twine(bytes) + " " + name);
    annotate(*carrier, annotation::device_parse);
    compiler_.getASTConsumer().HandleTopLevelDecl(DeclGroupRef(carrier));
  }

  Options options_;
  std::shared_ptr<PrintedWarnings> printed_;
};

class Action : public PluginASTAction {
  ActionType getActionType() override { return AddBeforeMainAction; }

  /// Returns whether the plugin takes part. The device parse has consumers of its own.
  bool ParseArgs(const CompilerInstance& compiler, const std::vector<std::string>&) override {
    // Where the input is a module's AST file, only the preprocessor has the language.
    return compiler.getPreprocessor().getLangOpts().CPlusPlus && !is_device_parse(compiler);
  }

  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& compiler, StringRef) override {
    // Kernels always have line tables. This level puts lines into the IR and nothing into the object file.
    if (compiler.getCodeGenOpts().getDebugInfo() == llvm::codegenoptions::NoDebugInfo)
      compiler.getCodeGenOpts().setDebugInfo(llvm::codegenoptions::LocTrackingOnly);
    respell_kernel_attributes(compiler.getPreprocessor(), compiler.getFrontendOpts().Inputs[0].isPreprocessed());
    explain_missing_extensions(compiler.getDiagnostics());
    auto consumer = std::make_unique<HostConsumer>(compiler);
    shorten_errors(compiler);
    return consumer;
  }
};

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): Clang has no other way to find a plugin
const FrontendPluginRegistry::Add<Action> registration(plugin_name, "records the facts of SYCL kernels");

} // namespace
} // namespace candor
