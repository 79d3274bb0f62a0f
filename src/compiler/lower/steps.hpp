// The steps of lowering that all targets share, in the order in which main.cpp takes them.
#pragma once

#include "compiler/lower/job.hpp"

namespace candor::lower {

/// link.cpp. Loads what the kernel reaches from its images and the device library, and makes `job.kernel`.
void load_kernel(Job& job, LLVMContext& context, std::span<const std::string> images);

/// link.cpp. Adds the functions that `module` still lacks from the bitcode file `name`, which lies beside this program.
void link_library(Module& module, StringRef name);

/// specialization.cpp. Gives the specialization constants the variant's values.
void specialize(Job& job);

/// strict_math.cpp. Undoes -frounding-math and its kin: a device has one rounding mode and no exception flags.
void relax_strict_math(Module& module);

/// host_flags.cpp. Removes what the host's build flags left: attributes, sanitizer checks, counters, unwinding.
void strip_host_flags(Job& job);

/// host_flags.cpp. Tells LLVM what a device built-in does.
void declare_builtin(Function& builtin);

/// checks/. In checked mode, keeps what the checks need from being optimised away; else drops it.
void prepare_checks(Job& job);

/// checks/. Drops what accessors tell of their subscripts.
void drop_subscripts(Module& module, const Function* except = nullptr);

/// traps.cpp. Makes each `throw`, failed assertion and `abort` a stop that inlining carries into the kernel.
void mark_stops(Module& module);

/// traps.cpp. Puts a stop in the place of `before` and of the rest of its block.
void add_stop(Instruction& before, const TrapSite& site);

/// traps.cpp. Turns the stops that are in the kernel by now into a report and a return.
void number_stops(Job& job);

/// computed_goto.cpp. Gives labels numbers for addresses, and turns each `goto *` into a switch.
void remove_computed_gotos(Module& module);

/// flatten.cpp. Inlines all that is not recursive into the kernel, and makes indirect calls direct.
void flatten(Job& job);

/// long_double.cpp. Computes in `double` what the source computes in `long double`.
void narrow_long_double(Job& job);

/// atomics.cpp. Turns the atomic built-ins into instructions.
void expand_atomics(Job& job);

/// atomics.cpp. The target's name for `sycl::memory_scope::device`.
SyncScope::ID device_scope(const Job& job);

/// legality.cpp. Fails, at the user's line, if the optimised kernel still holds what no device can run.
void check_legality(Job& job);

/// unsupported.cpp. Rewrites the operations that the target's back end lacks, or would call a run-time library for.
void expand_unsupported_operations(Job& job);

/// bfloat.cpp. Computes with `__bf16` as with floats. It has to run again after LLVM has narrowed such arithmetic.
void expand_bfloat_arithmetic(Module& module);

/// spaces.cpp. Replaces each question whether an address is global, local or private.
void answer_space_queries(Job& job);

/// checks/. In checked mode, guards each access and barrier of the kernel. Recursive functions stay as they are.
void add_checks(Job& job);

/// rounding.cpp. Decides which products are fused and which math is folded, so that every work-item and every variant
/// of a kernel rounds in the same places.
void fix_rounding(Job& job);

/// assumptions.cpp. Tells LLVM what the variant promises of the arguments.
void use_assumptions(Job& job);

/// spaces.cpp. Puts the variables in local memory at the start of the group scratch.
void place_local_variables(Job& job);

/// spaces.cpp. Tells printf where to write.
void find_print_log(Job& job);

/// traps.cpp. Writes out the reports that `number_stops` asked for.
void expand_reports(Job& job);

/// geometry.cpp. Replaces the sizes of the launch by constants or loads, and bounds the ids.
void expand_sizes(Job& job);

/// geometry.cpp. Whether the kernel could tell how its work-items are divided into sub-groups.
bool sees_sub_groups(Job& job);

/// geometry.cpp. The bytes of group scratch that the kernel needs for each sub-group.
uint64_t scratch_per_sub_group(Job& job);

} // namespace candor::lower
