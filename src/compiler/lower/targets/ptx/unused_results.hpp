#pragma once

#include <llvm/ADT/StringRef.h>

#include <string>

namespace candor::lower {

/// Turns each relaxed `atom` whose result is unused into `red`, which gets no reply from memory. The driver does that
/// when it loads PTX, but not when it links it. A kernel with a fence is left alone, since `red` is no read from which
/// a fence could acquire.
std::string drop_unused_atomic_results(llvm::StringRef ptx);

} // namespace candor::lower
