#include "format/facts.hpp"
#include "format/image.hpp"

#include <doctest/doctest.h>

#include <ostream>

using namespace candor;

TEST_CASE("an image gives back its parts") {
  const std::string bytes = image::write({{"first", "second"}, {"a", "b"}, {}, "bitcode"});
  const std::optional<image::View> view = image::View::open(bytes);
  if (!view)
    FAIL("it does not open");
  else {
    CHECK(view->kernel_count() == 2);
    CHECK(view->facts(1) == "second");
    CHECK(view->exports() == std::vector<std::string_view>{"a", "b"});
    CHECK(view->imports().empty());
    CHECK(view->bitcode() == "bitcode");
  }
}

TEST_CASE("an image that is cut short or of another version does not open") {
  std::string bytes = image::write({{"facts"}, {}, {}, "bitcode"});
  for (size_t size = 0; size < bytes.size(); ++size)
    CHECK_FALSE(image::View::open(std::string_view(bytes).substr(0, size)));
  ++bytes[offsetof(image::Header, version)];
  CHECK_FALSE(image::View::open(bytes));
}

TEST_CASE("a section holds images and zeros, and nothing else") {
  const std::string one = image::write({{"first"}, {}, {}, "bitcode"});
  const std::string both = one + std::string(5, '\0') + image::write({{"second", "third"}, {}, {}, "more"}) + '\0';
  const std::vector<image::View> all = image::all_in(both).value_or(std::vector<image::View>());
  REQUIRE(all.size() == 2);
  CHECK(all[0].bytes() == one);
  CHECK(all[1].facts(1) == "third");
  CHECK(image::all_in(""));
  CHECK_FALSE(image::all_in(both + "x"));
}

TEST_CASE("facts may lack fields, and may have unknown ones") {
  const KernelFacts facts =
      decode_facts(R"({"name":"blur","kind":2,"later":1,"captures":[{"name":"a","kind":1,"offset":8}]})");
  CHECK(facts.name == "blur");
  CHECK(facts.kind == KernelKind::nd_range);
  CHECK(facts.index_type == IndexType::size);
  CHECK(facts.captures.at(0).kind == Capture::Kind::accessor);
  CHECK(facts.captures.at(0).offset == 8);
}
