#include "support/elf_file.hpp"

#include "support/bytes.hpp"

#include <elf.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace candor {

ElfFile::ElfFile(const std::string& path) {
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  struct stat facts{};
  if (file < 0 || fstat(file, &facts) != 0) {
    error_ = errno;
  } else if (S_ISREG(facts.st_mode) && facts.st_size > 0) {
    const void* mapped = mmap(nullptr, facts.st_size, PROT_READ, MAP_PRIVATE, file, 0);
    if (mapped == MAP_FAILED)
      error_ = errno;
    else
      bytes_ = {static_cast<const char*>(mapped), static_cast<size_t>(facts.st_size)};
  }
  close(file);
}

ElfFile::~ElfFile() {
  if (!bytes_.empty()) munmap(const_cast<char*>(bytes_.data()), bytes_.size());
}

bool is_elf(std::string_view file) {
  const auto header = read_at<Elf64_Ehdr>(file, 0);
  return file.starts_with(ELFMAG) && header.e_ident[EI_CLASS] == ELFCLASS64 && header.e_machine == EM_X86_64;
}

bool is_linked_elf(std::string_view file) {
  const Elf64_Half type = read_at<Elf64_Ehdr>(file, 0).e_type;
  return is_elf(file) && (type == ET_EXEC || type == ET_DYN);
}

std::string_view elf_section(std::string_view file, std::string_view name) {
  if (!is_elf(file)) return {};
  const auto header = read_at<Elf64_Ehdr>(file, 0);
  const std::string_view table = part_of(file, header.e_shoff, header.e_shnum * sizeof(Elf64_Shdr));
  const auto names = read_at<Elf64_Shdr>(table, header.e_shstrndx * sizeof(Elf64_Shdr));
  for (size_t at = 0; at < table.size(); at += sizeof(Elf64_Shdr)) {
    const auto section = read_at<Elf64_Shdr>(table, at);
    const std::string_view its_name =
        part_of(part_of(file, names.sh_offset, names.sh_size), section.sh_name, name.size() + 1);
    if (its_name.starts_with(name) && its_name.ends_with('\0') && section.sh_type != SHT_NOBITS)
      return part_of(file, section.sh_offset, section.sh_size);
  }
  return {};
}

} // namespace candor
