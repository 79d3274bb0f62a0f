#pragma once

namespace clang {
class DiagnosticsEngine;
} // namespace clang

namespace candor {

/// When Clang cannot find a name or a header of an extension that Candor lacks, this adds a note that names the
/// extension. The headers declare nothing of such an extension, so `__has_include` and SFINAE see that it is absent.
void explain_missing_extensions(clang::DiagnosticsEngine& engine);

} // namespace candor
