// Mistakes that only Candor's headers can notice would each fill a page with errors and notes from those headers.
#pragma once

namespace clang {
class CompilerInstance;
} // namespace clang

namespace candor {

/// Shows a wrong signature of a kernel, and a language standard that is too old, as one error at the user's line.
void shorten_errors(clang::CompilerInstance& compiler);

} // namespace candor
