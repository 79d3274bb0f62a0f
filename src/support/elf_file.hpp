// Reads the sections of a program's or a library's file.
#pragma once

#include <string>

namespace candor {

class ElfFile {
public:
  /// Maps the file. If that fails, `error` returns an `errno`, and `bytes` is empty.
  explicit ElfFile(const std::string& path);
  ElfFile(const ElfFile&) = delete;
  ElfFile& operator=(const ElfFile&) = delete;
  ~ElfFile();

  int error() const { return error_; }
  std::string_view bytes() const { return bytes_; }

private:
  std::string_view bytes_;
  int error_ = 0;
};

/// Returns whether the bytes are an object file, a program or a shared library for x86-64.
bool is_elf(std::string_view file);

/// Returns whether the bytes are a program or a shared library for x86-64.
bool is_linked_elf(std::string_view file);

/// Returns the contents of a section. They are empty if there is no such section, or if the file is damaged.
std::string_view elf_section(std::string_view file, std::string_view name);

} // namespace candor
