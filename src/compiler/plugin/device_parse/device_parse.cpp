#include "compiler/plugin/device_parse/device_parse.hpp"

#include "compiler/plugin/annotations.hpp"
#include "compiler/plugin/attribute_spelling.hpp"
#include "compiler/plugin/device_parse/closures.hpp"
#include "compiler/plugin/device_parse/macros.hpp"
#include "compiler/plugin/device_parse/matching.hpp"
#include "compiler/plugin/free_functions.hpp"
#include "compiler/plugin/missing_extensions.hpp"
#include "compiler/plugin/rules.hpp"

#include <clang/AST/GlobalDecl.h>
#include <clang/CodeGen/ModuleBuilder.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/FrontendAction.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/Preprocessor.h>
#include <llvm/IR/LLVMContext.h>
#include <llvm/IR/Module.h>

namespace candor {
namespace {

using namespace clang;

/// Returns whether a token is the text that SYCL_EXTERNAL or the property of a free-function kernel expands to.
bool marks_device_code(const Token& token) {
  if (!token.is(tok::string_literal) || !token.getLiteralData()) return false;
  const StringRef text = StringRef(token.getLiteralData(), token.getLength()).trim('"');
  return text == annotation::external || text == annotation::property;
}

/// Returns whether the file has SYCL_EXTERNAL functions or free-function kernels. A function may be one, or exist at
/// all, only in the device parse, so this preprocesses the file for the device.
bool has_device_functions(CompilerInstance& host, const Options& options) {
  const MacroInfo* external = host.getPreprocessor().getMacroInfo(&host.getASTContext().Idents.get("SYCL_EXTERNAL"));
  if (external && external->isUsed()) return true;
  bool found = false;
  IgnoringDiagConsumer silent;
  preprocess_for_device(host, options, silent, [&](Preprocessor& preprocessor) {
    preprocessor.IgnorePragmas();
    preprocessor.EnterMainSourceFile();
    Token token;
    do preprocessor.Lex(token);
    while (!token.is(tok::eof) && !marks_device_code(token));
    found = !token.is(tok::eof);
  });
  return found;
}

/// The inputs and the results of the device parse's consumer.
struct Task {
  struct Kernel {
    std::string symbol; ///< This is the symbol of the kernel's entry in the device parse.
    KernelFacts facts;
    FunctionDecl* host_entry;
  };

  CompilerInstance& host;
  const Options& options;
  const Entries& host_entries;
  std::vector<Kernel> kernels;
};

class DeviceConsumer : public KernelConsumer {
public:
  /// `generator` is null if no code is wanted.
  DeviceConsumer(CompilerInstance& device, Task& task, CodeGenerator* generator)
      : KernelConsumer(device), task_(task), generator_(generator) {}

private:
  void handle_kernels(const Entries& all) override {
    const Entries matches =
        match_kernels(task_.host_entries, all, compiler_.getFrontendOpts().Inputs[0].isPreprocessed());
    report_host_only_kernels(matches);

    // Nothing could launch a lambda or a functor that the host parse lacks. A free function is found by its name.
    Entries entries;
    Entries host_entries;
    for (const auto& [entry, match] : llvm::zip(all, matches)) {
      if (!match && !function_of(*entry)) continue;
      if (match) compare_closures(*match, *entry);
      entries.push_back(entry);
      host_entries.push_back(match);
    }
    std::vector<KernelFacts> facts = describe_kernels(compiler_, task_.options, entries);
    if (!generator_ || compiler_.getDiagnostics().hasErrorOccurred()) return;
    for (size_t i = 0; i < entries.size(); ++i) {
      // Asking for its address emits an entry, even if this parse has no code that leads to its launch.
      const StringRef symbol = generator_->GetAddrOfGlobal(entries[i], /*isForDefinition=*/false)->getName();
      task_.kernels.push_back({symbol.str(), std::move(facts[i]), host_entries[i]});
    }
  }

  void report_host_only_kernels(const Entries& matches) const {
    if (task_.options.defers_errors) return;
    const llvm::SmallPtrSet<const FunctionDecl*, 16> matched(matches.begin(), matches.end());
    for (const FunctionDecl* entry : task_.host_entries)
      if (!matched.contains(entry))
        report_rule(task_.host.getDiagnostics(), kernel_place(*entry),
                    "the kernel '" + kernel_name(*entry) + "' does not exist when __SYCL_DEVICE_ONLY__ is defined",
                    "submit it whether or not that macro is defined, and with the same template arguments");
  }

  Task& task_;
  CodeGenerator* generator_;
};

class DeviceAction : public ASTFrontendAction {
public:
  explicit DeviceAction(Task& task) : task_(task) {}

  /// Returns null after an error, or if no code is wanted.
  llvm::Module* module() const { return module_.get(); }

private:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance& device, StringRef file) override {
    respell_kernel_attributes(device.getPreprocessor(), getCurrentInput().isPreprocessed());
    explain_missing_extensions(device.getDiagnostics());
    if (device.getFrontendOpts().ProgramAction == frontend::ParseSyntaxOnly)
      return std::make_unique<DeviceConsumer>(device, task_, nullptr);
    std::unique_ptr<CodeGenerator> generator = CreateLLVMCodeGen(device, file, context_);
    generator_ = generator.get();
    std::vector<std::unique_ptr<ASTConsumer>> consumers;
    consumers.push_back(std::make_unique<DeviceConsumer>(device, task_, generator_));
    consumers.push_back(std::move(generator));
    return std::make_unique<MultiplexConsumer>(std::move(consumers));
  }

  void EndSourceFileAction() override {
    if (generator_) module_ = generator_->ReleaseModule();
  }

  Task& task_;
  llvm::LLVMContext context_;
  std::unique_ptr<llvm::Module> module_;
  CodeGenerator* generator_ = nullptr;
};

} // namespace

bool needs_device_parse(CompilerInstance& host, const Options& options, const Entries& entries) {
  if (const std::optional<std::string> module = module_that_tests_device_macros(host, options);
      module && !entries.empty()) {
    report_rule(host.getDiagnostics(), kernel_place(*entries.front()),
                "a file with kernels cannot use the module '" + *module +
                    "', which tests __SYCL_DEVICE_ONLY__ and is built only for the host",
                "put the code that tests the macro into a header, and include that in place of importing it");
    return false;
  }
  return tests_device_macros(host, options) && (!entries.empty() || has_device_functions(host, options));
}

std::optional<DeviceParse> parse_for_device(CompilerInstance& host, const Options& options, const Entries& entries,
                                            const PrintedWarnings& printed) {
  Task task{host, options, entries};
  DeviceAction action(task);
  if (!run_for_device(host, options, *new_printer(host, printed), action))
    report_rule(host.getDiagnostics(), {},
                "the device parse has failed, which compiles this file with __SYCL_DEVICE_ONLY__ and __SPIR__ defined",
                "if code under __SPIR__ needs DPC++'s own built-ins, pass -U__SPIR__");
  if (host.getDiagnostics().hasErrorOccurred() || !action.module()) return std::nullopt;

  DeviceParse parse;
  Roots roots = take_roots(*action.module());
  for (Task::Kernel& kernel : task.kernels) {
    roots.kernels.push_back({action.module()->getFunction(kernel.symbol), std::move(kernel.facts)});
    parse.host_entries.push_back(kernel.host_entry);
  }
  parse.code = copy_device_code(*action.module(), roots);
  return parse;
}

} // namespace candor
