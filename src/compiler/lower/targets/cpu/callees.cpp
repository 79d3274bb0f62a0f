#include "compiler/lower/targets/cpu/callees.hpp"

#include "compiler/lower/passes/outlining.hpp"

namespace candor::lower {

Callees::Form* Callees::form_called_by(const Instruction& instruction, const LanePlan& caller) {
  Function* callee = out_of_line_callee(instruction);
  if (!callee || caller.shape(&instruction).is_uniform()) return nullptr;
  std::vector<bool> is_uniform;
  SmallVector<Shape> shapes;
  for (const Value* argument : cast<CallInst>(instruction).args()) {
    is_uniform.push_back(caller.shape(argument).is_uniform());
    shapes.push_back({is_uniform.back() ? Shape::uniform : Shape::varying});
  }
  Form& form = forms_[{callee, is_uniform}];
  if (!form.scalar) form = {callee, std::make_unique<LanePlan>(*callee, shapes)};
  return &form;
}

} // namespace candor::lower
