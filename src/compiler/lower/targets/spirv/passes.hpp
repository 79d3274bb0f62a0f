// The passes that turn a flattened kernel into what SPIR-V can express, in the order in which target.cpp runs them.
#pragma once

#include "compiler/lower/ir/job.hpp"

#include <llvm/IR/IRBuilder.h>

namespace candor::lower::spirv {

/// The address spaces of LLVM's SPIR-V back end. Until `assign_address_spaces`, 0 is still the host's flat one.
enum Space : unsigned { private_space = 0, global_space = 1, local_space = 3, generic_space = 4 };

enum Scope : unsigned { all_devices = 0, device = 1, work_group = 2, sub_group = 3 };

/// The largest alignment that a kernel claims for an address. Drivers align variables and local memory no better.
inline constexpr Align trusted_alignment = Align::Constant<16>();

inline bool is_native_width(const Type* type) { return is_contained({8U, 16U, 32U, 64U}, type->getScalarSizeInBits()); }

/// Returns SPIR-V's memory semantics for an ordering of local and global memory.
unsigned semantics_of(AtomicOrdering ordering);

/// Emits the SPIR-V instruction `name`, such as `ControlBarrier`, as the call that the back end knows it by.
CallInst* instruction(IRBuilderBase& builder, StringRef name, Type* result, ArrayRef<Value*> operands);

/// Returns whether a function is the kernel, and not one of its out-of-line functions.
inline bool is_kernel(const Function& function) { return function.getCallingConv() == CallingConv::SPIR_KERNEL; }

/// Makes each out-of-line function take and return only numbers of SPIR-V's widths. A pointer travels as an integer,
/// and any other value in memory. Each function also gets a first parameter that is zero, for `work_around_drivers`.
/// Returns those functions and the kernel.
SmallVector<Function*> simplify_signatures(Function& kernel);

/// Splits structures into their members. One remains only where an instruction yields it and others extract its
/// members.
void split_aggregates(Function& function);

/// Splits all vectors into scalars.
void split_vectors(Function& function);

/// Expands the atomic operations that SPIR-V lacks, and all that are narrower than 32 bits, into those that it has.
/// This must run after `split_aggregates`.
void expand_missing_atomics(Function& function);

/// Removes each `freeze`, and the poison that it would have stopped.
void remove_freezes(Function& function);

/// Expands the intrinsics that SPIR-V lacks into plain instructions.
void expand_operations(Function& function);

/// Leaves only integers of 1, 8, 16, 32 and 64 bits.
void legalize_integers(Function& function);

/// Gives each pointer a storage class, and leaves no pointer in memory or in a constant. `functions` are the kernel
/// and those that it calls.
void assign_address_spaces(Function& kernel, ArrayRef<Function*> functions);

/// Turns constant expressions into instructions, since drivers are unreliable with SPIR-V's constant operations.
void unfold_constant_expressions(Function& function);

/// Turns LLVM's atomic instructions into SPIR-V's, with their scope and their order.
void translate_atomics(Function& function);

/// Returns whether the kernel may use 64-bit atomics in local memory. Intel's GPU compiler emulates those with a lock,
/// and then starts the kernel's local memory 32 bytes after the lock, whatever alignment it asks for.
bool may_displace_local_memory(const Job& job);

/// Rewrites valid code that a known driver would compile wrongly.
void work_around_drivers(Function& function);

/// Rewrites a zero extension of a truncation as a mask. The back end would do that too, but with operands of two
/// different widths. This must run last, since other passes create such pairs.
void mask_extended_truncations(Function& function);

} // namespace candor::lower::spirv
