// Converts reports, snapshots and examinations to and from JSON.
#include "diagnostic/json_tree.hpp"
#include "doctor/examination.hpp"

template <> struct nlohmann::adl_serializer<std::optional<candor::Diagnostic>> {
  static void to_json(candor::Json& json, const std::optional<candor::Diagnostic>& value) {
    json = value ? candor::Json(*value) : candor::Json();
  }
  static void from_json(const candor::Json& json, std::optional<candor::Diagnostic>& value) {
    if (!json.is_null()) value = json.get<candor::Diagnostic>();
  }
};

namespace candor {

CANDOR_JSON_FIELDS(Diagnostic::Entry, name, value)

namespace doctor {

NLOHMANN_JSON_SERIALIZE_ENUM(Ending::Kind, {{Ending::Kind::answered, "answered"},
                                            {Ending::Kind::crashed, "crashed"},
                                            {Ending::Kind::hung, "hung"}})
CANDOR_JSON_FIELDS(Ending, kind, how, output)
CANDOR_JSON_FIELDS(DeviceReport, id, type, platform, name, version, driver, vendor_id, pci_address, no_kernels, hidden,
                   details)
CANDOR_JSON_FIELDS(BackendReport, name, asked, loaded, platform_count, devices, problems, libraries, ending)
CANDOR_JSON_FIELDS(LibraryReport, error, file, opencl_platforms, ending, why_no_platform)
CANDOR_JSON_FIELDS(Outcome, number, failure, ending)
CANDOR_JSON_FIELDS(Observation, error, text)

namespace {

constexpr std::string_view snapshot_format = "candor-doctor";
constexpr int snapshot_version = 1;

Json describe(const Finding& finding) {
  return {{"cause", finding.cause},         {"severity", finding.is_problem ? "problem" : "note"},
          {"certainty", finding.certainty}, {"link", finding.link},
          {"backend", finding.backend},     {"subjects", finding.subjects},
          {"summary", finding.summary},     {"evidence", finding.evidence},
          {"settle", finding.settle},       {"fixes", finding.fixes}};
}

Json describe(const DeviceReport& device, const Examination& all) {
  Json json = device;
  json["details"] = Json::object();
  for (const auto& [name, value] : device.details) json["details"][name] = value;
  if (all.kernel_runs.contains(device.id)) json["ran_kernel"] = all.kernel_runs.at(device.id);
  return json;
}

} // namespace

std::string encode(const BackendReport& report) { return dump(report); }
std::string encode(const LibraryReport& report) { return dump(report); }
std::string encode(const Outcome& outcome) { return dump(outcome); }

template <class Report> Report decode(std::string_view json) { return parse_json(json); }
template BackendReport decode(std::string_view);
template LibraryReport decode(std::string_view);
template Outcome decode(std::string_view);

std::string as_utf8(const std::string& bytes) { return Json::parse(dump(bytes)); }

std::string encode(const Evidence& evidence) {
  return dump({{"format", snapshot_format}, {"version", snapshot_version}, {"evidence", evidence}}, 1) + "\n";
}

Evidence decode_snapshot(std::string_view text) {
  check_depth(text);
  const auto snapshot = nlohmann::json::parse(text); // The ordered JSON type takes quadratic time for many keys.
  if (!snapshot.is_object() || snapshot.value("format", "") != snapshot_format)
    throw std::runtime_error("it is not from `candor doctor --save`");
  if (const int version = snapshot.at("version"); version > snapshot_version)
    throw std::runtime_error(
        format("it has version {}, from a newer Candor; this one reads up to {}", version, snapshot_version));
  Evidence evidence;
  for (const auto& each : snapshot.at("evidence").items()) evidence[each.key()] = Json(each.value());
  return evidence;
}

std::string encode(const Examination& all) {
  Json json{{"healthy", all.is_healthy()}, {"system", all.system},      {"hardware", Json::array()},
            {"devices", Json::array()},    {"backends", Json::array()}, {"findings", Json::array()}};
  for (const Gpu& gpu : all.hardware)
    json["hardware"].push_back(
        {{"address", gpu.address}, {"name", gpu.name()}, {"kernel_driver", gpu.driver}, {"devices", gpu.devices}});
  for (const BackendReport& backend : all.backends) {
    json["backends"].push_back({{"name", backend.name},
                                {"state", all.state_of(backend)},
                                {"loaded", backend.loaded},
                                {"problems", backend.problems}});
    for (const DeviceReport& device : backend.devices) json["devices"].push_back(describe(device, all));
  }
  for (const Finding& finding : all.findings) json["findings"].push_back(describe(finding));
  return dump(json, 2);
}

} // namespace doctor
} // namespace candor
