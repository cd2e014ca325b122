// A program may test a weak reference to learn whether a vendor's library is there. The loader
// binds it to the watcher's door, so the watcher makes it null again where no library has the
// function.
#include <sys/mman.h>

#include "doors.hpp"
#include "objects.hpp"

namespace watcher {
namespace {

// The loader has made the whole pages of one segment read-only, after filling them.
bool is_sealed(const Object& object, Word page) {
  const auto* sealed = segment_of(object, PT_GNU_RELRO);
  if (sealed == nullptr) return false;
  const Word begin = object.base + sealed->p_vaddr;
  return begin < page + kPage && page + kPage <= begin + sealed->p_memsz;
}

void clear(const Object& object, Word slot) {
  const Word page = slot & ~(kPage - 1);
  const bool must_unseal = is_sealed(object, page);
  if (must_unseal && mprotect(&at<char>(page), kPage, PROT_READ | PROT_WRITE) != 0) return;
  at(slot) = 0;
  if (must_unseal) mprotect(&at<char>(page), kPage, PROT_READ);
}

void clear_weak_references(const Object& object) {
  const auto* data = segment_of(object, PT_LOAD, PF_W);
  if (data == nullptr) return;
  const auto* symbols = dynamic_table<ElfW(Sym)>(object, DT_SYMTAB);
  const auto* names = dynamic_table<char>(object, DT_STRTAB);
  const auto* relocations = dynamic_table<ElfW(Rela)>(object, DT_RELA);
  const std::size_t count = dynamic_value(object, DT_RELASZ) / sizeof *relocations;
  for (std::size_t each = dynamic_value(object, DT_RELACOUNT); each < count; ++each) {
    const auto& [offset, info, addend] = relocations[each];
    const auto type = ELF64_R_TYPE(info);
    if ((type != R_X86_64_GLOB_DAT && type != R_X86_64_64) || offset < data->p_vaddr) continue;
    const auto& symbol = symbols[ELF64_R_SYM(info)];
    const Word slot = object.base + offset;
    if (ELF64_ST_BIND(symbol.st_info) == STB_WEAK && symbol.st_shndx == SHN_UNDEF &&
        is_door(at(slot)) && first_export(names + symbol.st_name) == 0) {
      clear(object, slot);
    }
  }
}

// A program that was built with -pg has its own hook in place of the one below.
__attribute__((constructor)) void clear_those_of_the_program() {
  clear_weak_references(first_object([](const Object&) { return true; }));
}

}  // namespace
}  // namespace watcher

// The start-up code of every program and library calls this profiler's hook, if anyone defines it.
// That is the one moment after an object is bound and before its constructors run.
extern "C" __attribute__((visibility("default"))) void watcher_on_start() __asm__("__gmon_start__");
void watcher_on_start() {
  using namespace watcher;
  const KeepErrno keep;
  clear_weak_references(object_at(word_of(__builtin_return_address(0))));
}
