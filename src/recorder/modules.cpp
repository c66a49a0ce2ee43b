#include "recorder/modules.hpp"

#include <sys/auxv.h>
#include <unistd.h>

#include <climits>

#include "format/file.hpp"
#include "recorder/text_utilities.hpp"
#include "recorder/threads.hpp"
#include "support/modules.hpp"

namespace mpit::recording {
namespace {

/// Views the loaded module's memory.
std::string_view find_build_id(const support::Module &module) {
  for (const ElfW(Phdr) &segment : module.segments) {
    if (segment.p_type != PT_NOTE) continue;
    const auto *notes = reinterpret_cast<const char *>(module.load_bias + segment.p_vaddr);
    const std::size_t mask = segment.p_align == 8 ? 7 : 3;
    for (std::size_t offset = 0; offset + sizeof(ElfW(Nhdr)) <= segment.p_memsz;) {
      const auto *note = reinterpret_cast<const ElfW(Nhdr) *>(notes + offset);
      const std::size_t content = (offset + sizeof *note + note->n_namesz + mask) & ~mask;
      if (content + note->n_descsz > segment.p_memsz) break;
      if (note->n_type == NT_GNU_BUILD_ID && note->n_namesz == sizeof ELF_NOTE_GNU &&
          std::memcmp(note + 1, ELF_NOTE_GNU, sizeof ELF_NOTE_GNU) == 0) {
        return {notes + content, note->n_descsz};
      }
      offset = (content + note->n_descsz + mask) & ~mask;
    }
  }
  return {};
}

struct LoadedModule {
  std::pair<std::string, std::uintptr_t> key;
  std::string build_id;
};

/// Copies the description while the module cannot be unloaded.
std::optional<LoadedModule> find_loaded_module(std::uintptr_t address) {
  std::optional<LoadedModule> found;
  support::for_each_module([&](const support::Module &module) {
    if (!module.find_segment(address)) return false;
    try {
      found = {{module.name, module.load_bias}, format_hexadecimal(find_build_id(module))};
    } catch (const std::bad_alloc &) {  // NOLINT(bugprone-empty-catch): the address has no module
    }
    return true;
  });
  return found;
}

/// The path of the file that is mapped at `address`. If it was replaced or removed, the kernel adds
/// " (deleted)". The loader's name may be relative, or may lead to another file by now.
std::string find_mapped_path(std::uintptr_t address) {
  std::string maps;
  run_with_private_descriptors([&] { maps = read_process_file("/proc/thread-self/maps"); });
  for (const std::string &line : split_string(maps, '\n')) {
    char *rest = nullptr;
    const std::uintptr_t start = std::strtoull(line.c_str(), &rest, 16);
    const std::uintptr_t end = std::strtoull(rest + 1, nullptr, 16);
    if (start <= address && address < end)
      return line.substr(std::min(line.find('/'), line.size()));
  }
  return {};
}

}  // namespace

ModuleOffset Modules::locate(std::uintptr_t address) {
  const std::optional<LoadedModule> loaded = find_loaded_module(address);
  if (!loaded) return {};
  const auto &[name, load_bias] = loaded->key;
  int id = 0;
  while (id < std::ssize(keys_) &&
         (keys_[id] != loaded->key || modules_[id].build_id != loaded->build_id)) {
    id++;
  }
  if (id == std::ssize(keys_)) {
    const bool is_loader_the_program = getauxval(AT_BASE) == 0;
    const bool is_program = name.empty() && !is_loader_the_program;
    std::string path = is_program ? get_program_path() : find_mapped_path(address);
    if (path.empty()) path = name;
    std::string stamp = loaded->build_id.empty() ? get_file_stamp(path) : "";
    modules_.resize(id);
    modules_.push_back({id, std::move(path), loaded->build_id, std::move(stamp)});
    keys_.push_back(loaded->key);
  }
  return {id, address - load_bias};
}

std::string get_program_path() {
  std::array<char, PATH_MAX> path{};
  const ssize_t length = readlink("/proc/thread-self/exe", path.data(), path.size());
  return {path.data(), static_cast<std::size_t>(std::max<ssize_t>(length, 0))};
}

}  // namespace mpit::recording
