#include "runtime/devices/device_filter.hpp"

#include "diagnostic/settings.hpp"
#include "runtime/base/failure.hpp"

#include <algorithm>
#include <charconv>
#include <span>

namespace candor::runtime {
namespace {

using sycl::info::device_type;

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

constexpr size_t max_repairs = 16;

struct Mistake {
  size_t start;
  size_t length;
  std::string problem;
  std::string replacement;
};

/// Returns the name that has the most letters in common with `word`, ignoring DPC++'s prefixes, or `*` if none is
/// close.
std::string nearest(std::string word, std::span<const std::string_view> names) {
  for (const std::string_view prefix : {"ext_oneapi_", "ext_intel_"})
    if (word.starts_with(prefix)) word.erase(0, prefix.size());
  std::ranges::sort(word);
  std::string best = "*";
  size_t best_score = word.size() / 2;
  for (const std::string_view name : names) {
    std::string letters(name);
    std::string common;
    std::ranges::sort(letters);
    std::ranges::set_intersection(word, letters, std::back_inserter(common));
    if (common.size() <= best_score || 2 * common.size() < name.size()) continue;
    best = name;
    best_score = common.size();
  }
  return best;
}

std::string as_term(const std::string& word) {
  if (type_named(word) && !backend_named(word)) return "*:" + word;
  return number_in(word) ? "*:" + word : (backend_named(word) ? word : nearest(word, backend_names)) + ":*";
}

} // namespace

std::optional<sycl::backend> backend_named(const std::string& name) {
  const auto* found = std::ranges::find(backend_names, name == "native_cpu" ? "cpu" : name);
  if (found == std::end(backend_names)) return std::nullopt;
  return static_cast<sycl::backend>(found - backend_names);
}

DeviceFilter::DeviceFilter(std::string text) : text_(std::move(text)) {
  if (text_.size() > max_length)
    raise(Report(Code::bad_selector, "{} has {} characters, and at most {} are read", settings::device_selector.name,
                 text_.size(), max_length)
              .fix("shorten it; `*` stands for all devices of a backend")
              .limit(text_.size(), max_length));
  const std::string given = text_;
  std::optional<Mistake> first;
  // Each round repairs one mistake, so the final text is a valid value to suggest.
  for (size_t repairs = 0;; ++repairs) {
    try {
      parse();
      break;
    } catch (const Mistake& mistake) {
      if (!first) first = mistake;
      text_ = repairs < max_repairs ? text_.replace(mistake.start, mistake.length, mistake.replacement) : "*:*";
    }
  }
  if (!first) return;
  raise(Report(Code::bad_selector, "{}: {}", settings::device_selector.name, first->problem)
            .fact("value", given)
            .fact("part", given.substr(first->start, first->length))
            .fact("suggestion", text_)
            .note("value", "{}\n{}{}", given, std::string(first->start, ' '),
                  std::string(std::max<size_t>(first->length, 1), '^'))
            .fix("export {}='{}'", settings::device_selector.name, text_));
}

void DeviceFilter::parse() {
  rules_.clear();
  for (const std::string_view term : split(text_, ';'))
    if (!trim(term).empty()) parse_term(trim(term));
  if (std::ranges::all_of(rules_, &Rule::discards)) rules_.emplace_back(); // Admit everything else.
}

const DeviceFilter& DeviceFilter::current() {
  return never_destroyed([] { return new DeviceFilter(settings::device_selector.value()); });
}

void DeviceFilter::parse_term(std::string_view term) {
  Rule rule{.discards = term.starts_with('!')};
  if (rule.discards) term = trim(term.substr(1));
  const size_t colon = term.find(':');
  const std::string_view backend = trim(term.substr(0, colon));
  const std::string name = lower_case(backend);
  rule.backend = backend_named(name);

  if (colon == std::string_view::npos)
    refuse(term, format("`{}` is not of the form backend:devices", term), as_term(name));
  if (!rule.backend && name != "*")
    refuse(backend, format("`{}` is none of the backends {} and *", backend, join(backend_names)),
           nearest(name, backend_names));
  for (const std::string_view device : split(term.substr(colon + 1), ',')) parse_device(rule, trim(device));
}

void DeviceFilter::parse_device(Rule rule, std::string_view device) {
  const std::vector<std::string_view> levels = split(device, '.');
  rule.type = type_named(lower_case(levels[0]));
  rule.index = number_in(levels[0]);
  rule.only_ranks = lower_case(levels[0]) == "rank";
  rule.sub_devices = levels.size() > 1;
  const auto is_position = [](std::string_view level) { return level == "*" || number_in(level); };
  if (contains(device, ":")) { // The comma before this device was meant to separate terms.
    const size_t comma = text_.rfind(',', device.data() - text_.data());
    if (comma != std::string::npos && text_.find(';', comma) > static_cast<size_t>(device.data() - text_.data()))
      refuse(std::string_view(text_).substr(comma, 1), "terms are separated by `;`, not by `,`", ";");
  }
  constexpr std::string_view types[] = {"cpu", "gpu", "fpga", "rank"};
  if (levels.size() > 3 || !(rule.type || rule.only_ranks || is_position(levels[0])) ||
      !std::all_of(levels.begin() + 1, levels.end(), is_position))
    refuse(device,
           device.empty() ? "a device is missing"
                          : format("`{}` is none of *, cpu, gpu, fpga, rank and a number", device),
           nearest(lower_case(levels[0]), types));
  rules_.push_back(rule);
}

void DeviceFilter::refuse(std::string_view part, const std::string& problem, const std::string& replacement) const {
  throw Mistake{static_cast<size_t>(part.data() - text_.data()), part.size(), problem, replacement};
}

bool DeviceFilter::admits(sycl::backend backend, device_type type, unsigned index, bool is_ranks) const {
  bool admitted = false;
  for (const Rule& rule : rules_) {
    if (!rule.covers(backend) || rule.type.value_or(type) != type || rule.index.value_or(index) != index) continue;
    if (rule.only_ranks && !is_ranks) continue;
    if (rule.discards) return false;
    admitted = true;
  }
  return admitted;
}

bool DeviceFilter::may_admit(sycl::backend backend) const {
  const auto admits_some = [&](const Rule& rule) { return !rule.discards && rule.covers(backend); };
  const auto discards_all = [&](const Rule& rule) {
    return rule.discards && rule.covers(backend) && !rule.type && !rule.index && !rule.only_ranks;
  };
  return std::ranges::any_of(rules_, admits_some) && std::ranges::none_of(rules_, discards_all);
}

bool DeviceFilter::asks_for(sycl::backend backend) const {
  return std::ranges::any_of(
      rules_, [&](const Rule& rule) { return !rule.discards && rule.backend == backend && !rule.sub_devices; });
}

std::string DeviceFilter::setting() const { return format("{}={}", settings::device_selector.name, text_); }

} // namespace candor::runtime
