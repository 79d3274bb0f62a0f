// All that the doctor knows of a machine comes through here, and is recorded under its question. So a snapshot holds
// just what the findings were drawn from, and gives the same findings anywhere.
#pragma once

#include "doctor/child.hpp"

#include <functional>
#include <memory>

namespace candor::doctor {

struct Observation {
  int error = 0; ///< an `errno`
  std::string text;
};

/// The questions are part of the snapshot's format: add to them, never change them.
using Evidence = std::map<std::string, Observation>;

inline constexpr size_t max_snapshot_bytes = 16 << 20;
std::string encode(const Evidence& evidence);

/// Throws a `std::exception` that says what is wrong with the text.
Evidence decode_snapshot(std::string_view text);

/// With U+FFFD for bytes that JSON cannot hold.
std::string as_utf8(const std::string& bytes);

/// Thrown for a question that a snapshot from an earlier release does not answer.
struct Unrecorded {};

class Machine;

struct FileStatus {
  unsigned mode = 0;
  unsigned owner = 0;
  unsigned group = 0;
};

/// A tree of files. One that is missing, unreadable or not a plain file reads as empty.
class Files {
public:
  Files(Machine& machine, std::string name, std::string prefix)
      : machine_(machine), name_(std::move(name)), prefix_(std::move(prefix)) {}

  /// At most 64 KiB, without the white space around it.
  std::string text(const std::string& path) const;

  /// The pieces of a file of any size that have `words` in them. Only those are recorded.
  std::vector<std::string> matching(const std::string& path, const std::string& words, char separator = '\n') const;

  /// At most 256 bytes, as they are.
  std::string bytes(const std::string& path) const;

  std::vector<std::string> list(const std::string& folder) const;

  /// The entries that start with `start`. Only those are recorded.
  std::vector<std::string> names(const std::string& folder, const std::string& start) const;

  int error_in_listing(const std::string& folder) const;

  /// The last part of a symbolic link's target.
  std::string link(const std::string& path) const;

  std::optional<FileStatus> status(const std::string& path) const;
  bool has(const std::string& path) const { return status(path).has_value(); }

  /// The path under which a process of this machine finds the file.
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
  std::string sysroot; ///< what stands for `/`
  std::string program; ///< whose libraries and search path to look with

  /// Inside the user's program: what its own runtime has found.
  std::function<BackendReport(std::string_view)> own_backend;
};

class Machine {
public:
  /// Throws a `std::exception` if the program cannot be looked at.
  explicit Machine(LiveMachine live);
  explicit Machine(Evidence snapshot);
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;

  const Evidence& evidence() const { return evidence_; }

  /// `look` is called at most once for a question, and never for a snapshot.
  const Observation& observe(const std::string& question, const std::function<Observation()>& look);

  /// Only variables that are asked for by name are recorded.
  std::optional<std::string> variable(const std::string& name);

  /// "this process", the program's path, or nothing: what is looked at, unless it is any program.
  std::string viewpoint();
  bool has_address_sanitizer();

  /// Starts a probe that `backend` waits for, so that all run together.
  void begin_backend(std::string_view name, const Changes& changes);

  // Each of these runs in a child process, unless it is the user's own process that is in question.
  BackendReport backend(std::string_view name, const Changes& changes = {});
  LibraryReport library(const std::string& name, const Changes& changes = {});

  // And these always do.
  BackendReport backend_in_plain_process(std::string_view name);
  LibraryReport icd(const std::string& name);
  Outcome run_kernel(const std::string& device);
  Outcome open_node(const std::string& path); ///< its number is an `errno`
  Outcome mig_mode(const std::string& pci_address);

  const Files root; ///< the system's own files
  const Files host; ///< paths that come from variables or libraries, which no sysroot moves

private:
  template <class Report>
  Report probe(const std::vector<std::string>& request, const Changes& changes, bool plain = false);
  std::unique_ptr<Child> start(const std::vector<std::string>& request, Changes changes, bool plain) const;

  std::optional<LiveMachine> live_;
  Changes program_changes_;
  bool program_has_asan_ = false;
  Evidence evidence_;
  std::map<std::string, std::unique_ptr<Child>> started_;
};

} // namespace candor::doctor
