// Cases for test_rules.py, which runs them and checks how each one is reported. Some of them fail on purpose.
#include "support/skip.hpp"

#include <doctest/doctest.h>

TEST_CASE("passes") {
  skip_unless(true, "no reason");
  CHECK(1 + 1 == 2);
}

TEST_CASE("skips") {
  skip_unless(false, "the device lacks something");
  FAIL("the case went on after it had skipped");
}

TEST_CASE("fails before it skips") {
  CHECK(1 + 1 == 3);
  skip("the device lacks something");
}

TEST_CASE("throws") { throw 1; }

TEST_CASE("asserts nothing") {}
