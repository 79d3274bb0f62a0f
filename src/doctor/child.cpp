#include "doctor/child.hpp"

#include "diagnostic/text.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <fstream>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

namespace candor::doctor {
namespace {

/// Reads the end of a file, up to `most` bytes.
std::string tail_of(int file, off_t most) {
  const off_t end = std::max<off_t>(lseek(file, 0, SEEK_END), 0);
  std::string text(std::min(end, most), ' ');
  text.resize(std::max<ssize_t>(pread(file, text.data(), text.size(), end - std::ssize(text)), 0));
  return text;
}

std::vector<std::string> environment_with(const EnvironmentChanges& changes) {
  std::vector<std::string> variables;
  for (char** entry = environ; *entry; ++entry)
    if (!changes.contains(std::string(*entry, std::strcspn(*entry, "=")))) variables.emplace_back(*entry);
  for (const auto& [name, value] : changes)
    if (value) variables.push_back(name + "=" + *value);
  return variables;
}

} // namespace

Child::Child(const std::string& folder, const std::vector<std::string>& command, const EnvironmentChanges& changes,
             std::chrono::seconds limit)
    : limit_(limit), answer_(memfd_create("answer", MFD_CLOEXEC)), output_(memfd_create("output", MFD_CLOEXEC)) {
  const std::array<int, answer_descriptor + 1> descriptors{Subprocess::inherited, output_, output_, answer_};
  if (answer_ < 0 || output_ < 0) {
    problem_ = describe_errno(errno);
    return;
  }
  process_ = std::make_unique<Subprocess>(folder, command, environment_with(changes), descriptors);
  problem_ = process_->problem();
}

Child::~Child() {
  close(answer_);
  close(output_);
}

std::string Child::describe_hang() const {
  std::string waits_in;
  std::ifstream(format("/proc/{}/wchan", process_->id())) >> waits_in;
  return format("gave no answer in {} seconds{}", limit_.count(),
                waits_in.size() > 1 ? ", waiting in the kernel's " + waits_in : "");
}

bool Child::wait_for(std::chrono::milliseconds limit) {
  return !problem_.empty() || process_->wait_for(limit) || std::chrono::steady_clock::now() >= deadline_;
}

Ending Child::finish(bool whole) {
  using namespace std::chrono;
  if (!problem_.empty()) return {Ending::Kind::crashed, "could not be probed: " + problem_, ""};
  const bool ended = process_->wait_for(ceil<milliseconds>(deadline_ - steady_clock::now()));
  const std::optional<int> status = process_->status();

  Ending ending{.output = std::string(trim(tail_of(output_, whole ? 1 << 24 : 2000)))};
  if (!answer().empty() || (whole && status == 0)) return ending;
  ending.kind = ended ? Ending::Kind::crashed : Ending::Kind::hung;
  ending.how = !ended    ? describe_hang()
               : !status ? "was killed"
               : WIFSIGNALED(*status)
                   ? format("died of signal {} ({})", WTERMSIG(*status), strsignal(WTERMSIG(*status)))
                   : format("ended the process with status {}", WEXITSTATUS(*status));
  return ending;
}

std::string Child::answer() const { return tail_of(answer_, 1 << 24); }

} // namespace candor::doctor
