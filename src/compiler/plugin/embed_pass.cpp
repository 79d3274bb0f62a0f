// The pass half of the plugin. Before any optimisation, it moves the code that kernels reach into kernel images
// inside the host module, so the host pays nothing to compile it.
#include "compiler/plugin/device_code.hpp"
#include "compiler/plugin/reachable_globals.hpp"
#include "format/builtins.hpp"
#include "format/image.hpp"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Passes/PassBuilder.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace candor {
namespace {

using namespace llvm;

/// Images are registered before the user's own constructors run, which may launch kernels.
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

/// Adds a function that passes `arguments` to the runtime's function `name`.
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

/// The calls of `__candor_kernel_of` for each kernel, by its position in the images.
using Launches = DenseMap<size_t, SmallVector<CallInst*, 1>>;

Launches find_launches(Module& host, const Roots& roots) {
  DenseMap<Value*, size_t> positions;
  for (const auto& [position, kernel] : enumerate(roots.kernels)) positions[kernel.entry] = position;
  for (const auto& [entry, position] : roots.host_entries) positions[entry] = position;
  Launches launches;
  for (CallInst* call : calls_of(host, "__candor_kernel_of"))
    if (const auto found = positions.find(call->getArgOperand(0)); found != positions.end())
      launches[found->second].push_back(call);
  return launches;
}

/// Adds an array of image::KernelRecord for `count` kernels from the position `first`. Each launch gets the address of
/// its kernel's record.
GlobalVariable* add_records(Module& host, GlobalVariable* image, size_t first, size_t count, const Launches& launches,
                            GlobalVariable* device_globals) {
  IRBuilder<> builder(host.getContext());
  PointerType* pointer = builder.getPtrTy();
  Constant* null = ConstantPointerNull::get(pointer);
  StructType* record = StructType::get(pointer, builder.getInt64Ty(), pointer, pointer, pointer);
  ArrayType* array = ArrayType::get(record, count);
  GlobalVariable* records = add_global(host, Constant::getNullValue(array), false, "candor.records");

  SmallVector<Constant*> values;
  for (size_t index = 0; index < count; ++index) {
    Constant* name_tag = null;
    for (CallInst* call : launches.lookup(first + index)) {
      name_tag = cast<Constant>(call->getArgOperand(1));
      call->replaceAllUsesWith(builder.CreateConstInBoundsGEP1_64(record, records, index));
      call->eraseFromParent();
    }
    values.push_back(ConstantStruct::get(record, image, builder.getInt64(index), name_tag, null, device_globals));
  }
  records->setInitializer(ConstantArray::get(array, values));
  return records;
}

/// Adds an array of image::SpecializationRecord.
GlobalVariable* add_constants(Module& host, const DeviceCode& code) {
  IRBuilder<> builder(host.getContext());
  StructType* record = StructType::get(builder.getPtrTy(), builder.getInt64Ty());
  SmallVector<Constant*> values;
  for (const auto& [name, key] : code.constants) {
    Constant* id = host.getNamedValue(name);
    // In this file only the device parse names it, but another file may set it.
    if (!id) id = new GlobalVariable(host, builder.getInt8Ty(), true, GlobalValue::ExternalWeakLinkage, nullptr, name);
    values.push_back(ConstantStruct::get(record, id, builder.getInt64(key)));
  }
  values.push_back(Constant::getNullValue(record));
  return add_global(host, ConstantArray::get(ArrayType::get(record, values.size()), values), true, "candor.constants");
}

/// Adds an array of image::DeviceGlobalRecord.
GlobalVariable* add_device_globals(Module& host, const DeviceCode& code) {
  IRBuilder<> builder(host.getContext());
  StructType* record = StructType::get(builder.getPtrTy(), builder.getInt64Ty(), builder.getInt64Ty());
  SmallVector<Constant*> values;
  for (const auto& [name, key, bytes] : code.globals) {
    // If only the device parse names the variable, another file defines it.
    GlobalVariable* variable = host.getOrInsertGlobal(name, ArrayType::get(builder.getInt8Ty(), bytes));
    if (host.getDataLayout().getTypeAllocSize(variable->getValueType()) != bytes)
      host.getContext().emitError("the device_global '" + demangle(name) +
                                  "' has another size when __SYCL_DEVICE_ONLY__ is defined");
    values.push_back(ConstantStruct::get(record, variable, builder.getInt64(key), builder.getInt64(bytes)));
  }
  values.push_back(Constant::getNullValue(record));
  return add_global(host, ConstantArray::get(ArrayType::get(record, values.size()), values), true, "candor.globals");
}

Constant* function_named(Module& host, StringRef name) {
  return cast<Constant>(host.getOrInsertFunction(name, Type::getVoidTy(host.getContext())).getCallee());
}

/// Adds a list of the functions that an image imports. The runtime ignores it. It makes the linker find each
/// SYCL_EXTERNAL function that only kernels call, and so keep the archive member or shared library whose image defines
/// it.
GlobalVariable* add_imports(Module& host, const image::View& image) {
  SmallVector<Constant*> imports;
  for (const std::string_view name : image.imports()) imports.push_back(function_named(host, name));
  ArrayType* array = ArrayType::get(PointerType::getUnqual(host.getContext()), imports.size());
  return add_global(host, ConstantArray::get(array, imports), true, "candor.imports");
}

/// Gives the linker a symbol for each SYCL_EXTERNAL function that only the device parse defines.
void add_missing_definitions(Module& host, const DeviceCode& code) {
  for (const std::string& name : code.definitions) {
    auto* function = dyn_cast<Function>(function_named(host, name));
    if (!function || !function->isDeclaration() || !function->use_empty()) continue;
    function->setLinkage(GlobalValue::WeakAnyLinkage);
    IRBuilder<> builder(BasicBlock::Create(host.getContext(), "", function));
    builder.CreateIntrinsic(Intrinsic::trap, {});
    builder.CreateUnreachable();
  }
}

void embed_images(Module& host, const DeviceCode& code, const Launches& launches) {
  GlobalVariable* constants = add_constants(host, code);
  GlobalVariable* device_globals = add_device_globals(host, code);
  size_t first = 0;
  for (const std::string& bytes : code.images) {
    const std::optional<image::View> view = image::View::open(bytes);
    if (!view) return host.getContext().emitError("the kernels in this bitcode are from another release of Candor");
    GlobalVariable* image =
        add_global(host, ConstantDataArray::getString(host.getContext(), bytes, false), true, "candor.image");
    image->setSection(image::section);
    GlobalVariable* records = add_records(host, image, first, view->kernel_count(), launches, device_globals);
    first += view->kernel_count();
    appendToGlobalCtors(host,
                        add_hook(host, "__candor_register_image",
                                 {image, records, constants, device_globals, add_imports(host, *view)}),
                        registration_priority);
    appendToGlobalDtors(host, add_hook(host, "__candor_unregister_image", {image}), registration_priority);
  }
}

/// Erases the globals that only device code used. At -O0 no later pass would remove them, and they may call functions
/// that only a device has.
void drop_unused(SmallVector<GlobalValue*, 0> candidates) {
  for (size_t before = 0; before != candidates.size();) {
    before = candidates.size();
    erase_if(candidates, [](GlobalValue* global) {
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
    Roots roots = take_roots(host);
    if (roots.device_parse || !roots.kernels.empty() || !roots.externals.empty()) {
      const DeviceCode code = roots.device_parse ? *std::move(roots.device_parse) : copy_device_code(host, roots);
      ReachableGlobals reachable = reachable_from(roots);
      if (!code.images.empty()) embed_images(host, code, find_launches(host, roots));
      drop_unused(reachable.globals.takeVector());
      add_missing_definitions(host, code);
    }
    for (CallInst* call : calls_of(host, info_of(Builtin::is_device).symbol)) {
      call->replaceAllUsesWith(ConstantInt::getFalse(host.getContext()));
      call->eraseFromParent();
    }
    for (CallInst* call : calls_of(host, info_of(Builtin::subscript).symbol)) {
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
