// The main function of all doctest programs. It adds two rules to doctest: a case can skip itself while it runs, and a
// case that ends without an assertion fails.
#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include "support/skip.hpp"

#include <optional>

namespace {

/// CTest reports a program that exits with this status as skipped.
constexpr int skipped_status = 77;

/// What `skip` throws. It is no `std::exception`, so that a test's own handlers let it pass.
struct Skip {};

std::optional<std::string> skip_reason; // set if the running case has called `skip`
std::optional<int> exit_status;         // set once the cases have run

/// Prints what doctest's console reporter prints, and counts the cases by the two rules.
class Reporter : public doctest::ConsoleReporter {
public:
  using ConsoleReporter::ConsoleReporter;

  void test_case_exception(const doctest::TestCaseException& exception) override {
    if (!skip_reason || exception.is_crash) ConsoleReporter::test_case_exception(exception);
  }

  void test_case_end(const doctest::CurrentTestCaseStats& stats) override {
    const std::optional<std::string> reason = std::exchange(skip_reason, std::nullopt);
    if (reason && stats.numAssertsFailedCurrentTest == 0) {
      ++skipped_;
      s << "SKIPPED " << tc->m_name << ": " << *reason << '\n';
      return;
    }
    ConsoleReporter::test_case_end(stats);
    if (!stats.testCaseSuccess) {
      ++failed_;
    } else if (stats.numAssertsCurrentTest == 0) {
      ++failed_;
      logTestStart();
      s << "ERROR: the case ran no assertion. If it cannot run here, call skip(reason).\n\n";
    } else {
      ++passed_;
    }
  }

  void test_run_end(const doctest::TestRunStats& stats) override {
    if (stats.numTestCasesPassingFilters == 0) s << "ERROR: no case matches the filters.\n";
    doctest::TestRunStats counted = stats;
    counted.numTestCasesFailed = failed_;
    counted.numTestCasesPassingFilters = passed_ + failed_;
    counted.numTestCases = passed_ + failed_ + skipped_; // so that cases outside the filters do not count as skipped
    ConsoleReporter::test_run_end(counted);

    if (failed_ > 0 || passed_ + skipped_ == 0)
      exit_status = EXIT_FAILURE;
    else
      exit_status = passed_ > 0 ? EXIT_SUCCESS : skipped_status;
  }

private:
  unsigned passed_ = 0;
  unsigned failed_ = 0;
  unsigned skipped_ = 0;
};

} // namespace

void skip(const std::string& reason) {
  skip_reason = reason;
  throw Skip();
}

int main(int argc, char** argv) {
  doctest::registerReporter<Reporter>("candor", 0, /*isReporter=*/true);
  doctest::Context context(argc, argv);
  context.addFilter("reporters", "candor");
  const int status_of_query = context.run();
  return exit_status.value_or(status_of_query);
}
