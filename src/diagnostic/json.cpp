#include "diagnostic/json.hpp"

#include "diagnostic/code.hpp"

#include <nlohmann/json.hpp>

namespace candor {

void to_json(Json& json, const Diagnostic& d) {
  Json facts = Json::object();
  for (const Diagnostic::Entry& fact : d.facts) facts[fact.name] = fact.value;
  Json notes = Json::array();
  for (const Diagnostic::Entry& note : d.notes) notes.push_back({{"label", note.name}, {"text", note.value}});
  Json native;
  if (!d.native.name.empty()) native = {{"number", d.native.number}, {"name", d.native.name}, {"call", d.native.call}};
  json = {{"code", d.code},     {"errc", name_of(d.errc)}, {"message", d.message}, {"backend", d.backend},
          {"device", d.device}, {"kernel", d.kernel},      {"file", d.file},       {"line", d.line},
          {"facts", facts},     {"notes", notes},          {"native", native},     {"fixes", d.fixes},
          {"causes", d.causes}};
}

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

std::string dump(const Json& json, int indent) { return json.dump(indent, ' ', false, Json::error_handler_t::replace); }

std::string Diagnostic::json() const { return dump(*this); }

} // namespace candor
