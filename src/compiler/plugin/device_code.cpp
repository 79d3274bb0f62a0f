#include "compiler/plugin/device_code.hpp"

#include "compiler/plugin/code_hash.hpp"
#include "compiler/plugin/device_variables.hpp"
#include "compiler/plugin/reachable_globals.hpp"
#include "format/builtins.hpp"
#include "format/image.hpp"

#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace candor {
namespace {

using namespace llvm;

/// Lowering a kernel takes time for each function of its image, and each image repeats the helpers that kernels share.
constexpr size_t kernels_per_image = 32;

/// Gives each specialization constant a key that is the same in every file that can name the constant. In the copied
/// device code, the key replaces the constant's address.
MapVector<GlobalValue*, uint64_t> key_constants(Module& source, ValueToValueMapTy& copies) {
  MapVector<GlobalValue*, uint64_t> keys;
  Function* builtin = source.getFunction(info_of(Builtin::specialization).symbol);
  if (!builtin) return keys;
  for (User* user : builtin->users()) {
    auto* id = dyn_cast<GlobalVariable>(user->getOperand(0));
    auto* copy = dyn_cast_or_null<CallInst>(copies.lookup(user));
    if (!id || !copy) continue;
    const uint64_t key = key_of(*id);
    keys[id] = key;
    copy->setArgOperand(
        0, ConstantExpr::getIntToPtr(ConstantInt::get(Type::getInt64Ty(source.getContext()), key), id->getType()));
  }
  return keys;
}

/// Returns a copy of the globals that `reachable` has found in `module`, with line tables as its only metadata.
std::unique_ptr<Module> extract(const Module& module, const ReachableGlobals& reachable, ValueToValueMapTy& copies) {
  std::unique_ptr<Module> part = CloneModule(module, copies, [&](const GlobalValue* global) {
    return reachable.globals.contains(const_cast<GlobalValue*>(global)) && !ReachableGlobals::is_host_state(*global);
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

/// Returns the image of some kernels of `device`. Their entries and `exports` are the only names that it defines.
std::string make_image(const Module& device, ArrayRef<Roots::Kernel> kernels, ArrayRef<Function*> exports,
                       ArrayRef<Function*> imports) {
  ReachableGlobals reachable;
  for (const Roots::Kernel& kernel : kernels) reachable.add(*kernel.entry);
  for (Function* function : exports) reachable.add(*function);
  ValueToValueMapTy copies;
  const std::unique_ptr<Module> part = extract(device, reachable, copies);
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
    if (reachable.globals.contains(function)) contents.imports.emplace_back(function->getName());
  raw_string_ostream writer(contents.bitcode);
  WriteBitcodeToFile(*part, writer);
  return image::write(contents);
}

} // namespace

ReachableGlobals reachable_from(const Roots& roots) {
  ReachableGlobals reachable;
  for (const Roots::Kernel& kernel : roots.kernels) reachable.add(*kernel.entry);
  for (const auto& [entry, position] : roots.host_entries) reachable.add(*entry);
  for (Function* function : roots.externals)
    if (!function->isDeclaration()) reachable.add(*function);
  return reachable;
}

DeviceCode copy_device_code(Module& source, const Roots& roots) {
  const ReachableGlobals reachable = reachable_from(roots);
  ValueToValueMapTy copies;
  const std::unique_ptr<Module> device = extract(source, reachable, copies);
  const auto copy_of = [&](Function* function) { return cast<Function>(copies[function]); };

  DeviceCode code;
  const MapVector<GlobalValue*, uint64_t> constants = key_constants(source, copies);
  for (const auto& [id, key] : constants) code.constants.emplace_back(id->getName(), key);
  code.globals = name_device_globals(source, copies);
  name_local_statics(source, copies, *device);
  std::vector<Roots::Kernel> kernels;
  CodeHasher hasher;
  for (auto [entry, facts] : roots.kernels) {
    facts.debug = !source.debug_compile_units().empty();
    ReachableGlobals own;
    own.add(*entry);
    for (const auto& [id, key] : constants)
      if (own.globals.contains(id)) facts.constants.push_back(key);
    // Copies of a kernel differ if each uses a static device_global of its own file.
    const auto is_own_global = [](const GlobalValue* each) {
      return each->hasLocalLinkage() && is_device_global(*each);
    };
    if (!entry->hasLocalLinkage() && none_of(own.globals, is_own_global)) {
      facts.symbol = entry->getName();
      facts.code_hash = hasher.hash(own);
    }
    kernels.push_back({copy_of(entry), std::move(facts)});
  }
  std::vector<Function*> exports;
  std::vector<Function*> imports;
  for (Function* function : roots.externals) {
    if (!reachable.globals.contains(function) || function->hasLocalLinkage()) continue;
    std::vector<Function*>& list = function->isDeclaration() ? imports : exports;
    list.push_back(copy_of(function));
    if (function->isStrongDefinitionForLinker()) code.definitions.emplace_back(function->getName());
  }

  ArrayRef rest = kernels;
  while (!rest.empty() || !exports.empty()) {
    const ArrayRef some = rest.take_front(kernels_per_image);
    code.images.push_back(make_image(*device, some, exports, imports));
    rest = rest.drop_front(some.size());
    exports.clear(); // Only the first image has the exports.
  }
  return code;
}

} // namespace candor
