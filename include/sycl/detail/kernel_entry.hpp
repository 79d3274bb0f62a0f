// This header declares the names that the compiler plugin looks for.
#pragma once

namespace candor::detail {

enum class kernel_kind : int { single_task, range, nd_range };

/// This is the name of a kernel that the user did not name.
class unnamed_kernel;

struct kernel_record;

/// The address of this variable identifies a kernel's name across all source files.
template <class Name> inline char name_tag = 0;

/// This is the entry point of a kernel. The plugin finds it by name, moves everything that it calls into the kernel
/// image, and reads the kernel's facts from the template arguments. `Body` is the closure that a launch copies, and
/// wraps the user's `Kernel`. `Given` and `Embedded` are the property lists of the launch and of the functor.
template <kernel_kind Kind, int Dimensions, class Name, class Kernel, class Body, class Given = void,
          class Embedded = void>
void kernel_entry(const Body* body) {
  (*body)();
}

} // namespace candor::detail

/// The plugin replaces each call by the address of that kernel's record. The runtime's definition is reached only
/// from code that was compiled without the plugin, and returns null.
extern "C" candor::detail::kernel_record* __candor_kernel_of(void (*entry)(), const void* name_tag) noexcept;
