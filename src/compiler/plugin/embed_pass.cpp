// The pass half of the plugin. Before any optimisation, it moves the code that kernels reach into kernel images
// inside the host module, so the host pays nothing to compile it.
#include "compiler/plugin/device_code.hpp"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace candor {
namespace {

using namespace llvm;

/// Before the user's own constructors, which may launch kernels.
constexpr int registration_priority = 100;

SmallVector<CallInst*> calls_of(Module& module, StringRef name) {
  SmallVector<CallInst*> calls;
  if (Function* function = module.getFunction(name))
    for (User* user : function->users())
      if (auto* call = dyn_cast<CallInst>(user); call && call->getCalledFunction() == function) calls.push_back(call);
  return calls;
}

GlobalVariable* add_global(Module& host, Constant* value, bool constant, const Twine& name) {
  auto* global = new GlobalVariable(host, value->getType(), constant, GlobalValue::PrivateLinkage, value, name);
  GlobalValue::SanitizerMetadata untouched;
  untouched.NoAddress = untouched.NoHWAddress = true;
  global->setSanitizerMetadata(untouched);
  global->setAlignment(Align(8));
  return global;
}

/// A function that passes `arguments` to the runtime's function `name`.
Function* add_hook(Module& host, StringRef name, ArrayRef<Value*> arguments) {
  IRBuilder<> builder(host.getContext());
  Function* hook = Function::createWithDefaultAttr(FunctionType::get(builder.getVoidTy(), false),
                                                   GlobalValue::InternalLinkage, 0, name + ".hook", &host);
  builder.SetInsertPoint(BasicBlock::Create(host.getContext(), "", hook));
  const SmallVector<Type*> parameters(arguments.size(), builder.getPtrTy());
  builder.CreateCall(host.getOrInsertFunction(name, FunctionType::get(builder.getVoidTy(), parameters, false)),
                     arguments);
  builder.CreateRetVoid();
  return hook;
}

/// An array of image::KernelRecord. Each launch gets the address of its own.
GlobalVariable* add_records(Module& host, ArrayRef<DeviceRoots::Kernel> kernels, GlobalVariable* image) {
  IRBuilder<> builder(host.getContext());
  PointerType* pointer = builder.getPtrTy();
  Constant* null = ConstantPointerNull::get(pointer);
  StructType* record = StructType::get(pointer, builder.getInt64Ty(), pointer, pointer);
  ArrayType* array = ArrayType::get(record, kernels.size());
  GlobalVariable* records = add_global(host, Constant::getNullValue(array), false, "candor.records");

  DenseMap<Value*, SmallVector<CallInst*, 1>> launches;
  for (CallInst* call : calls_of(host, "__candor_kernel_of")) launches[call->getArgOperand(0)].push_back(call);
  SmallVector<Constant*> values;
  for (const auto& [index, kernel] : enumerate(kernels)) {
    Constant* name_tag = null;
    for (CallInst* call : launches[kernel.entry]) {
      name_tag = cast<Constant>(call->getArgOperand(1));
      call->replaceAllUsesWith(builder.CreateConstInBoundsGEP1_64(record, records, index));
      call->eraseFromParent();
    }
    values.push_back(ConstantStruct::get(record, image, builder.getInt64(index), name_tag, null));
  }
  records->setInitializer(ConstantArray::get(array, values));
  return records;
}

/// An array of image::SpecializationRecord.
GlobalVariable* add_constants(Module& host, const DeviceCode& code) {
  IRBuilder<> builder(host.getContext());
  StructType* record = StructType::get(builder.getPtrTy(), builder.getInt64Ty());
  SmallVector<Constant*> values;
  for (const auto& [id, key] : code.constants) values.push_back(ConstantStruct::get(record, id, builder.getInt64(key)));
  values.push_back(Constant::getNullValue(record));
  return add_global(host, ConstantArray::get(ArrayType::get(record, values.size()), values), true, "candor.constants");
}

void embed_images(Module& host, const DeviceRoots& roots, const DeviceCode& code) {
  LLVMContext& context = host.getContext();
  // The runtime ignores this list. It makes the linker find each SYCL_EXTERNAL function that only kernels call,
  // and so keep the archive member or shared library whose image defines it.
  const SmallVector<Constant*> imports(code.imports.begin(), code.imports.end());
  Constant* list = ConstantArray::get(ArrayType::get(PointerType::getUnqual(context), imports.size()), imports);
  GlobalVariable* keep = add_global(host, list, true, "candor.imports");
  GlobalVariable* constants = add_constants(host, code);

  ArrayRef kernels = roots.kernels;
  for (const image::Contents& contents : code.images) {
    GlobalVariable* image =
        add_global(host, ConstantDataArray::getString(context, image::write(contents), false), true, "candor.image");
    image->setSection(image::section);
    GlobalVariable* records = add_records(host, kernels.take_front(contents.facts.size()), image);
    kernels = kernels.drop_front(contents.facts.size());
    appendToGlobalCtors(host, add_hook(host, "__candor_register_image", {image, records, constants, keep}),
                        registration_priority);
    appendToGlobalDtors(host, add_hook(host, "__candor_unregister_image", {image}), registration_priority);
  }
}

/// At -O0 no later pass would remove these, and they may call what only a device has.
void drop_unused(std::vector<GlobalValue*> candidates) {
  for (size_t before = 0; before != candidates.size();) {
    before = candidates.size();
    std::erase_if(candidates, [](GlobalValue* global) {
      global->removeDeadConstantUsers();
      // The members of a shared comdat stay or go together.
      const Comdat* group = global->getComdat();
      if (!global->use_empty() || !global->isDiscardableIfUnused() || (group && group->getUsers().size() > 1))
        return false;
      global->eraseFromParent();
      return true;
    });
  }
}

struct EmbedPass : PassInfoMixin<EmbedPass> {
  static bool isRequired() { return true; }

  static PreservedAnalyses run(Module& host, ModuleAnalysisManager&) {
    const DeviceRoots roots = take_roots(host);
    if (!roots.kernels.empty() || !roots.externals.empty()) {
      DeviceCode code = copy_device_code(host, roots);
      if (!code.images.empty()) embed_images(host, roots, code);
      drop_unused(std::move(code.reached));
    }
    for (CallInst* call : calls_of(host, "__candor_is_device")) {
      call->replaceAllUsesWith(ConstantInt::getFalse(host.getContext()));
      call->eraseFromParent();
    }
    for (CallInst* call : calls_of(host, "__candor_subscript")) {
      call->replaceAllUsesWith(call->getArgOperand(0));
      call->eraseFromParent();
    }
    return PreservedAnalyses::none();
  }
};

} // namespace
} // namespace candor

extern "C" __attribute__((visibility("default"))) llvm::PassPluginLibraryInfo llvmGetPassPluginInfo() {
  return {LLVM_PLUGIN_API_VERSION, "candor", CANDOR_VERSION, [](llvm::PassBuilder& builder) {
            builder.registerPipelineStartEPCallback(
                [](llvm::ModulePassManager& passes, llvm::OptimizationLevel) { passes.addPass(candor::EmbedPass()); });
          }};
}
