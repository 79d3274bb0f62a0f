#include "runtime/device_filter.hpp"

#include "diagnostic/settings.hpp"
#include "runtime/failure.hpp"

#include <algorithm>
#include <charconv>

namespace candor::runtime {
namespace {

using sycl::info::device_type;

std::optional<sycl::backend> backend_named(const std::string& name) {
  const auto* found = std::ranges::find(backend_names, name == "native_cpu" ? "cpu" : name);
  if (found == std::end(backend_names)) return std::nullopt;
  return static_cast<sycl::backend>(found - backend_names);
}

std::optional<device_type> type_named(const std::string& name) {
  if (name == "cpu") return device_type::cpu;
  if (name == "gpu") return device_type::gpu;
  if (name == "fpga" || name == "acc") return device_type::accelerator;
  return std::nullopt;
}

std::optional<unsigned> number_in(std::string_view text) {
  unsigned number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

} // namespace

DeviceFilter::DeviceFilter(std::string text) : text_(std::move(text)) {
  if (text_.size() > max_length)
    raise(Report(Code::bad_selector, "{} has {} characters, and at most {} are read", settings::device_selector.name,
                 text_.size(), max_length)
              .limit(text_.size(), max_length));
  for (const std::string_view term : split(text_, ';'))
    if (!trim(term).empty()) parse_term(trim(term));
  if (std::ranges::all_of(rules_, &Rule::discards)) rules_.emplace_back(); // everything else is admitted
}

const DeviceFilter& DeviceFilter::current() {
  static const auto* const filter = new DeviceFilter(settings::device_selector.value());
  return *filter;
}

void DeviceFilter::parse_term(std::string_view term) {
  Rule rule{.discards = term.starts_with('!')};
  if (rule.discards) term = trim(term.substr(1));
  const size_t colon = term.find(':');
  const std::string_view backend = trim(term.substr(0, colon));
  const std::string name = lower_case(backend);
  rule.backend = backend_named(name);

  if (colon == std::string_view::npos)
    refuse(term, format("`{}` is not of the form backend:devices", term),
           format("write `{}`", rule.backend                          ? name + ":*"
                                : type_named(name) || number_in(name) ? "*:" + name
                                                                      : "*:*"));
  if (!rule.backend && name != "*")
    refuse(backend, format("`{}` is not a backend", backend), format("use one of {}, or *", join(backend_names)));
  for (const std::string_view device : split(term.substr(colon + 1), ',')) parse_device(rule, trim(device));
}

void DeviceFilter::parse_device(Rule rule, std::string_view device) {
  const std::vector<std::string_view> levels = split(device, '.');
  rule.type = type_named(lower_case(levels[0]));
  rule.index = number_in(levels[0]);
  rule.sub_devices = levels.size() > 1;
  const auto is_position = [](std::string_view level) { return level == "*" || number_in(level); };
  if (levels.size() > 3 || !(rule.type || is_position(levels[0])) ||
      !std::all_of(levels.begin() + 1, levels.end(), is_position))
    refuse(device, device.empty() ? "a device is missing" : format("`{}` is not a device", device),
           device.find(':') != std::string_view::npos ? "separate terms with `;`, not with `,`"
                                                      : "use *, cpu, gpu, fpga or a number from sycl-ls");
  rules_.push_back(rule);
}

void DeviceFilter::refuse(std::string_view part, const std::string& problem, const std::string& fix) const {
  const std::string marker =
      std::string(part.data() - text_.data(), ' ') + std::string(std::max<size_t>(part.size(), 1), '^');
  raise(Report(Code::bad_selector, "{}: {}", settings::device_selector.name, problem)
            .fact("value", text_)
            .fact("part", part)
            .note("value", "{}\n{}", text_, marker)
            .fix("{}", fix));
}

bool DeviceFilter::admits(sycl::backend backend, device_type type, unsigned index) const {
  bool admitted = false;
  for (const Rule& rule : rules_) {
    if (!rule.covers(backend) || rule.type.value_or(type) != type || rule.index.value_or(index) != index) continue;
    if (rule.discards) return false;
    admitted = true;
  }
  return admitted;
}

bool DeviceFilter::may_admit(sycl::backend backend) const {
  const auto admits_some = [&](const Rule& rule) { return !rule.discards && rule.covers(backend); };
  const auto discards_all = [&](const Rule& rule) {
    return rule.discards && rule.covers(backend) && !rule.type && !rule.index;
  };
  return std::ranges::any_of(rules_, admits_some) && std::ranges::none_of(rules_, discards_all);
}

std::string DeviceFilter::setting() const { return format("{}={}", settings::device_selector.name, text_); }

} // namespace candor::runtime
