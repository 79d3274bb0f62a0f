// Clang has no attribute that takes expressions both before a declaration (`clang::annotate`) and after a parameter
// list (`clang::annotate_type`), but SYCL's attributes may stand in either place. So this file watches the tokens.
// Inside `[[ ]]`, it makes a SYCL name a macro for the length of one token, with the expansion that fits the place:
//
//   (item<1>) [[sycl::reqd_work_group_size(N)]]
//   (item<1>) [[clang::annotate_type("candor.attribute:reqd_work_group_size", N)]]
//
// Everywhere else, those names remain ordinary identifiers.
#include "compiler/plugin/attribute_spelling.hpp"

#include "compiler/plugin/annotations.hpp"

#include <clang/Lex/MacroInfo.h>
#include <clang/Lex/Preprocessor.h>

namespace candor {
namespace {

using namespace clang;

constexpr StringRef scopes[] = {"sycl", "intel"};
constexpr StringRef attributes[] = {"reqd_work_group_size", "work_group_size_hint", "reqd_sub_group_size", "device_has",
                                    "vec_type_hint"};

std::string hidden_name(StringRef attribute, bool on_type) {
  return ("__candor_" + attribute + (on_type ? "_on_type" : "")).str();
}

std::string hidden_macros() {
  std::string text = "#define __candor_scope clang\n";
  for (const StringRef attribute : attributes)
    for (const bool on_type : {false, true}) {
      // vec_type_hint takes a type, and the standard lets it have no effect.
      const StringRef arguments = attribute == "vec_type_hint" ? "" : " __VA_OPT__(,) __VA_ARGS__";
      text += ("#define " + hidden_name(attribute, on_type) + "(...) " + (on_type ? "annotate_type" : "annotate") +
               "(\"" + annotation::attribute + attribute + "\"" + arguments + ")\n")
                  .str();
    }
  return text;
}

class Watcher {
public:
  Watcher(Preprocessor& preprocessor, bool preprocessed) : preprocessor_(&preprocessor), preprocessed_(preprocessed) {}

  void operator()(const Token& token) {
    const bool after_our_scope = !aliases_.empty() && token.is(tok::identifier) && token.getLocation().isMacroID() &&
                                 token.getIdentifierInfo()->isStr("clang");
    drop_aliases();
    if (inside_)
      follow_attribute(token, after_our_scope);
    else
      follow_code(token);
    previous_ = token.getKind();
  }

private:
  void follow_code(const Token& token) {
    if (token.is(tok::l_square)) {
      if (previous_ != tok::l_square) return;
      inside_ = true;
      depth_ = 0;
      ours_ = using_ = false;
      alias_scopes();
    } else if (token.isOneOf(tok::kw___attribute, tok::kw_alignas, tok::kw_requires, tok::kw_operator)) {
      // The closing parenthesis that follows ends no parameter list.
      skipping_ = true;
      depth_ = 0;
      on_type_ = false;
    } else if (skipping_) {
      depth_ += token.is(tok::l_paren) - token.is(tok::r_paren);
      skipping_ = depth_ > 0;
    } else {
      on_type_ = token.isOneOf(tok::r_paren, tok::kw_const, tok::kw_volatile, tok::kw_mutable, tok::kw_noexcept,
                               tok::kw_constexpr, tok::amp, tok::ampamp);
    }
  }

  void follow_attribute(const Token& token, bool after_our_scope) {
    depth_ += token.is(tok::l_paren) - token.is(tok::r_paren);
    if (depth_ != 0) return;
    if (token.is(tok::r_square)) {
      inside_ = previous_ != tok::r_square;
    } else if (token.is(tok::kw_using)) {
      using_ = true;
      alias_scopes();
    } else if (token.is(tok::comma) && !using_) {
      ours_ = false;
      alias_scopes();
    } else if (after_our_scope) {
      ours_ = true;
    } else if (ours_ && token.isOneOf(tok::coloncolon, tok::colon, tok::comma)) {
      for (const StringRef attribute : attributes) alias(attribute, hidden_name(attribute, on_type_));
    }
  }

  void alias_scopes() {
    for (const StringRef scope : scopes) alias(scope, "__candor_scope");
  }

  void alias(StringRef name, StringRef hidden) {
    IdentifierInfo* identifier = preprocessor_->getIdentifierInfo(name);
    MacroInfo* macro = preprocessor_->getMacroInfo(preprocessor_->getIdentifierInfo(hidden));
    if (!macro || preprocessor_->getMacroInfo(identifier)) return;
    if (preprocessed_) preprocessor_->SetEnableMacroExpansion();
    preprocessor_->appendDefMacroDirective(identifier, macro);
    aliases_.emplace_back(identifier, macro->getDefinitionLoc());
  }

  void drop_aliases() {
    for (const auto& [identifier, location] : aliases_)
      preprocessor_->appendMacroDirective(identifier, new (preprocessor_->getPreprocessorAllocator())
                                                          UndefMacroDirective(location));
    if (preprocessed_ && !aliases_.empty()) preprocessor_->SetMacroExpansionOnlyInDirectives();
    aliases_.clear();
  }

  Preprocessor* preprocessor_;
  bool preprocessed_;
  std::vector<std::pair<IdentifierInfo*, SourceLocation>> aliases_;
  tok::TokenKind previous_ = tok::unknown;
  int depth_ = 0;         ///< This counts the open parentheses.
  bool inside_ = false;   ///< The token is between `[[` and `]]`.
  bool skipping_ = false; ///< The token is in the parentheses of `__attribute__` or a similar keyword.
  bool on_type_ = false;  ///< An attribute here would belong to a function's type.
  bool ours_ = false;     ///< The scope of the current attribute is one of `scopes`.
  bool using_ = false;    ///< The token is in `[[using scope: ...]]`.
};

} // namespace

void respell_kernel_attributes(Preprocessor& preprocessor, bool preprocessed) {
  // The line markers make the definitions a system header's, so that no warning flag objects to them.
  preprocessor.setPredefines(preprocessor.getPredefines() + "\n# 1 \"<candor>\" 1 3\n" + hidden_macros() +
                             "# 1 \"<built-in>\" 2\n");
  preprocessor.setTokenWatcher(Watcher(preprocessor, preprocessed));
}

} // namespace candor
