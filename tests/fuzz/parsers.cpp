// A libFuzzer target for each parser that Candor has; $PARSER chooses one. Besides not crashing, each has to keep a
// promise.
#include "diagnostic/json.hpp"
#include "diagnostic/log.hpp"
#include "doctor/printing.hpp"
#include "format/facts.hpp"
#include "format/precompiled.hpp"
#include "runtime/devices/device_filter.hpp"
#include "support/elf_file.hpp"

#include <sycl/exception.hpp>

#include <map>

using namespace candor;

namespace {

void require(bool kept) {
  if (!kept) std::abort();
}

bool lies_in(std::string_view part, std::string_view whole) {
  return part.empty() || (part.begin() >= whole.begin() && part.end() <= whole.end());
}

/// Whether it is accepted. A refusal has to be a `std::exception`.
template <class Parse> bool accepts(const Parse& parse) try {
  parse();
  return true;
} catch (const std::exception&) {
  return false;
}

/// What it suggests in place of a wrong value is a right one.
void selector(std::string_view text) try {
  const runtime::DeviceFilter filter{std::string(text)};
  if (filter.admits(sycl::backend::cuda, sycl::info::device_type::gpu, 0, true))
    require(filter.may_admit(sycl::backend::cuda));
} catch (const sycl::exception& error) {
  const Diagnostic refusal = decode_diagnostic(error.diagnostic().json());
  require(refusal.code == "bad-selector");
  require(accepts([&] { const runtime::DeviceFilter mended(error.diagnostic().fact("suggestion")); }));
}

bool in_log_setting = false;

void log_setting(std::string_view text) {
  constexpr Setting setting{"UR_LOG_FUZZ"};
  setenv(setting.name, std::string(text).c_str(), 1);
  in_log_setting = true;
  log::Channel(setting).at(log::Level::error, "{}", text);
  in_log_setting = false;
}

/// No part lies outside the input, and facts survive being written again.
void kernel_image(std::string_view bytes) {
  for (const std::string_view name : {image::section, precompiled::section})
    require(lies_in(elf_section(bytes, name), bytes));
  accepts([&] { precompiled::read(bytes, Hash()); });
  for (const image::View& each : image::all_in(bytes).value_or(std::vector<image::View>()))
    require(lies_in(each.bytes(), bytes));
  const std::optional<image::View> view = image::View::open(bytes);
  if (!view) return;
  require(lies_in(view->bitcode(), bytes));
  for (const auto& names : {view->exports(), view->imports()})
    for (const std::string_view name : names) require(lies_in(name, bytes));
  for (size_t index = 0; index < view->kernel_count(); ++index) {
    require(lies_in(view->facts(index), bytes));
    if (KernelFacts facts; accepts([&] { facts = decode_facts(view->facts(index)); }))
      require(encode(decode_facts(encode(facts))) == encode(facts));
  }
}

/// One that opens can be reported on, or is refused.
void snapshot(std::string_view text) try {
  accepts([&] {
    doctor::Machine machine(doctor::decode_snapshot(text));
    const doctor::Examination all = doctor::examine(machine, doctor::Depth::full);
    require(!report_text(all, machine.viewpoint(), false).empty() && !encode(all).empty());
  });
} catch (const doctor::Unrecorded&) {
  return;
}

} // namespace

extern "C" std::FILE* __real_fopen(const char* path, const char* mode);

/// A log setting may name any file, so the linker sends `fopen` here.
extern "C" std::FILE* __wrap_fopen(const char* path, const char* mode) {
  if (!in_log_setting) return __real_fopen(path, mode);
  return *path == '/' ? nullptr : fmemopen(nullptr, 1 << 14, "w");
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const auto parse = std::map<std::string, void (*)(std::string_view)>{
      {"selector", selector},
      {"log", log_setting},
      {"image", kernel_image},
      {"snapshot", snapshot}}.at(Setting{"PARSER"}.value());
  parse({reinterpret_cast<const char*>(data), size});
  return 0;
}
