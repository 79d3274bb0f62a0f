#include "compiler/lower/ir/linking.hpp"

#include "compiler/lower/ir/llvm_passes.hpp"
#include "format/launch_abi.hpp"

#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/Linker/Linker.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/MemoryBuffer.h>
#include <llvm/Support/Path.h>

namespace candor::lower {

void link_needed(Module& module, MemoryBufferRef bitcode) {
  Expected<std::unique_ptr<Module>> source = getLazyBitcodeModule(bitcode, module.getContext(), true);
  if (!source)
    throw Failure{
        Report(Code::bad_image, "cannot read {}: {}", bitcode.getBufferIdentifier().str(), toString(source.takeError()))
            .fix("rebuild the program, or reinstall Candor")};
  if (!module.getTargetTriple().empty()) {
    (*source)->setTargetTriple(module.getTargetTriple());
    (*source)->setDataLayout(module.getDataLayout());
  }
  if (Linker::linkModules(module, std::move(*source), Linker::LinkOnlyNeeded))
    throw Failure{Report(Code::build_failed, "cannot link {}", bitcode.getBufferIdentifier().str())};
}

void link_library(Module& module, StringRef name) {
  SmallString<256> path(sys::path::parent_path(sys::fs::getMainExecutable(nullptr, nullptr)));
  sys::path::append(path, name);
  const ErrorOr<std::unique_ptr<MemoryBuffer>> file = MemoryBuffer::getFile(path);
  if (!file)
    throw Failure{Report(Code::toolchain_missing, "cannot read {}: {}", path.str().str(), file.getError().message())
                      .fix("{}", name.starts_with("math-")
                                     ? "install libclc, and build Candor again; its wheel has this file"
                                     : "reinstall Candor")};
  link_needed(module, **file);
  for (GlobalValue& global : module.global_values())
    if (!global.isDeclaration() && !global.getName().starts_with(abi::entry))
      global.setLinkage(GlobalValue::InternalLinkage);
}

void link_check_functions(Module& module, bool inlines) {
  link_library(module, "checks.bc");
  for (Function& function : module) {
    if (!is_check_function(function.getName())) continue;
    function.setAttributes({});
    function.addFnAttr(inlines ? Attribute::AlwaysInline : Attribute::NoInline);
    function.setDoesNotThrow();
    function.setWillReturn();
    if (function.getName() == "candor_check_find") function.setOnlyReadsMemory();
  }
  if (inlines) run_passes(module, "always-inline,globaldce");
}

} // namespace candor::lower
