#include "cli/precompile.hpp"

#include "cli/installation.hpp"
#include "cli/targets.hpp"
#include "diagnostic/text.hpp"
#include "doctor/child.hpp"
#include "format/precompiled.hpp"
#include "support/elf_file.hpp"
#include "toolchain/lowerer.hpp"

#include <algorithm>
#include <atomic>
#include <deque>
#include <fstream>
#include <future>
#include <iostream>
#include <set>
#include <unistd.h>

namespace candor::cli {
namespace {

namespace fs = std::filesystem;

struct Program {
  explicit Program(const std::string& name) : name(name), file(name) {
    const auto refusal = [&](std::string_view why) {
      return std::runtime_error(format("cannot precompile {}: {}", name, why));
    };
    if (file.error() != 0) throw refusal(describe_errno(file.error()));
    if (!is_linked_elf(file.bytes())) throw refusal("it is no linked program or shared library for x86-64");
    std::optional<std::vector<image::View>> found = image::all_in(elf_section(file.bytes(), image::section));
    if (!found) throw refusal("its kernels are damaged, or from another release of Candor; rebuild it");
    images = std::move(*found);
    if (images.empty()) throw refusal("it has no kernels from candor++; if they are in a shared library, name that");
  }

  bool holds(const image::View& view) const {
    return view.bytes().begin() >= file.bytes().begin() && view.bytes().begin() < file.bytes().end();
  }

  std::string name;
  ElfFile file;
  std::vector<image::View> images;
};

struct Task {
  const Program* program;
  std::string kernel;
  std::vector<image::View> images;
  precompiled::Entry entry;
};

std::vector<Task> tasks_for(const std::deque<Program>& programs, const std::vector<Target>& targets) {
  std::vector<image::View> all;
  for (const Program& program : programs) all.insert(all.end(), program.images.begin(), program.images.end());
  const auto in_one_file = [&](const image::View& one, const image::View& other) {
    return std::ranges::any_of(programs, [&](const Program& each) { return each.holds(one) && each.holds(other); });
  };
  std::vector<Task> tasks;
  for (const Program& program : programs)
    for (const image::View& view : program.images) {
      const std::vector<image::View> images = image::with_imports(view, all, in_one_file);
      for (size_t index = 0; index < view.kernel_count(); ++index) {
        const KernelFacts facts = decode_facts(view.facts(index));
        const std::string kernel = format("{} ({}:{})", facts.name, facts.file, facts.line);
        for (const Target& target : targets)
          for (LowerRequest& request : requests_for(facts, index, target))
            tasks.push_back({&program, kernel, images, {precompiled::key_of(images, index), std::move(request)}});
      }
    }
  return tasks;
}

bool is_about_the_kernel(const Diagnostic& failure) {
  return failure.code != "bad-image" && failure.code != "toolchain-missing" && failure.fact("target").empty();
}

/// Lowers as many tasks at once as the pool has processes.
void lower_all(std::vector<Task>& tasks) {
  Lowerer lowerer(private_folder());
  std::atomic<size_t> next = 0;
  const auto work = [&] {
    for (size_t taken = 0; (taken = next++) < tasks.size();) {
      Task& task = tasks[taken];
      auto [reply, binary, is_verdict] = lowerer.lower(task.entry.request, task.images, task.kernel);
      if (reply.failure && (!is_verdict || !is_about_the_kernel(*reply.failure))) {
        next = tasks.size();
        reply.failure->kernel = task.kernel;
        throw std::runtime_error(reply.failure->text());
      }
      if (reply.failure) // The host and rank that precompile mean nothing at a later launch.
        std::erase_if(reply.failure->facts,
                      [](const auto& fact) { return fact.name == "host" || fact.name == "rank"; });
      task.entry.reply = std::move(reply);
      task.entry.binary = std::move(binary);
    }
  };
  std::vector<std::future<void>> workers(std::min<size_t>(lowerer.max_processes(), tasks.size()));
  for (std::future<void>& worker : workers) worker = std::async(std::launch::async, work);
  for (std::future<void>& worker : workers) worker.get();
}

/// Adds the section to a program. The file is replaced atomically, so it is never half written, and may be running.
void store(const std::string& name, const std::string& section) {
  const fs::path program = fs::canonical(name);
  const std::string copy = format("{}.{}.new", program.string(), getpid());
  const std::string data = copy + ".section";
  std::string problem;
  if (!(std::ofstream(data, std::ios::binary) << section << std::flush)) problem = describe_errno(errno);
  if (problem.empty()) {
    const doctor::Ending ending =
        doctor::Child(private_folder(),
                      {"objcopy", format("--remove-section={}", precompiled::section),
                       format("--add-section={}={}", precompiled::section, data), program, copy},
                      {}, std::chrono::minutes(10))
            .finish();
    if (elf_section(ElfFile(copy).bytes(), precompiled::section) != section)
      problem = format("objcopy, of the package binutils, has failed: {}", trim(ending.how + " " + ending.output));
  }
  std::error_code error;
  if (problem.empty()) fs::permissions(copy, fs::status(program).permissions(), error);
  if (problem.empty() && !error) fs::rename(copy, program, error);
  if (error) problem = error.message();
  for (const std::string& temporary : {copy, data}) fs::remove(temporary, error);
  if (!problem.empty()) throw std::runtime_error(format("cannot write {}: {}", name, problem));
}

} // namespace

void precompile(const PrecompileOptions& options) {
  std::vector<Target> targets;
  std::vector<std::string> names;
  for (const std::string& given : options.targets) {
    if (trim(given).empty()) continue;
    const Target target = target_named(given);
    if (std::ranges::count(names, target.name()) != 0) continue;
    targets.push_back(target);
    names.push_back(target.name());
  }
  if (targets.empty()) throw std::invalid_argument("--target names no target");
  std::deque<Program> programs;
  for (const std::string& file : options.files) programs.emplace_back(file);
  std::vector<Task> tasks = tasks_for(programs, targets);
  lower_all(tasks);

  for (const Program& program : programs) {
    std::vector<precompiled::Entry> entries;
    std::set<std::string> warnings;
    for (Task& task : tasks) {
      if (task.program != &program) continue;
      if (const std::optional<Diagnostic>& failure = task.entry.reply.failure)
        warnings.insert(format("on {}, a launch of {} will throw: {}", task.entry.request.target.name(), task.kernel,
                               failure->text()));
      entries.push_back(std::move(task.entry));
    }
    for (const std::string& warning : warnings) std::cerr << "candor: warning: " << warning << '\n';
    size_t kernels = 0;
    for (const image::View& view : program.images) kernels += view.kernel_count();
    const std::string section = kernels == 0 ? "" : precompiled::write(entries);
    if (kernels != 0) store(program.name, section);
    std::cout << format("{}: {} kernel{} for {}, in {}\n", program.name, kernels, kernels == 1 ? "" : "s", join(names),
                        describe_bytes(section.size()));
  }
}

} // namespace candor::cli
