#include "compiler/plugin/device_variables.hpp"

#include "format/image.hpp"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace candor {
namespace {

using namespace llvm;

/// Clang names the type of a class after it, and adds a number to tell the instances of a template apart.
bool is_class(const Type* type, StringRef name) {
  const auto* record = dyn_cast<StructType>(type);
  return record && record->hasName() && record->getName().split('.').second.split('.').first == name;
}

bool is_local_static(const Type* type) { return is_class(type, "sycl::ext::oneapi::experimental::work_group_static"); }

std::string symbol_for(std::string_view prefix, const GlobalValue& owner) {
  return std::string(prefix) + std::to_string(key_of(owner)) + "." + owner.getName().str();
}

/// Erases what Clang has emitted to begin the life of an automatic variable. Each work-item would clear it otherwise.
/// Only the class's own functions reach the value, so nothing else in this function writes to it.
void erase_initialization(Value& address) {
  for (User* user : to_vector(address.users())) {
    const auto* store = dyn_cast<StoreInst>(user);
    if (isa<GetElementPtrInst>(user))
      erase_initialization(*user);
    else if (isa<IntrinsicInst>(user) || (store && store->getPointerOperand() == &address))
      cast<Instruction>(user)->eraseFromParent();
  }
}

void make_local_statics_of(Function& function) {
  SmallVector<AllocaInst*> variables;
  for (Instruction& instruction : instructions(function))
    if (auto* variable = dyn_cast<AllocaInst>(&instruction); variable && is_local_static(variable->getAllocatedType()))
      variables.push_back(variable);
  for (const auto& [position, variable] : enumerate(variables)) {
    auto* shared = new GlobalVariable(*function.getParent(), variable->getAllocatedType(), /*isConstant=*/false,
                                      GlobalValue::ExternalLinkage, nullptr,
                                      symbol_for(image::local_static_prefix, function) + "." + Twine(position));
    shared->setAlignment(variable->getAlign());
    erase_initialization(*variable);
    variable->replaceAllUsesWith(shared);
    variable->eraseFromParent();
  }
}

} // namespace

uint64_t key_of(const GlobalValue& global) {
  if (!global.hasLocalLinkage()) return hash_of(global.getName().str()).low;
  // Files in two folders may have one name, so the symbols that the file defines count too.
  auto* module = const_cast<Module*>(global.getParent());
  return hash_of(module->getSourceFileName() + getUniqueModuleId(module) + global.getName().str()).low;
}

/// A variable with an initial value may have a type without a name, but its first member keeps its own.
bool is_device_global(const GlobalValue& global) {
  const auto* record = dyn_cast<StructType>(global.getValueType());
  return record && record->getNumElements() != 0 &&
         is_class(record->getElementType(0), "candor::detail::device_global_header");
}

std::vector<DeviceCode::Global> name_device_globals(Module& source, ValueToValueMapTy& copies) {
  std::vector<DeviceCode::Global> found;
  for (const GlobalVariable& variable : source.globals()) {
    Value* copy = copies.lookup(&variable);
    if (!copy || !is_device_global(variable)) continue;
    copy->setName(symbol_for(image::device_global_prefix, variable));
    found.push_back(
        {variable.getName().str(), key_of(variable), source.getDataLayout().getTypeAllocSize(variable.getValueType())});
  }
  return found;
}

void name_local_statics(Module& source, ValueToValueMapTy& copies, Module& device) {
  for (const GlobalVariable& variable : source.globals())
    if (Value* copy = copies.lookup(&variable); copy && is_local_static(variable.getValueType()))
      copy->setName(symbol_for(image::local_static_prefix, variable));
  for (Function& function : device) make_local_statics_of(function);
}

} // namespace candor
