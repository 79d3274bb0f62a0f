// Records in each function what the user has said about fusing products and sums: see format/contraction.hpp.
#pragma once

namespace clang {
class CompilerInstance;
class Decl;
} // namespace clang

namespace candor {

class ContractionMarker {
public:
  /// Gives all functions that `compiler` generates the file's mode.
  explicit ContractionMarker(clang::CompilerInstance& compiler);

  /// Annotates the functions in a declaration that are under a pragma. It must come before their code is generated.
  void mark(clang::Decl& declaration) const;

private:
  /// This is set if Clang's code fuses what the file's mode for devices forbids, as under -Xarch_device
  /// -ffp-contract=off.
  bool overrules_host_;
};

} // namespace candor
