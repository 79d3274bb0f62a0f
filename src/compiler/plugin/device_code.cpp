#include "compiler/plugin/device_code.hpp"

#include "compiler/plugin/annotations.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/StructuralHash.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace candor {
namespace {

using namespace llvm;

/// The globals that some roots use, directly or not, in an order that depends on the code alone.
class Reach {
public:
  void add(GlobalValue& root) {
    size_t next = globals.size();
    for (globals.insert(&root); next < globals.size(); ++next) {
      GlobalValue* global = globals[next];
      if (auto* function = dyn_cast<Function>(global))
        for (Instruction& instruction : instructions(*function)) add_operands(instruction);
      if (!is_host_state(*global)) add_operands(*global);
    }
  }

  /// A variable that the host may change has no value that a kernel could be given.
  static bool is_host_state(const GlobalValue& global) {
    const auto* variable = dyn_cast<GlobalVariable>(&global);
    return variable && !variable->isConstant();
  }

  SetVector<GlobalValue*> globals;

private:
  void add_operands(User& user) {
    for (Value* operand : user.operand_values()) {
      if (auto* global = dyn_cast_or_null<GlobalValue>(operand))
        globals.insert(global);
      else if (auto* constant = dyn_cast_or_null<Constant>(operand); constant && seen_.insert(constant).second)
        add_operands(*constant);
    }
  }

  SmallPtrSet<Constant*, 32> seen_;
};

/// Gives each specialization constant a key that is the same in every file that can name it, and puts that into the
/// device's calls.
void key_constants(Module& host, ValueToValueMapTy& copies, DeviceCode& code) {
  Function* builtin = host.getFunction("__candor_specialization");
  if (!builtin) return;
  for (User* user : builtin->users()) {
    auto* id = dyn_cast<GlobalVariable>(user->getOperand(0));
    auto* copy = dyn_cast_or_null<CallInst>(copies.lookup(user));
    if (!id || !copy) continue;
    const uint64_t key = hash_of((id->hasLocalLinkage() ? host.getSourceFileName() : "") + id->getName().str()).low;
    code.constants[id] = key;
    copy->setArgOperand(
        0, ConstantExpr::getIntToPtr(ConstantInt::get(Type::getInt64Ty(host.getContext()), key), id->getType()));
  }
}

/// Tells two kernels of one symbol apart, as two shared libraries may hold.
uint64_t hash_code(const Reach& reach, DenseMap<const GlobalValue*, uint64_t>& known) {
  SmallVector<stable_hash> hashes;
  for (const GlobalValue* global : reach.globals) {
    auto [hash, fresh] = known.try_emplace(global, 0);
    if (const auto* function = dyn_cast<Function>(global); fresh && function)
      hash->second = StructuralHash(*function, /*DetailedHash=*/true);
    // The structural hash knows most variables by their name alone.
    if (const auto* variable = dyn_cast<GlobalVariable>(global); fresh && variable && variable->hasInitializer()) {
      std::string text;
      raw_string_ostream stream(text);
      variable->getInitializer()->print(stream);
      hash->second = hash_of(text).low;
    }
    hashes.push_back(hash->second);
  }
  return stable_hash_combine(hashes);
}

/// Leaves `visible` as the only names that the image defines, and drops the declarations that it does not use.
void close_module(Module& device, const SmallPtrSetImpl<Value*>& visible) {
  for (GlobalValue& global : make_early_inc_range(device.global_values())) {
    if (auto* object = dyn_cast<GlobalObject>(&global)) object->setComdat(nullptr);
    if (!global.isDeclaration()) {
      global.setVisibility(GlobalValue::DefaultVisibility);
      global.setLinkage(visible.contains(&global) ? GlobalValue::ExternalLinkage : GlobalValue::InternalLinkage);
    } else if (global.use_empty()) {
      global.eraseFromParent();
    }
  }
  device.setModuleInlineAsm("");
  stripNonLineTableDebugInfo(device);
  // Flags describe the host's build, and would clash when images are linked.
  for (NamedMDNode& node : make_early_inc_range(device.named_metadata()))
    if (node.getName() != "llvm.dbg.cu") node.eraseFromParent();
  device.addModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
}

void replace_annotations(GlobalVariable& table, ArrayRef<Constant*> kept) {
  if (!kept.empty()) {
    Constant* array = ConstantArray::get(ArrayType::get(kept[0]->getType(), kept.size()), kept);
    auto* smaller = new GlobalVariable(*table.getParent(), array->getType(), false, table.getLinkage(), array);
    smaller->setSection(table.getSection());
    smaller->takeName(&table);
  }
  table.eraseFromParent();
}

} // namespace

DeviceRoots take_roots(Module& host) {
  DeviceRoots roots;
  GlobalVariable* table = host.getGlobalVariable("llvm.global.annotations");
  if (!table) return roots;

  SmallVector<Constant*> kept;
  for (Value* operand : table->getInitializer()->operand_values()) {
    auto* row = cast<Constant>(operand);
    auto* function = dyn_cast<Function>(row->getOperand(0));
    StringRef text;
    if (!function || !getConstantStringInfo(row->getOperand(1), text) || !text.starts_with(annotation::prefix))
      kept.push_back(row);
    else if (text.consume_front(annotation::kernel))
      roots.kernels.push_back({function, decode_facts(text)});
    else if (text == annotation::external)
      roots.externals.insert(function);
  }
  replace_annotations(*table, kept);
  return roots;
}

DeviceCode copy_device_code(Module& host, const DeviceRoots& roots) {
  Reach reach;
  for (const DeviceRoots::Kernel& kernel : roots.kernels) reach.add(*kernel.entry);
  for (Function* function : roots.externals)
    if (!function->isDeclaration()) reach.add(*function);

  ValueToValueMapTy copies;
  const std::unique_ptr<Module> device = CloneModule(host, copies, [&](const GlobalValue* global) {
    return reach.globals.contains(const_cast<GlobalValue*>(global)) && !Reach::is_host_state(*global);
  });

  DeviceCode code;
  key_constants(host, copies, code);
  SmallPtrSet<Value*, 16> visible;
  DenseMap<const GlobalValue*, uint64_t> hashes;
  for (auto [entry, facts] : roots.kernels) {
    facts.debug = !host.debug_compile_units().empty();
    Reach own;
    own.add(*entry);
    for (const auto& [id, key] : code.constants)
      if (own.globals.contains(id)) facts.constants.push_back(key);
    if (!entry->hasLocalLinkage()) {
      facts.symbol = entry->getName();
      facts.code_hash = hash_code(own, hashes);
    }
    copies[entry]->setName(image::entry_name(code.contents.facts.size()));
    visible.insert(copies[entry]);
    code.contents.facts.push_back(encode(facts));
  }
  for (Function* function : roots.externals) {
    if (!reach.globals.contains(function) || function->hasLocalLinkage()) continue;
    if (function->isDeclaration()) {
      code.imports.push_back(function);
      code.contents.imports.emplace_back(function->getName());
    } else {
      visible.insert(copies[function]);
      code.contents.exports.emplace_back(function->getName());
    }
  }

  close_module(*device, visible);
  raw_string_ostream stream(code.contents.bitcode);
  WriteBitcodeToFile(*device, stream);
  code.reached.assign(reach.globals.begin(), reach.globals.end());
  return code;
}

} // namespace candor
