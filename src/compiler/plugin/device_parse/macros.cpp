#include "compiler/plugin/device_parse/macros.hpp"

#include "compiler/plugin/device_parse/preprocessed.hpp"

#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <clang/Serialization/ASTReader.h>

namespace candor {
namespace {

using namespace clang;
using serialization::ModuleFile;

/// DPC++ defines these for its default target. Without a target's macro, some libraries compile kernels to nothing.
constexpr StringRef device_macros[] = {"__SYCL_DEVICE_ONLY__", "__SPIR__", "__SPIR64__"};

/// Device code for DPC++ puts these attributes on pointers and on format strings. Here every pointer is generic.
constexpr StringRef address_spaces[] = {"opencl_constant",      "opencl_generic", "opencl_global",
                                        "opencl_global_device", "opencl_local",   "opencl_global_host",
                                        "opencl_private"};

llvm::SmallVector<StringRef> macro_names(const Options& options) {
  llvm::SmallVector<StringRef> names(std::begin(device_macros), std::end(device_macros));
  for (const auto& [text, is_undefined] : options.device_macros)
    names.push_back(StringRef(text).take_until([](char c) { return c == '=' || c == '('; }));
  return names;
}

/// Returns null if no AST file is loaded. It asks the preprocessor, because the compiler instance does not know the
/// reader of an AST file that is its input.
ASTReader* reader_of(CompilerInstance& host) {
  return static_cast<ASTReader*>(host.getPreprocessor().getExternalSource());
}

/// Returns whether the sources of an AST file mention one of `names`. The AST file itself does not keep the names that
/// its directives have tested.
bool sources_mention(CompilerInstance& host, ModuleFile& file, ArrayRef<StringRef> names) {
  bool found = false;
  const auto search = [&](const serialization::InputFile& input, bool /*is_system*/) {
    const OptionalFileEntryRef source = input.getFile();
    if (found || !source) return;
    if (const auto text = host.getFileManager().getBufferForFile(*source))
      found = llvm::any_of(names, [&](StringRef name) { return (*text)->getBuffer().contains(name); });
  };
  reader_of(host)->visitInputFiles(file, /*IncludeSystem=*/true, /*Complain=*/false, search);
  return found;
}

ModuleFile* find_dependent_file(CompilerInstance& host, const Options& options,
                                std::initializer_list<serialization::ModuleKind> kinds) {
  if (!reader_of(host)) return nullptr;
  for (ModuleFile& file : reader_of(host)->getModuleManager())
    if (llvm::is_contained(kinds, file.Kind) && sources_mention(host, file, macro_names(options))) return &file;
  return nullptr;
}

} // namespace

void define_device_macros(PreprocessorOptions& preprocessor, const Options& options) {
  std::vector<std::pair<std::string, bool>> macros;
  for (const StringRef name : device_macros) macros.emplace_back(name, false);
  for (const StringRef name : address_spaces) macros.emplace_back((name + "=").str(), false);
  llvm::append_range(macros, preprocessor.Macros);
  llvm::append_range(macros, options.device_macros);
  preprocessor.Macros = std::move(macros);
}

bool tests_device_macros(CompilerInstance& host, const Options& options) {
  if (host.getFrontendOpts().Inputs[0].isPreprocessed()) return device_text_of(host).has_value();
  // The preprocessor looks up each name that it reads, and none in the lines that it skips.
  const IdentifierTable& met = host.getPreprocessor().getIdentifierTable();
  return llvm::any_of(macro_names(options), [&](StringRef name) { return met.find(name) != met.end(); }) ||
         find_dependent_file(host, options, {serialization::MK_PCH, serialization::MK_ImplicitModule});
}

bool precompiled_header_tests_device_macros(CompilerInstance& host, const Options& options) {
  return find_dependent_file(host, options, {serialization::MK_PCH});
}

std::optional<std::string> module_that_tests_device_macros(CompilerInstance& host, const Options& options) {
  using enum serialization::ModuleKind;
  const ModuleFile* file = find_dependent_file(host, options, {MK_ExplicitModule, MK_PrebuiltModule, MK_MainFile});
  return file ? std::optional(file->ModuleName) : std::nullopt;
}

} // namespace candor
