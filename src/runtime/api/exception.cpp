#include "runtime/base/failure.hpp"

#include <sycl/context.hpp>

#include <optional>

namespace sycl {
namespace {

class Category : public std::error_category {
  const char* name() const noexcept override { return "sycl"; }
  std::string message(int value) const override { return std::string(candor::name_of(static_cast<errc>(value))); }
};

} // namespace

const std::error_category& sycl_category() noexcept { return candor::runtime::never_destroyed<Category>(); }

std::error_code make_error_code(errc code) noexcept { return {static_cast<int>(code), sycl_category()}; }

struct exception::state {
  static std::shared_ptr<const state> of_user(std::error_code code, const std::string& what,
                                              std::optional<context> owner) {
    candor::Diagnostic diagnostic{.message = what.empty() ? code.message() : what};
    if (code.category() == sycl_category()) diagnostic.errc = static_cast<errc>(code.value());
    return std::make_shared<const state>(code, diagnostic.message, diagnostic, std::move(owner));
  }

  std::error_code code;
  std::string text;
  candor::Diagnostic diagnostic;
  std::optional<context> owner;
};

exception::exception(std::error_code code, const std::string& what)
    : state_(state::of_user(code, what, std::nullopt)) {}
exception::exception(std::error_code code, const char* what) : exception(code, std::string(what)) {}
exception::exception(int value, const std::error_category& category, const std::string& what)
    : exception({value, category}, what) {}
exception::exception(int value, const std::error_category& category, const char* what)
    : exception({value, category}, what) {}

exception::exception(context owner, std::error_code code, const std::string& what)
    : state_(state::of_user(code, what, std::move(owner))) {}
exception::exception(context owner, std::error_code code, const char* what)
    : exception(std::move(owner), code, std::string(what)) {}
exception::exception(context owner, int value, const std::error_category& category, const std::string& what)
    : exception(std::move(owner), {value, category}, what) {}
exception::exception(context owner, int value, const std::error_category& category, const char* what)
    : exception(std::move(owner), {value, category}, what) {}

exception::exception(candor::Diagnostic diagnostic) {
  const std::error_code code = diagnostic.errc;
  std::string text = diagnostic.text();
  state_ = std::make_shared<const state>(code, std::move(text), std::move(diagnostic));
}

exception::~exception() = default;

const std::error_code& exception::code() const noexcept { return state_->code; }
const std::error_category& exception::category() const noexcept { return state_->code.category(); }
const char* exception::what() const noexcept { return state_->text.c_str(); }
const candor::Diagnostic& exception::diagnostic() const noexcept { return state_->diagnostic; }
bool exception::has_context() const noexcept { return state_->owner.has_value(); }

context exception::get_context() const {
  if (const std::optional<context>& owner = state_->owner) return *owner;
  candor::runtime::raise(
      candor::Report(candor::Code::invalid_argument, "this exception has no context").fix("ask has_context() first"));
}

} // namespace sycl

void candor::detail::throw_missing_property() {
  runtime::raise(Report(Code::invalid_argument, "the object was not made with the property that get_property asks for")
                     .fix("ask has_property first"));
}
