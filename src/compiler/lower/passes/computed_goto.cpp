#include "compiler/lower/passes/computed_goto.hpp"

#include <llvm/IR/IRBuilder.h>

namespace candor::lower {

void remove_computed_gotos(Module& module) {
  IntegerType* word = Type::getInt64Ty(module.getContext());
  uint64_t last_number = 0;
  DenseMap<const BasicBlock*, ConstantInt*> numbers;
  for (Function& function : module)
    for (BasicBlock& block : function)
      if (BlockAddress* address = BlockAddress::lookup(&block)) {
        ConstantInt* number = numbers[&block] = ConstantInt::get(word, ++last_number);
        address->replaceAllUsesWith(ConstantExpr::getIntToPtr(number, address->getType()));
        address->destroyConstant();
      }
  for (IndirectBrInst* jump : all_of_type<IndirectBrInst>(module)) {
    IRBuilder<> builder(jump);
    if (jump->getNumDestinations() == 0) {
      builder.CreateUnreachable();
    } else {
      SwitchInst* choice =
          builder.CreateSwitch(builder.CreatePtrToInt(jump->getAddress(), word), jump->getDestination(0));
      for (BasicBlock* label : drop_begin(jump->successors())) {
        // A label may be listed twice. Its phis then expect two edges, so the second edge gets an unused number.
        ConstantInt* number = numbers.lookup(label);
        const bool is_new = number && choice->findCaseValue(number) == choice->case_default();
        choice->addCase(is_new ? number : ConstantInt::get(word, ++last_number), label);
      }
    }
    jump->eraseFromParent();
  }
}

} // namespace candor::lower
