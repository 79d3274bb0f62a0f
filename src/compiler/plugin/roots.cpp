// Reads the annotations that the front-end half of the plugin has left in a module.
#include "compiler/plugin/annotations.hpp"
#include "compiler/plugin/device_code.hpp"
#include "format/contraction.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Module.h>

namespace candor {
namespace {

using namespace llvm;

void replace_annotations(GlobalVariable& table, ArrayRef<Constant*> kept) {
  if (!kept.empty()) {
    Constant* array = ConstantArray::get(ArrayType::get(kept[0]->getType(), kept.size()), kept);
    auto* smaller = new GlobalVariable(*table.getParent(), array->getType(), false, table.getLinkage(), array);
    smaller->setSection(table.getSection());
    smaller->takeName(&table);
  }
  table.eraseFromParent();
}

uint64_t take_number(StringRef& text) {
  uint64_t number = 0;
  text.consumeInteger(10, number);
  return number;
}

void read_of_function(Function& function, StringRef text, Roots& roots) {
  if (text.consume_front(annotation::kernel))
    roots.kernels.push_back({&function, decode_facts(text)});
  else if (text.consume_front(annotation::host_entry))
    roots.host_entries.emplace_back(&function, take_number(text));
  else if (text == annotation::external)
    roots.externals.insert(&function);
  else if (text == annotation::contraction)
    function.addFnAttr(contraction::attribute, contraction::by_pragma);
}

void read_of_carrier(StringRef text, DeviceCode& code) {
  if (text.consume_front(annotation::image)) {
    code.images.emplace_back(text);
  } else if (text.consume_front(annotation::definition)) {
    code.definitions.emplace_back(text);
  } else if (text.consume_front(annotation::constant)) {
    const uint64_t key = take_number(text);
    code.constants.emplace_back(text.drop_front(), key);
  } else if (text.consume_front(annotation::global)) {
    const uint64_t key = take_number(text);
    text = text.drop_front();
    const uint64_t bytes = take_number(text);
    code.globals.push_back({text.drop_front().str(), key, bytes});
  }
}

void erase(GlobalVariable& variable) {
  variable.removeDeadConstantUsers();
  variable.eraseFromParent();
}

} // namespace

Roots take_roots(Module& module) {
  Roots roots;
  GlobalVariable* table = module.getGlobalVariable("llvm.global.annotations");
  if (!table) return roots;

  GlobalVariable* carrier = module.getGlobalVariable(annotation::carrier);
  DeviceCode carried;
  SmallVector<Constant*> kept;
  SmallSetVector<GlobalVariable*, 8> carried_texts;
  for (Value* operand : table->getInitializer()->operand_values()) {
    auto* row = cast<Constant>(operand);
    auto* function = dyn_cast<Function>(row->getOperand(0));
    // An image contains zero bytes, so only the terminating one is cut off.
    StringRef text;
    getConstantStringInfo(row->getOperand(1), text, /*TrimAtNul=*/false);
    text.consume_back(StringRef("", 1));
    if (row->getOperand(0) == carrier) {
      read_of_carrier(text, carried);
      carried_texts.insert(cast<GlobalVariable>(row->getOperand(1)));
    } else if (function && text.starts_with(annotation::prefix)) {
      read_of_function(*function, text, roots);
    } else {
      kept.push_back(row);
    }
  }
  replace_annotations(*table, kept);
  if (!carrier) return roots;
  roots.device_parse = std::move(carried);
  erase(*carrier);
  for (GlobalVariable* text : carried_texts) erase(*text);
  return roots;
}

} // namespace candor
