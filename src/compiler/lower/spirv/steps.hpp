// The steps from a flattened kernel to what SPIR-V can say, in the order in which target.cpp takes them.
#pragma once

#include "compiler/lower/job.hpp"

#include <llvm/IR/IRBuilder.h>

namespace candor::lower::spirv {

/// The address spaces of LLVM's SPIR-V back end. Until `name_address_spaces`, 0 is still the host's flat one.
enum Space : unsigned { private_space = 0, global_space = 1, local_space = 3, generic_space = 4 };

enum Scope : unsigned { all_devices = 0, device = 1, work_group = 2, sub_group = 3 };

/// SPIR-V's memory semantics for an ordering of local and global memory.
unsigned semantics_of(AtomicOrdering ordering);

/// Calls the instruction `name`, as the back end knows it: `ControlBarrier`.
CallInst* instruction(IRBuilderBase& builder, StringRef name, Type* result, ArrayRef<Value*> operands);

/// operations.cpp. Writes the intrinsics that SPIR-V lacks as plain instructions.
void expand_operations(Function& kernel);

/// integers.cpp. Leaves only integers of 1, 8, 16, 32 and 64 bits.
void legalize_integers(Function& kernel);

/// pointers.cpp. Gives each pointer a storage class, and leaves none in memory or in a constant.
void name_address_spaces(Function& kernel);

/// pointers.cpp. Makes instructions of them: drivers are unreliable with SPIR-V's constant operations.
void unfold_constant_expressions(Function& kernel);

/// atomics.cpp. Turns atomic instructions into SPIR-V's, with their scope and their order.
void translate_atomics(Function& kernel);

/// pointers.cpp. Intel's CPU compiler joins stores of equal bytes to a private array into a memset, and when it
/// vectorises, does that for only one work-item. It leaves volatile stores alone.
void pin_fills_of_private_memory(Function& kernel);

} // namespace candor::lower::spirv
