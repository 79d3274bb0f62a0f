// What kind of system this is, who the user is, and how they would type a fix there.
#pragma once

#include "doctor/machine.hpp"

namespace candor::doctor {

enum class Package {
  nvidia_module,
  nvidia_open_module,
  libcuda,
  hip,
  ze_loader,
  ze_driver,
  opencl_loader,
  kernel_headers,
  amd_firmware,
  intel_firmware
};

class System {
public:
  explicit System(Machine& machine);

  /// "Debian GNU/Linux 12 (bookworm), kernel 6.1.0, in a container (docker)"
  std::string describe() const;

  std::string as_root(const std::string& command) const;

  /// For what only the host can do, whatever this process runs in.
  std::string on_host(const std::string& command) const;

  std::string install(Package package) const;

  /// The command that finds or installs the package with a library.
  std::string look_up(const std::string& library) const;

  std::string rebuild_initramfs() const;

  /// The command that shows a driver's lines in the kernel's log.
  std::string kernel_log(const std::string& pattern) const;

  /// The numbers on a line of /proc/self/status, such as `Groups`.
  std::vector<unsigned> ids(const std::string& field) const;

  std::string kernel;
  std::string container; ///< `docker`, `podman`, `apptainer`, `kubernetes`, or empty
  std::string sandbox;   ///< `Flatpak`, `Snap`, or empty
  bool wsl;

private:
  enum class Family { debian, ubuntu, fedora, arch, other };

  Machine& machine_;
  std::string name_;
  Family family_ = Family::other;
};

/// As one word of a shell's command.
std::string quoted(const std::string& text);

/// What follows `key` on the first line of `text` that starts with it, without a separator or quotes.
std::string field_of(const std::string& text, std::string_view key);

/// The number that `text` starts with; 0 if there is none.
uint64_t number_in(std::string_view text, int base = 10);

/// The items of a list such as PATH.
std::vector<std::string> items_in(const std::optional<std::string>& list);

std::string folder_of(const std::string& path);
std::string file_of(const std::string& path);

} // namespace candor::doctor
