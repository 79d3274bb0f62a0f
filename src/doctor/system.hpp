// Identifies the distribution, the container and the user, in order to write fixes as commands for this system.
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

  /// Returns a line such as "Debian GNU/Linux 12 (bookworm), kernel 6.1.0, in a container (docker)".
  std::string describe() const;

  std::string as_root(const std::string& command) const;

  /// Writes a command that must run as root on the host, outside of any container or sandbox.
  std::string on_host(const std::string& command) const;

  std::string install(Package package) const;

  /// Returns the command that finds or installs the package with this library.
  std::string find_package_of(const std::string& library) const;

  std::string rebuild_initramfs() const;

  /// Returns the command that shows a driver's lines in the Linux kernel's log.
  std::string kernel_log(const std::string& pattern) const;

  /// Returns the numbers on a line of /proc/self/status, such as `Groups`.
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

/// Quotes the text as one word of a shell command.
std::string quoted(const std::string& text);

/// Returns the rest of the first line of `text` that starts with `key`, without white space or quotes around it.
std::string field_of(const std::string& text, std::string_view key);

/// Returns the number at the start of `text`, or 0.
uint64_t number_in(std::string_view text, int base = 10);

/// Splits a list such as PATH, and drops empty items.
std::vector<std::string> items_in(const std::optional<std::string>& list);

std::string folder_of(const std::string& path);
std::string file_of(const std::string& path);

} // namespace candor::doctor
