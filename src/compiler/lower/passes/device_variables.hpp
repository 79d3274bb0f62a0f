// These passes give a place to what a kernel names but does not capture. Both need a flattened kernel.
#pragma once

#include "compiler/lower/ir/job.hpp"

namespace candor::lower {

/// Makes each `work_group_static` a variable in local memory. In a kernel without work-groups, it becomes private.
void place_local_statics(Job& job);

/// Appends a word to the kernel's arguments for each `device_global` and each implicit argument that it uses, and lists
/// those words in `Lowered::implicit_arguments`.
void add_implicit_arguments(Job& job);

/// Emits a load of an implicit argument at the kernel's start, and adds the argument if the kernel lacks it.
Value* load_implicit_argument(Job& job, const ImplicitArgument& argument, Type* type);

/// Gives the uses of a variable to an address that the kernel computes at its start, and erases the variable. Messages
/// call the variable a `kind`.
void replace_variable(Job& job, GlobalVariable& variable, Value* address, std::string_view kind);

} // namespace candor::lower
