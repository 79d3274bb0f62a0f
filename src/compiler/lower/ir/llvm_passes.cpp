#include "compiler/lower/ir/llvm_passes.hpp"

#include "compiler/lower/ir/job.hpp"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/CodeGen/TargetLowering.h>
#include <llvm/CodeGen/TargetSubtargetInfo.h>
#include <llvm/IR/LegacyPassManager.h>
#include <llvm/IR/Verifier.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Target/TargetMachine.h>

namespace candor::lower {
namespace {

TargetLibraryInfoImpl bare_library(const Module& module) {
  TargetLibraryInfoImpl library(module.getTargetTriple());
  library.disableAllFunctions();
  for (const LibFunc function : {LibFunc_memcpy, LibFunc_memmove, LibFunc_memset}) library.setAvailable(function);
  return library;
}

/// A builder of passes, with the analyses that they need.
struct Passes {
  Passes(const Module& module, TargetMachine* machine) : builder(machine, tuning()) {
    functions.registerPass([&] { return TargetLibraryAnalysis(bare_library(module)); });
    builder.registerModuleAnalyses(modules);
    builder.registerCGSCCAnalyses(components);
    builder.registerFunctionAnalyses(functions);
    builder.registerLoopAnalyses(loops);
    builder.crossRegisterProxies(loops, functions, components, modules);
  }

  static PipelineTuningOptions tuning() {
    PipelineTuningOptions options;
    options.SLPVectorization = true;
    return options;
  }

  template <class Manager> Manager parse(StringRef pipeline) {
    Manager manager;
    if (Error error = builder.parsePassPipeline(manager, pipeline))
      throw Failure{Report(Code::build_failed, "LLVM refused a pipeline: {}", toString(std::move(error)))};
    return manager;
  }

  PassBuilder builder;
  LoopAnalysisManager loops;
  FunctionAnalysisManager functions;
  CGSCCAnalysisManager components;
  ModuleAnalysisManager modules;
};

} // namespace

void run_passes(Module& module, StringRef pipeline, TargetMachine* machine) {
  Passes passes(module, machine);
  passes.parse<ModulePassManager>(pipeline).run(module, passes.modules);
}

void run_passes(Function& function, StringRef pipeline) {
  Passes passes(*function.getParent(), nullptr);
  passes.parse<FunctionPassManager>(pipeline).run(function, passes.functions);
}

void simplify(Module& module, TargetMachine* machine) {
  Passes passes(module, machine);
  createModuleToFunctionPassAdaptor(
      passes.builder.buildFunctionSimplificationPipeline(OptimizationLevel::O3, ThinOrFullLTOPhase::None))
      .run(module, passes.modules);
}

void set_option(StringRef name, StringRef value) { cl::getRegisteredOptions()[name]->addOccurrence(0, name, value); }

Machine::Machine(const std::string& triple, const std::string& processor, const std::string& features,
                 CodeGenOptLevel level) {
  std::string error;
  const llvm::Target* target = TargetRegistry::lookupTarget(Triple(triple), error);
  if (!target)
    throw Failure{Report(Code::toolchain_missing, "this LLVM has no back end for {}: {}", triple, error)
                      .fix("set CANDOR_LLVM_DIR to an LLVM 22 that has all targets")};
  machine_.reset(target->createTargetMachine(Triple(triple), processor, features, TargetOptions(), Reloc::PIC_,
                                             std::nullopt, level));
}

Machine::~Machine() = default;

void Machine::adopt(Module& module) const {
  module.setTargetTriple(machine_->getTargetTriple());
  module.setDataLayout(machine_->createDataLayout());
}

bool Machine::expands(AtomicRMWInst& atomic) const {
  const TargetLowering* lowering = machine_->getSubtargetImpl(*atomic.getFunction())->getTargetLowering();
  return lowering->shouldExpandAtomicRMWInIR(&atomic) != TargetLowering::AtomicExpansionKind::None;
}

std::string Machine::emit(Module& module, bool text) const {
  if (verifyModule(module, &errs())) throw Failure{Report(Code::build_failed, "lowering made invalid LLVM IR")};
  SmallString<0> output;
  raw_svector_ostream writer(output);
  legacy::PassManager passes;
  passes.add(new TargetLibraryInfoWrapperPass(bare_library(module)));
  machine_->addPassesToEmitFile(passes, writer, nullptr,
                                text ? CodeGenFileType::AssemblyFile : CodeGenFileType::ObjectFile);
  passes.run(module);
  return std::string(output);
}

} // namespace candor::lower
