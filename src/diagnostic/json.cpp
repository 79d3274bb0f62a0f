#include "diagnostic/json.hpp"

#include "diagnostic/code.hpp"
#include "diagnostic/text.hpp"

#include <nlohmann/json.hpp>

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

Diagnostic decode_diagnostic(std::string_view json) { return Json::parse(json); }

std::string dump(const Json& json, int indent) { return json.dump(indent, ' ', false, Json::error_handler_t::replace); }

/// Only strings go through the library. Its trees allocate in their destructors, which ends a process that is out of
/// memory.
std::string Diagnostic::json() const {
  const auto each = [](const auto& items, const auto& write) {
    std::string all;
    for (const auto& item : items) all.append(all.empty() ? "" : ",").append(write(item));
    return all;
  };
  const auto as_fact = [](const Entry& fact) { return format("{}:{}", dump(fact.name), dump(fact.value)); };
  const auto as_note = [](const Entry& note) {
    return format(R"({{"label":{},"text":{}}})", dump(note.name), dump(note.value));
  };
  const std::string from_driver = native.name.empty() ? "null"
                                                      : format(R"({{"number":{},"name":{},"call":{}}})", native.number,
                                                               dump(native.name), dump(native.call));
  return format(R"({{"code":{},"errc":{},"message":{},"backend":{},"device":{},"kernel":{},"file":{},"line":{},)"
                R"("facts":{{{}}},"notes":[{}],"native":{},"fixes":[{}],"causes":[{}]}})",
                dump(code), dump(name_of(errc)), dump(message), dump(backend), dump(device), dump(kernel), dump(file),
                line, each(facts, as_fact), each(notes, as_note), from_driver,
                each(fixes, [](const std::string& fix) { return dump(fix); }),
                each(causes, [](const Diagnostic& cause) { return cause.json(); }));
}

} // namespace candor
