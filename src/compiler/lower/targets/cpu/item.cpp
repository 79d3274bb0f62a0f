#include "compiler/lower/targets/cpu/item.hpp"

#include "compiler/lower/ir/geometry.hpp"

#include <cmath>

namespace candor::lower {

namespace parameter = item_parameter;

namespace {

using Gains = DenseMap<const Callees::Form*, double>;

/// Returns by how many a function's cheap accesses outnumber those that would be gathers or scatters.
double gain_of(Function& function, const LanePlan& plan, Callees& callees, Gains& known) {
  // This much arithmetic on floats makes up for one gather.
  constexpr double operations_per_gather = 4;
  constexpr double iterations_per_loop = 8;
  double gain = 0;
  for (const Instruction& instruction : instructions(function)) {
    const Loop* loop = plan.loop_of(instruction.getParent());
    const double frequency = std::pow(iterations_per_loop, loop ? loop->getLoopDepth() : 0);
    if (const Callees::Form* form = callees.form_called_by(instruction, plan)) {
      if (!known.contains(form)) {
        const double own = gain_of(*form->scalar, *form->plan, callees, known);
        known[form] = own;
      }
      gain += frequency * known[form];
    }
    if (isa<BinaryOperator, IntrinsicInst>(instruction) && instruction.getType()->isFloatingPointTy())
      gain += frequency / operations_per_gather;
    const Value* address = getLoadStorePointerOperand(&instruction);
    if (!address) continue;
    const Shape shape = plan.shape(address);
    const auto size = static_cast<int64_t>(function.getDataLayout().getTypeAllocSize(getLoadStoreType(&instruction)));
    gain += shape.is_uniform() || (shape.is_strided() && shape.stride == size) ? frequency : -frequency;
  }
  return gain;
}

} // namespace

std::array<Shape, parameter::count> Packing::shapes() const {
  constexpr Shape consecutive{Shape::strided, 1, true};
  std::array<Shape, parameter::count> shapes;
  shapes.fill({Shape::uniform});
  shapes[parameter::lane] = consecutive;
  for (const unsigned id : {parameter::global_id, parameter::local_id}) {
    if (in_rows)
      shapes[id + row_axis] = consecutive;
    else
      std::fill_n(&shapes[id], 3, Shape{Shape::varying});
  }
  return shapes;
}

SmallVector<Shape> shapes_in_group() {
  SmallVector<Shape> shapes(parameter::count + 1, {Shape::varying}); // The last parameter is the mask.
  std::fill_n(&shapes[parameter::arguments], parameter::global_id, Shape{Shape::uniform});
  std::fill_n(&shapes[parameter::group_id], 3, Shape{Shape::uniform});
  return shapes;
}

void make_item_function(Job& job) {
  LLVMContext& context = job.module->getContext();
  SmallVector<Type*> added(2, PointerType::getUnqual(context));
  added.append(9, Type::getInt64Ty(context));
  added.append(2, Type::getInt32Ty(context));
  Function* item = job.kernel = append_parameters(*job.kernel, Type::getVoidTy(context), added);
  item->setName(Twine(abi::entry) + ".item");

  const auto bound = [&](unsigned index, const ConstantRange& range) {
    item->addParamAttr(index, Attribute::get(context, Attribute::Range, range));
    item->addParamAttr(index, Attribute::NoUndef);
  };
  for (unsigned axis = 0; axis < 3; ++axis) {
    bound(parameter::global_id + axis, id_range(job));
    bound(parameter::group_id + axis, id_range(job));
    bound(parameter::local_id + axis, local_id_range(job, axis));
  }
  bound(parameter::sub_group_id, {APInt(32, 0), APInt(32, job.group_size_bound())});
  bound(parameter::lane, {APInt(32, 0), APInt(32, job.lowered.sub_group_size)});

  constexpr std::pair<Builtin, unsigned> builtins[] = {
      {Builtin::local_memory, parameter::local_memory}, {Builtin::group_scratch, parameter::group_scratch},
      {Builtin::global_id, parameter::global_id},       {Builtin::local_id, parameter::local_id},
      {Builtin::group_id, parameter::group_id},         {Builtin::sub_group_id, parameter::sub_group_id},
      {Builtin::sub_group_lane, parameter::lane}};
  for (const auto& [builtin, first] : builtins)
    for (CallInst* call : calls_of(*job.module, builtin)) {
      const bool has_axis = first >= parameter::global_id && first < parameter::sub_group_id;
      replace(*call, item->getArg(first + (has_axis ? literal_argument(*call, 0) : 0)));
    }
}

Packing pack_group(const Job& job, std::optional<unsigned> width) {
  const auto& local = job.request.variant.local;
  const unsigned row_axis = local[0] != 1 || job.group_size_bound() == 1 ? 0 : local[1] != 1 ? 1 : 2;
  const unsigned row = local[row_axis]; // This is 0 if the size is not known.
  const bool one_row = job.facts.dimensions == 1 || row == job.group_size_bound();
  if (!width) {
    width = one_row ? std::clamp(bit_ceil(row != 0 ? row : 16), 4U, 16U) : 8;
    for (const unsigned divisor : {4, 8, 16})
      if (!one_row && row != 0 && row % divisor == 0) width = divisor;
  }
  return {.width = *width,
          .row_axis = row_axis,
          .in_rows = one_row || (row != 0 && row % *width == 0),
          .partial = row == 0 || job.group_size_bound() % *width != 0};
}

bool gains_from_vectorizing(Function& item, const LanePlan& plan, Callees& callees) {
  // Lanes perform an atomic one after the other, so a lane that spins until another acts would never end.
  for (const Instruction& instruction : instructions(item))
    if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction) && plan.loop_of(instruction.getParent())) return false;
  Gains known;
  return gain_of(item, plan, callees, known) >= 0;
}

bool clamps_id(Function& item, const Packing& packing) {
  if (item.size() != 1) return false;
  const LanePlan plan(item, packing.shapes());
  return any_of(instructions(item),
                [&](const Instruction& each) { return is_clamp(each) && plan.shape(&each).is_strided(); });
}

} // namespace candor::lower
