// The `candor` program. Under the name `sycl-ls` it is `candor ls`.
#include "cli/cache.hpp"
#include "cli/doctor.hpp"
#include "cli/explain.hpp"
#include "cli/ls.hpp"
#include "cli/precompile.hpp"

#include <CLI/CLI.hpp>

namespace {

constexpr int usage_error = 2;

void add_common_options(CLI::App& command, bool& json, std::string& sysroot) {
  command.add_flag("--json", json, "Print JSON");
  command.add_option("--sysroot", sysroot, "Read /sys, /proc, /dev and /etc under this folder")
      ->check(CLI::ExistingDirectory);
}

CLI::App* add_doctor(CLI::App& program, candor::cli::DoctorOptions& options) {
  CLI::App* doctor = program.add_subcommand(
      "doctor", "Account for every GPU, run a kernel on each device, and say how to fix what fails");
  add_common_options(*doctor, options.json, options.sysroot);
  doctor->add_option("--for", options.program, "Look with this program's libraries and search path")
      ->type_name("PROGRAM");
  doctor->add_option("--save", options.save, "Write the evidence for a bug report")->type_name("FILE");
  doctor->add_option("--load", options.load, "Report on evidence that was saved elsewhere")
      ->type_name("FILE")
      ->excludes("--for", "--save", "--sysroot");
  return doctor;
}

CLI::App* add_cache(CLI::App& program, candor::cli::CacheOptions& options) {
  CLI::App* cache =
      program.add_subcommand("cache", "Show where compiled kernels are kept, and how much room they take");
  cache->add_flag("--clear", options.clear, "Delete them first");
  cache->add_flag("--json", options.json, "Print JSON");
  return cache;
}

CLI::App* add_precompile(CLI::App& program, candor::cli::PrecompileOptions& options) {
  CLI::App* precompile =
      program.add_subcommand("precompile", "Add its kernels' device code to a program, so that it runs without LLVM");
  precompile->add_option("files", options.files, "The program, and its shared libraries that have kernels")
      ->type_name("FILE")
      ->required();
  precompile->add_option("--target", options.targets, "Such as sm_90,x86-64-v3,gfx942,spirv")
      ->type_name("LIST")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->required();
  return precompile;
}

int run(int argc, char** argv) {
  constexpr const char* ls_summary = "List the SYCL devices, and say why a backend has none";
  const bool is_ls = std::string_view(argv[0]).ends_with("sycl-ls");
  CLI::App program(is_ls ? ls_summary : "Tools of Candor, a SYCL 2020 implementation", is_ls ? "sycl-ls" : "candor");
  program.set_version_flag("--version", "Candor " CANDOR_VERSION);

  candor::cli::ListOptions listing;
  CLI::App* ls = is_ls ? &program : program.add_subcommand("ls", ls_summary);
  ls->add_flag("-v,--verbose", listing.verbose, "Show each device's details, and each absent backend");
  ls->add_flag("--ignore-device-selectors", listing.ignore_selector, "List what ONEAPI_DEVICE_SELECTOR hides too");
  add_common_options(*ls, listing.json, listing.sysroot);

  candor::cli::DoctorOptions examining;
  const CLI::App* doctor = is_ls ? nullptr : add_doctor(program, examining);
  candor::cli::CacheOptions caching;
  const CLI::App* cache = is_ls ? nullptr : add_cache(program, caching);
  candor::cli::PrecompileOptions precompiling;
  const CLI::App* precompile = is_ls ? nullptr : add_precompile(program, precompiling);
  std::string code;
  bool markdown = false;
  if (!is_ls) {
    CLI::App* explain =
        program.add_subcommand("explain", "Explain the code in brackets at the end of an error's first line");
    CLI::Option* one = explain->add_option("code", code, "Such as too-many-groups; without one, all are listed");
    explain->add_flag("--markdown", markdown, "Print the pages of all codes")->excludes(one);
    program.require_subcommand(1);
  }

  try {
    program.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    if (is_ls || error.get_exit_code() == 0 || !program.get_subcommands().empty())
      return program.exit(error) == 0 ? 0 : usage_error;
    if (argc > 1) std::cerr << "candor has no command or option `" << argv[1] << "`.\n\n";
    (argc > 1 ? std::cerr : std::cout) << program.help();
    return usage_error;
  }
  if (is_ls || ls->parsed()) return candor::cli::list_devices(listing);
  if (doctor->parsed()) return candor::cli::run_doctor(examining);
  if (cache->parsed()) return candor::cli::show_cache(caching);
  if (precompile->parsed())
    candor::cli::precompile(precompiling);
  else if (markdown)
    candor::cli::print_codes_as_markdown();
  else if (!candor::cli::explain(code))
    return 1;
  return 0;
}

} // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return usage_error;
  }
}
