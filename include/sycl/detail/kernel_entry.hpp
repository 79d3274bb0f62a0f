// Where the headers meet the compiler plugin.
#pragma once

namespace candor::detail {

enum class kernel_kind : int { single_task, range, nd_range };

/// The name of a kernel that the user did not name.
class unnamed_kernel;

struct kernel_record;

/// Its address stands for a kernel's name, in every source file.
template <class Name> inline char name_tag = 0;

/// The root of a kernel. The plugin knows it by its name, moves all that it reaches into the kernel image, and
/// reads the kernel's facts from the template arguments. `Body` wraps the user's `Kernel`, and is what is copied.
template <kernel_kind Kind, int Dimensions, class Name, class Kernel, class Body> void kernel_entry(const Body* body) {
  (*body)();
}

} // namespace candor::detail

/// The plugin replaces each call by the address of that kernel's record. The runtime's definition is reached only
/// from code that was compiled without the plugin, and returns null.
extern "C" candor::detail::kernel_record* __candor_kernel_of(void (*entry)(), const void* name_tag) noexcept;
