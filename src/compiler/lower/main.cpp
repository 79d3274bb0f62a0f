// candor-lower: turns kernel images into device code for the runtime, one request at a time, on the socket that is
// its standard input. It ends when that closes. What it writes to stderr becomes the log of a failure.
#include "compiler/lower/contraction.hpp"
#include "compiler/lower/math.hpp"
#include "compiler/lower/steps.hpp"
#include "compiler/lower/targets.hpp"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/Support/InitLLVM.h>
#include <llvm/Support/PrettyStackTrace.h>
#include <llvm/Support/TargetSelect.h>

#include <csignal>
#include <unistd.h>

namespace candor::lower {
namespace {

/// Without a handler, LLVM exits at the first error.
struct LogErrors : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo& info) override {
    if (info.getSeverity() != DS_Error) return true;
    DiagnosticPrinterRawOStream printer(errs());
    info.print(printer);
    errs() << '\n';
    return true;
  }
};

std::string lower(Job& job, LLVMContext& context, std::span<const std::string> images) {
  load_kernel(job, context, images);
  specialize(job);
  relax_strict_math(*job.module);
  allow_contraction(*job.module);
  strip_host_flags(job);
  prepare_checks(job);
  mark_stops(*job.module);
  remove_computed_gotos(*job.module);
  flatten(job);
  drop_subscripts(*job.module, job.kernel);
  narrow_long_double(job);
  math_to_intrinsics(*job.module);
  expand_atomics(job);
  answer_space_queries(job);
  check_legality(job);
  expand_unsupported_operations(job);
  add_checks(job);
  fix_rounding(job);
  use_assumptions(job);
  place_local_variables(job);
  find_print_log(job);
  expand_reports(job);
  expand_sizes(job);

  const TargetFamily family = job.request.target.family;
  if (family != TargetFamily::cpu || !job.facts.debug) StripDebugInfo(*job.module);
  if (family == TargetFamily::cpu) return lower_for_cpu(job);
  if (family == TargetFamily::ptx) return lower_for_ptx(job);
  if (family == TargetFamily::spirv) return lower_for_spirv(job);
  if (family == TargetFamily::amdgcn) return lower_for_amdgcn(job);
  throw Failure{Report(Code::build_failed, "candor-lower knows no target `{}`", traits_of(family).name)};
}

/// `message` is a request and its images. The answer is a reply and the binary.
std::array<std::string, 2> answer(std::span<const std::string> message) {
  LLVMContext context;
  context.setDiagnosticHandler(std::make_unique<LogErrors>());
  Job job;
  try {
    job.request = decode_request(message[0]);
    std::string binary = lower(job, context, message.subspan(1));
    if (context.getDiagHandlerPtr()->HasErrors)
      throw Failure{Report(Code::build_failed, "LLVM could not compile the kernel")};
    return {encode(LowerReply{.lowered = job.lowered}), std::move(binary)};
  } catch (const Failure& failure) {
    return {encode(LowerReply{.failure = failure.report.diagnostic()}), ""};
  } catch (const std::exception& error) {
    return {encode(LowerReply{.failure = Report(Code::build_failed, "{}", error.what()).diagnostic()}), ""};
  }
}

} // namespace
} // namespace candor::lower

int main(int argc, char** argv) {
  const llvm::InitLLVM init(argc, argv);
  llvm::setBugReportMsg("");
  std::signal(SIGCHLD, SIG_DFL); // the program that started this one may ignore it, and then no child can be waited for
  llvm::InitializeAllTargetInfos();
  llvm::InitializeAllTargets();
  llvm::InitializeAllTargetMCs();
  llvm::InitializeAllAsmPrinters();

  while (const auto message = candor::receive_message(STDIN_FILENO)) {
    if (message->empty()) break;
    const auto [reply, binary] = candor::lower::answer(*message);
    if (!candor::send_message(STDIN_FILENO, std::array<std::string_view, 2>{reply, binary})) break;
  }
  return 0;
}
