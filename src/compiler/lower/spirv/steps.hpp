// The steps from a flattened kernel to what SPIR-V can say, in the order in which target.cpp takes them.
#pragma once

#include "compiler/lower/job.hpp"

#include <llvm/IR/IRBuilder.h>

namespace candor::lower::spirv {

/// The address spaces of LLVM's SPIR-V back end. Until `name_address_spaces`, 0 is still the host's flat one.
enum Space : unsigned { private_space = 0, global_space = 1, local_space = 3, generic_space = 4 };

enum Scope : unsigned { all_devices = 0, device = 1, work_group = 2, sub_group = 3 };

/// The most that a kernel claims of an address's alignment, since drivers place variables and local memory no better.
inline constexpr Align trusted_alignment = Align::Constant<16>();

inline bool is_native_width(const Type* type) { return is_contained({8U, 16U, 32U, 64U}, type->getScalarSizeInBits()); }

/// SPIR-V's memory semantics for an ordering of local and global memory.
unsigned semantics_of(AtomicOrdering ordering);

/// Calls the instruction `name`, as the back end knows it: `ControlBarrier`.
CallInst* instruction(IRBuilderBase& builder, StringRef name, Type* result, ArrayRef<Value*> operands);

/// aggregates.cpp. Leaves a structure as a value only where one instruction yields it and others pick its members.
void split_aggregates(Function& kernel);

/// aggregates.cpp. Leaves no vectors.
void split_vectors(Function& kernel);

/// atomics.cpp. Writes the atomic operations that SPIR-V lacks, and all that are narrower than 32 bits, with those
/// that it has. This comes after `split_aggregates`.
void expand_missing_atomics(Function& kernel);

/// freeze.cpp. Removes each `freeze`, and with it the poison that it would have stopped.
void remove_freezes(Function& kernel);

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

/// drivers.cpp. Whether the kernel may use 64-bit atomics in local memory, which Intel's GPU compiler emulates with a
/// lock. It puts the lock first and the kernel's local memory 32 bytes on, whatever alignment that asks for.
bool may_displace_local_memory(const Job& job);

/// drivers.cpp. Rewrites what is valid, but what a known driver would compile wrongly.
void work_around_drivers(Function& kernel);

/// integers.cpp. Writes a zero extension of a truncation as a mask. The back end would too, but with operands of two
/// widths. This comes last, since other steps make such pairs.
void mask_extended_truncations(Function& kernel);

} // namespace candor::lower::spirv
