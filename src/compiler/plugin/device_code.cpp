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

/// Lowering a kernel takes time for each function of its image, and each image repeats the helpers that kernels share.
constexpr size_t kernels_per_image = 32;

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

/// A copy of what `reach` has found in `module`, with line tables as its only metadata.
std::unique_ptr<Module> extract(const Module& module, const Reach& reach, ValueToValueMapTy& copies) {
  std::unique_ptr<Module> part = CloneModule(module, copies, [&](const GlobalValue* global) {
    return reach.globals.contains(const_cast<GlobalValue*>(global)) && !Reach::is_host_state(*global);
  });
  for (GlobalValue& global : make_early_inc_range(part->global_values())) {
    if (auto* object = dyn_cast<GlobalObject>(&global)) object->setComdat(nullptr);
    if (global.isDeclaration() && global.use_empty()) global.eraseFromParent();
  }
  part->setModuleInlineAsm("");
  stripNonLineTableDebugInfo(*part);
  // Flags describe the host's build, and would clash when images are linked.
  for (NamedMDNode& node : make_early_inc_range(part->named_metadata()))
    if (node.getName() != "llvm.dbg.cu") node.eraseFromParent();
  part->addModuleFlag(Module::Warning, "Debug Info Version", DEBUG_METADATA_VERSION);
  return part;
}

/// The image of some kernels of `device`. Their entries and `exports` are the only names that it defines.
image::Contents make_image(const Module& device, ArrayRef<DeviceRoots::Kernel> kernels, ArrayRef<Function*> exports,
                           ArrayRef<Function*> imports) {
  Reach reach;
  for (const DeviceRoots::Kernel& kernel : kernels) reach.add(*kernel.entry);
  for (Function* function : exports) reach.add(*function);
  ValueToValueMapTy copies;
  const std::unique_ptr<Module> part = extract(device, reach, copies);
  for (GlobalValue& global : part->global_values()) {
    if (global.isDeclaration()) continue;
    global.setVisibility(GlobalValue::DefaultVisibility);
    global.setLinkage(GlobalValue::InternalLinkage);
  }

  image::Contents contents;
  const auto expose = [&](Function* function) {
    auto* copy = cast<Function>(copies[function]);
    copy->setLinkage(GlobalValue::ExternalLinkage);
    return copy;
  };
  for (const auto& [entry, facts] : kernels) {
    expose(entry)->setName(image::entry_name(contents.facts.size()));
    contents.facts.push_back(encode(facts));
  }
  for (Function* function : exports) contents.exports.emplace_back(expose(function)->getName());
  for (Function* function : imports)
    if (reach.globals.contains(function)) contents.imports.emplace_back(function->getName());
  raw_string_ostream stream(contents.bitcode);
  WriteBitcodeToFile(*part, stream);
  return contents;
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
  const std::unique_ptr<Module> device = extract(host, reach, copies);
  const auto copy_of = [&](Function* function) { return cast<Function>(copies[function]); };

  DeviceCode code;
  key_constants(host, copies, code);
  std::vector<DeviceRoots::Kernel> kernels;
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
    kernels.push_back({copy_of(entry), std::move(facts)});
  }
  std::vector<Function*> exports;
  std::vector<Function*> imports;
  for (Function* function : roots.externals) {
    if (!reach.globals.contains(function) || function->hasLocalLinkage()) continue;
    (function->isDeclaration() ? imports : exports).push_back(copy_of(function));
    if (function->isDeclaration()) code.imports.push_back(function);
  }

  for (ArrayRef rest = kernels; !rest.empty() || !exports.empty(); exports.clear()) {
    const ArrayRef some = rest.take_front(kernels_per_image);
    code.images.push_back(make_image(*device, some, exports, imports));
    rest = rest.drop_front(some.size());
  }
  code.reached.assign(reach.globals.begin(), reach.globals.end());
  return code;
}

} // namespace candor
