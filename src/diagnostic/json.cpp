#include "diagnostic/json.hpp"

#include "diagnostic/code.hpp"
#include "diagnostic/json_tree.hpp"
#include "diagnostic/text.hpp"

namespace candor {

void to_json(Json& json, const Diagnostic& d) { json = Json::parse(d.json()); }

void from_json(const Json& json, Diagnostic& d) {
  json.at("code").get_to(d.code);
  for (int value = 0; value <= static_cast<int>(sycl::errc::backend_mismatch); ++value)
    if (json.at("errc") == name_of(static_cast<sycl::errc>(value))) d.errc = static_cast<sycl::errc>(value);
  json.at("message").get_to(d.message);
  json.at("backend").get_to(d.backend);
  json.at("device").get_to(d.device);
  json.at("kernel").get_to(d.kernel);
  json.at("file").get_to(d.file);
  json.at("line").get_to(d.line);
  for (const auto& fact : json.at("facts").items()) d.facts.push_back({fact.key(), fact.value()});
  for (const Json& note : json.at("notes")) d.notes.push_back({note.at("label"), note.at("text")});
  if (const Json& native = json.at("native"); !native.is_null())
    d.native = {native.at("number"), native.at("name"), native.at("call")};
  json.at("fixes").get_to(d.fixes);
  json.at("causes").get_to(d.causes);
}

// This scans the text itself, because nlohmann-json's parser callback takes quadratic time on an array of objects.
void check_depth(std::string_view json) {
  int depth = 0;
  bool in_string = false;
  for (size_t at = 0; at < json.size(); ++at) {
    const char c = json[at];
    if (c == '"') {
      in_string = !in_string;
    } else if (in_string) {
      if (c == '\\') ++at; // Skip the escaped character, which may be a quote.
    } else if (c == '[' || c == '{') {
      ++depth;
    } else if (c == ']' || c == '}') {
      --depth;
    }
    if (depth > max_json_depth) throw std::runtime_error(format("it is nested more than {} deep", max_json_depth));
  }
}

Json parse_json(std::string_view json) {
  check_depth(json);
  return Json::parse(json);
}

Diagnostic decode_diagnostic(std::string_view json) { return parse_json(json); }

std::string dump(const Json& json, int indent) { return json.dump(indent, ' ', false, Json::error_handler_t::replace); }

std::string json_string(std::string_view text) { return dump(text); }

// This writes the structure directly, and uses nlohmann-json only to escape strings. A JSON tree would merge facts that
// have the same name, and would need more memory.
std::string Diagnostic::json() const {
  const auto list = [](const auto& items, const auto& write) {
    std::string all;
    for (const auto& item : items) all.append(all.empty() ? "" : ",").append(write(item));
    return all;
  };
  const auto as_fact = [](const Entry& fact) { return format("{}:{}", dump(fact.name), dump(fact.value)); };
  const auto as_note = [](const Entry& note) {
    return format(R"({{"label":{},"text":{}}})", dump(note.name), dump(note.value));
  };
  const std::string native_error = native.name.empty() ? "null"
                                                       : format(R"({{"number":{},"name":{},"call":{}}})", native.number,
                                                                dump(native.name), dump(native.call));
  return format(R"({{"code":{},"errc":{},"message":{},"backend":{},"device":{},"kernel":{},"file":{},"line":{},)"
                R"("facts":{{{}}},"notes":[{}],"native":{},"fixes":[{}],"causes":[{}]}})",
                dump(code), dump(name_of(errc)), dump(message), dump(backend), dump(device), dump(kernel), dump(file),
                line, list(facts, as_fact), list(notes, as_note), native_error,
                list(fixes, [](const std::string& fix) { return dump(fix); }),
                list(causes, [](const Diagnostic& cause) { return cause.json(); }));
}

} // namespace candor
