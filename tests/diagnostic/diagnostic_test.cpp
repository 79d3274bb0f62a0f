#include "diagnostic/json.hpp"
#include "diagnostic/report.hpp"

#include <doctest/doctest.h>
#include <nlohmann/json.hpp>

#include <set>

using namespace candor;

namespace {

Report launch_failure() {
  return Report(Code::too_many_groups, "{} > {}", 65536, 65535)
      .backend("cuda")
      .device("cuda:0 (H100)")
      .kernel("blur")
      .at(source_location("blur.cpp", 41))
      .limit(65536, 65535)
      .note("range", "global {{1, 65536, 1}}")
      .fix("move it");
}

} // namespace

TEST_CASE("the text has a first line that stands alone, and aligned rows") {
  CHECK(launch_failure().diagnostic().text() == "cuda backend: 65536 > 65535 [too-many-groups]\n"
                                                "  kernel  blur, submitted at blur.cpp:41\n"
                                                "  device  cuda:0 (H100)\n"
                                                "  range   global {1, 65536, 1}\n"
                                                "  fix     move it");
}

TEST_CASE("a driver's error leads with its number and name, and a cause is indented") {
  const Report cause = Report(Code::out_of_memory, "out of memory")
                           .backend("cuda")
                           .native({2, "CUDA_ERROR_OUT_OF_MEMORY", "cuMemAlloc"});
  CHECK(Report(Code::null_pointer, "null").cause(cause.diagnostic()).diagnostic().text() ==
        "null [null-pointer]\n"
        "  cause   cuda backend failed with error: 2 (CUDA_ERROR_OUT_OF_MEMORY) [out-of-memory]\n"
        "            what    out of memory\n"
        "            call    cuMemAlloc");
}

TEST_CASE("a layer adds to a report and replaces nothing") {
  const Diagnostic later =
      launch_failure().backend("cpu").kernel("other").at(source_location("wait.cpp", 1)).diagnostic();
  CHECK(later.text() == launch_failure().diagnostic().text());
}

TEST_CASE("JSON carries every field there and back") {
  const Diagnostic original =
      launch_failure().native({1, "E", "call"}).cause(launch_failure().diagnostic()).diagnostic();
  const Json json = Json::parse(original.json());
  CHECK(json["errc"] == "nd_range");
  CHECK(json["facts"]["allowed"] == "65535");
  CHECK(json.get<Diagnostic>().json() == original.json());
  CHECK(json.get<Diagnostic>().text() == original.text());
}

TEST_CASE("JSON escapes users' text, and survives bytes that are not UTF-8") {
  const Diagnostic odd = Report(Code::bad_selector, "{}", "a \"b\"\n\\ \xff").diagnostic();
  CHECK(Json::parse(odd.json())["message"] == "a \"b\"\n\\ \xef\xbf\xbd");
}

TEST_CASE("codes are distinct, have a summary and a body, and are found as people paste them") {
  std::set<std::string_view> names;
  for (const CodeInfo& code : all_codes()) {
    CHECK(names.insert(code.name).second);
    CHECK(code.explanation.find(".\n\n") == code.explanation.find('\n') - 1);
  }
  CHECK(find_code(" [Too_Many-Groups]\r\n") == &info_of(Code::too_many_groups));
  CHECK(find_code("too-many") == nullptr);
}

TEST_CASE("sizes are exact, and readable too") {
  CHECK(describe_bytes(1) == "1 byte");
  CHECK(describe_bytes(1536) == "1536 bytes (1.5 KiB)");
  CHECK(describe_bytes(uint64_t{1} << 50) == "1125899906842624 bytes (1 PiB)");
  CHECK(describe_bytes(UINT64_MAX) == "18446744073709551615 bytes (16 EiB)");
}
