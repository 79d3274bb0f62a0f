#include "runtime/base/failure.hpp"
#include "runtime/devices/device_filter.hpp"

#include <sycl/ext/oneapi/filter_selector.hpp>

#include <algorithm>
#include <charconv>
#include <map>

using namespace candor;
using sycl::backend;
using sycl::info::device_type;

namespace {

struct Filter {
  std::optional<backend> of_backend;
  std::optional<device_type> type;
  std::optional<size_t> position;
};

Filter parse(std::string_view text, source_location where) {
  const std::map<std::string, device_type> types{
      {"cpu", device_type::cpu}, {"gpu", device_type::gpu}, {"accelerator", device_type::accelerator}};
  Filter filter;
  for (const std::string_view part : split(text, ':')) {
    const std::string word = lower_case(trim(part));
    size_t number = 0;
    const auto [end, error] = std::from_chars(word.data(), word.data() + word.size(), number);
    if (!filter.type && types.contains(word)) // so `cpu` alone is the type, and `cpu:cpu` the built-in device
      filter.type = types.at(word);
    else if (!filter.of_backend && runtime::backend_named(word))
      filter.of_backend = runtime::backend_named(word);
    else if (!filter.position && error == std::errc() && *end == '\0')
      filter.position = number;
    else
      runtime::raise(Report(Code::invalid_argument, "the filter `{}` has no place for `{}`", text, part)
                         .at(where)
                         .fix("write backend:type:number, such as cuda:gpu:0; each part may be left out"));
  }
  return filter;
}

} // namespace

sycl::ext::oneapi::filter_selector::filter_selector(const std::string& filters, source_location where) {
  for (const std::string_view text : split(filters, ',')) {
    const Filter filter = parse(text, where);
    size_t position = 0;
    for (const device& each : device::get_devices(filter.type.value_or(device_type::all))) {
      if (filter.of_backend.value_or(each.get_backend()) != each.get_backend()) continue;
      if (filter.position.value_or(position) == position) admitted_.push_back(each);
      ++position;
    }
  }
}

int sycl::ext::oneapi::filter_selector::operator()(const device& candidate) const {
  return std::ranges::count(admitted_, candidate) != 0 ? default_selector_v(candidate) : -1;
}
