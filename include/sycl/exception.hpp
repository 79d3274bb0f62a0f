#pragma once

#include <candor/diagnostic.hpp>
#include <sycl/detail/runtime.hpp>
#include <sycl/errc.hpp>

#include <exception>
#include <functional>
#include <memory>
#include <system_error>

template <> struct std::is_error_code_enum<sycl::errc> : std::true_type {};

namespace sycl {

const std::error_category& sycl_category() noexcept;
std::error_code make_error_code(errc code) noexcept;

class exception : public virtual std::exception {
public:
  exception(std::error_code code, const std::string& what = {});
  exception(std::error_code code, const char* what);
  exception(int value, const std::error_category& category, const std::string& what = {});
  exception(int value, const std::error_category& category, const char* what);
  exception(context owner, std::error_code code, const std::string& what = {});
  exception(context owner, std::error_code code, const char* what);
  exception(context owner, int value, const std::error_category& category, const std::string& what = {});
  exception(context owner, int value, const std::error_category& category, const char* what);
  explicit exception(candor::Diagnostic diagnostic);

  exception(const exception&) = default;
  exception& operator=(const exception&) = default;
  ~exception() override;

  const std::error_code& code() const noexcept;
  const std::error_category& category() const noexcept;
  const char* what() const noexcept override;
  bool has_context() const noexcept;
  context get_context() const;

  /// Returns the failure as structured data, which is an extension of Candor's. For an exception that the user
  /// constructed, only `message` and `errc` are set.
  const candor::Diagnostic& diagnostic() const noexcept;

private:
  struct state;
  std::shared_ptr<const state> state_;
};

class exception_list {
public:
  using value_type = std::exception_ptr;
  using reference = value_type&;
  using const_reference = const value_type&;
  using size_type = std::size_t;
  using iterator = const value_type*;
  using const_iterator = iterator;

  exception_list() = default;

  size_type size() const { return size_; }
  iterator begin() const { return errors_.get(); }
  iterator end() const { return errors_.get() + size_; }

private:
  friend struct candor::detail::private_access;
  exception_list(candor::detail::internal, std::shared_ptr<const value_type> errors, size_type size)
      : errors_(std::move(errors)), size_(size) {}

  std::shared_ptr<const value_type> errors_;
  size_type size_ = 0;
};

using async_handler = std::function<void(exception_list)>;

} // namespace sycl
