// candor-lower turns kernel images into device code. It answers one request at a time on the socket that is its
// standard input, and ends when that socket closes. What it writes to stderr becomes the log of a failure. Given the
// name of a file that a failure has saved, it repeats that request, and prints the reply. Given more arguments, it is
// the linker of the self-contained packages, which so need only one copy of LLD.
#include "compiler/lower/ir/shared_object.hpp"
#include "compiler/lower/pipeline.hpp"

#include <llvm/IR/DiagnosticHandler.h>
#include <llvm/IR/DiagnosticInfo.h>
#include <llvm/IR/DiagnosticPrinter.h>
#include <llvm/Support/InitLLVM.h>
#include <llvm/Support/PrettyStackTrace.h>
#include <llvm/Support/TargetSelect.h>

#include <csignal>
#include <fcntl.h>
#include <unistd.h>

/// The linker puts this in the place of the targets that not every LLVM has.
extern "C" void candor_skip_target() {}

namespace candor::lower {
namespace {

/// Prints LLVM's errors to stderr. Without a handler, LLVM would exit at the first error.
struct LogErrors : DiagnosticHandler {
  bool handleDiagnostics(const DiagnosticInfo& info) override {
    if (info.getSeverity() != DS_Error) return true;
    DiagnosticPrinterRawOStream printer(errs());
    info.print(printer);
    errs() << '\n';
    return true;
  }
};

/// Returns the reply and the binary for a message, which holds a request and its images.
std::array<std::string, 2> answer(std::span<const std::string> message) {
  LLVMContext context;
  context.setDiagnosticHandler(std::make_unique<LogErrors>());
  try {
    auto [lowered, binary] = lower_kernel(decode_request(message[0]), message.subspan(1), context);
    if (context.getDiagHandlerPtr()->HasErrors)
      throw Failure{Report(Code::build_failed, "LLVM could not compile the kernel")};
    return {encode(LowerReply{.lowered = std::move(lowered)}), std::move(binary)};
  } catch (const Failure& failure) {
    return {encode(LowerReply{.failure = failure.report.diagnostic()}), ""};
  } catch (const std::exception& error) {
    return {encode(LowerReply{.failure = Report(Code::build_failed, "{}", error.what()).diagnostic()}), ""};
  }
}

int reproduce(const char* path) {
  const auto message = receive_message(open(path, O_RDONLY));
  if (!message || message->empty()) {
    errs() << "candor-lower: " << path << " cannot be read, or holds no request\n";
    return 2;
  }
  const LowerReply reply = decode_reply(answer(*message)[0]);
  outs() << (reply.failure ? reply.failure->text() : "The kernel compiles.") << '\n';
  return reply.failure ? 1 : 0;
}

} // namespace
} // namespace candor::lower

int main(int argc, char** argv) {
  const llvm::InitLLVM init(argc, argv);
  llvm::setBugReportMsg("");
  // The parent may have left the signal ignored, and then no child could be waited for.
  std::signal(SIGCHLD, SIG_DFL);
  // An LLVM may have more targets, but not every LLVM has the same.
#define CANDOR_INITIALIZE(Name)                                                                                        \
  LLVMInitialize##Name##TargetInfo();                                                                                  \
  LLVMInitialize##Name##Target();                                                                                      \
  LLVMInitialize##Name##TargetMC();                                                                                    \
  LLVMInitialize##Name##AsmPrinter();
  CANDOR_INITIALIZE(X86)
  CANDOR_INITIALIZE(NVPTX)
  CANDOR_INITIALIZE(AMDGPU)
  CANDOR_INITIALIZE(SPIRV)
  if (argc > 2) return candor::lower::run_linker({argv + 1, argv + argc});
  if (argc == 2) return candor::lower::reproduce(argv[1]);

  while (const auto message = candor::receive_message(STDIN_FILENO)) {
    if (message->empty()) break;
    const auto [reply, binary] = candor::lower::answer(*message);
    if (!candor::send_message(STDIN_FILENO, std::array<std::string_view, 2>{reply, binary})) break;
  }
  return 0;
}
