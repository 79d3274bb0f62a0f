// The doctor learns everything about a machine through the class Machine, which records each question with its answer.
// A snapshot is that record, so it gives the same findings on any computer.
#pragma once

#include "doctor/child.hpp"

#include <functional>
#include <memory>

namespace candor::doctor {

struct Observation {
  int error = 0; ///< an `errno`
  std::string text;
};

/// Maps each question to its answer. The questions are part of the snapshot format, so add new ones but never change
/// one.
using Evidence = std::map<std::string, Observation>;

inline constexpr size_t max_snapshot_bytes = 16 << 20;
std::string encode(const Evidence& evidence);

/// Throws a `std::exception` that says what is wrong with the text.
Evidence decode_snapshot(std::string_view text);

/// Replaces bytes that are not valid UTF-8 with U+FFFD, so that JSON can hold the text.
std::string as_utf8(const std::string& bytes);

/// Thrown for a question that a snapshot from an earlier release does not answer.
struct Unrecorded {};

class Machine;

struct FileStatus {
  unsigned mode = 0;
  unsigned owner = 0;
  unsigned group = 0;
};

/// Reads a tree of files. A file that is missing, unreadable or not a regular file reads as empty.
class Files {
public:
  Files(Machine& machine, std::string name, std::string prefix)
      : machine_(machine), name_(std::move(name)), prefix_(std::move(prefix)) {}

  /// Returns up to 64 KiB of a file, without surrounding white space.
  std::string text(const std::string& path) const;

  /// Splits a file of any size at `separator`, and returns and records only the pieces that contain `words`.
  std::vector<std::string> matching(const std::string& path, const std::string& words, char separator = '\n') const;

  /// Returns up to 256 bytes of a binary file.
  std::string bytes(const std::string& path) const;

  std::vector<std::string> list(const std::string& folder) const;

  /// Returns and records only those entries of a folder whose names begin with `start`.
  std::vector<std::string> names(const std::string& folder, const std::string& start) const;

  int error_in_listing(const std::string& folder) const;

  /// Returns the file name of a symbolic link's target.
  std::string link(const std::string& path) const;

  std::optional<FileStatus> status(const std::string& path) const;
  bool has(const std::string& path) const { return status(path).has_value(); }

  /// Returns the file's real path, which includes the sysroot.
  std::string place(const std::string& path) const;

private:
  const Observation& observe(std::string_view kind, const std::string& path,
                             const std::function<Observation(const std::string&)>& look) const;
  const Observation& listing(const std::string& folder, const std::string& start) const;

  Machine& machine_;
  std::string name_;
  std::string prefix_;
};

struct LiveMachine {
  std::string probe;   ///< the path of candor-probe
  std::string sysroot; ///< the folder that stands for `/`
  std::string program; ///< the program whose libraries and search path the probes use

  /// This is set inside a user's program. It returns what that program's own runtime has found.
  std::function<BackendReport(std::string_view)> own_backend;
};

class Machine {
public:
  /// Throws a `std::exception` if the program cannot be inspected.
  explicit Machine(LiveMachine live);
  explicit Machine(Evidence snapshot);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  const Evidence& evidence() const { return evidence_; }

  /// Returns the answer to a question. It calls `look` at most once for each question, and never for a snapshot.
  const Observation& observe(const std::string& question, const std::function<Observation()>& look);

  /// Reads an environment variable. A snapshot contains only the variables that were read.
  std::optional<std::string> variable(const std::string& name);

  /// Returns whose view is examined: "this process", a program's path, or an empty string for the system's view.
  std::string viewpoint();
  bool has_address_sanitizer();

  /// Starts a probe early, so that the probes of all backends run in parallel. `backend` then waits for it.
  void begin_backend(std::string_view name, const EnvironmentChanges& changes);

  // These two run in a child process, unless the user's own process is being examined.
  BackendReport backend(std::string_view name, const EnvironmentChanges& changes = {});
  LibraryReport library(const std::string& name, const EnvironmentChanges& changes = {});

  // These always run in a child process.
  BackendReport backend_in_plain_process(std::string_view name);
  LibraryReport icd(const std::string& name);
  Outcome run_kernel(const std::string& device);
  Outcome open_node(const std::string& path); ///< The outcome's number is an `errno`.
  Outcome compile_empty_file();
  Outcome mig_mode(const std::string& pci_address);

  const Files root; ///< the system's own files
  const Files host; ///< files named by variables or libraries, to which no sysroot applies

private:
  template <class Report>
  Report probe(const std::vector<std::string>& request, const EnvironmentChanges& changes, bool plain = false);
  std::unique_ptr<Child> start(const std::vector<std::string>& request, EnvironmentChanges changes, bool plain) const;

  std::optional<LiveMachine> live_;
  EnvironmentChanges program_changes_;
  bool program_has_asan_ = false;
  Evidence evidence_;
  std::map<std::string, std::unique_ptr<Child>> started_;
};

} // namespace candor::doctor
