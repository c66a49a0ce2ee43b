#include "launch/program.hpp"

#include <fcntl.h>
#include <gelf.h>

#include <fstream>
#include <memory>

#include "launch/background.hpp"
#include "launch/file_descriptor.hpp"
#include "text/strings.hpp"

namespace mpit::launch {
namespace {

namespace fs = std::filesystem;

/// The start of the file's first line.
std::string read_header(const fs::path &path) {
  std::string header(256, '\0');
  std::ifstream(path).read(header.data(), std::ssize(header));
  return header.substr(0, header.find('\n'));
}

bool defines_symbol(const std::string &library, std::string_view symbol_name) {
  elf_version(EV_CURRENT);
  const FileDescriptor file(open(library.c_str(), O_RDONLY | O_CLOEXEC), library.c_str());
  const std::unique_ptr<Elf, int (*)(Elf *)> elf(elf_begin(file.get(), ELF_C_READ_MMAP, nullptr),
                                                 elf_end);
  for (Elf_Scn *section = nullptr; (section = elf_nextscn(elf.get(), section));) {
    GElf_Shdr header;
    if (!gelf_getshdr(section, &header) || header.sh_type != SHT_DYNSYM) continue;
    GElf_Sym symbol;
    for (int index = 0; gelf_getsym(elf_getdata(section, nullptr), index, &symbol); index++) {
      const char *name = elf_strptr(elf.get(), header.sh_link, symbol.st_name);
      if (symbol.st_shndx != SHN_UNDEF && name && name == symbol_name) return true;
    }
  }
  return false;
}

/// Runs `command`, which prints a loaded file's path on each line in the format of ldd or of
/// /proc/self/maps, and returns the first that is an MPI library.
std::optional<fs::path> find_mpi_in_listing(const Command &command, Environment environment) {
  constexpr double timeout_seconds = 60;
  environment.erase("LD_PRELOAD");
  environment.erase("MPIT_RECORD");
  ProcessResult result;
  try {
    result = run_in_background(command, environment, timeout_seconds);
  } catch (const Interrupted &) {
    throw;
  } catch (const ExitError &) {
    return std::nullopt;  // The caller has other ways to find the library.
  }
  for (const std::string &line : text::split(result.output, '\n')) {
    const std::size_t arrow = line.find(" => ");
    const std::size_t start = arrow == line.npos ? line.find('/') : arrow + 4;
    if (start == line.npos) continue;
    const std::string path = line.substr(start, line.rfind(" (0x") - start);
    const std::string name = fs::path(path).filename();
    // mpit's own libraries define PMPI_ functions too.
    if (name.contains("mpi") && !name.starts_with("libmpit-") && access(path.c_str(), R_OK) == 0 &&
        defines_symbol(path, "PMPI_Init")) {
      return fs::absolute(path);
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<fs::path> find_program(const std::string &word, const Environment &environment) {
  std::vector<std::string> directories;
  if (!word.contains('/')) directories = text::split(get_value(environment, "PATH"), ':');
  directories.emplace_back(".");
  for (const std::string &directory : directories) {
    fs::path path = fs::path(directory) / word;
    std::error_code ignored;
    if (fs::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0) return path;
  }
  return std::nullopt;
}

std::optional<fs::path> find_linked_mpi(const fs::path &program, const Environment &environment) {
  if (!read_header(program).starts_with(ELFMAG)) return std::nullopt;
  // $ORIGIN is the directory of the file itself, not of a symbolic link to it.
  return find_mpi_in_listing({"ldd", fs::canonical(program)}, environment);
}

std::optional<fs::path> find_mpi4py_library(const fs::path &program,
                                            const Environment &environment) {
  const std::string header = read_header(program);
  Command command;
  if (header.starts_with("#!") && header.contains("python")) {
    command = text::split(header.substr(2), ' ');
    std::erase(command, "");
  } else if (header.starts_with(ELFMAG) && program.filename().string().starts_with("python")) {
    command = {program};
  } else {
    return std::nullopt;
  }
  command.append_range(Command{"-c",
                               "import mpi4py; mpi4py.rc.initialize = False; import mpi4py.MPI; "
                               "print(open('/proc/self/maps').read())"});
  return find_mpi_in_listing(command, environment);
}

}  // namespace mpit::launch
