#include "objects.hpp"

#include <dlfcn.h>

#include <algorithm>

namespace watcher {

Object described(const dl_phdr_info& loaded) {
  Object object{loaded.dlpi_name, loaded.dlpi_addr, ~Word{0},         0,
                nullptr,          loaded.dlpi_phdr, loaded.dlpi_phnum};
  for (const auto* each = loaded.dlpi_phdr; each != loaded.dlpi_phdr + loaded.dlpi_phnum; ++each) {
    const Word start = object.base + each->p_vaddr;
    if (each->p_type == PT_DYNAMIC) object.dynamic = &at<const ElfW(Dyn)>(start);
    if (each->p_type != PT_LOAD) continue;
    object.begin = std::min(object.begin, start);
    object.end = std::max(object.end, start + each->p_memsz);
  }
  return object;
}

Object object_at(Word address) {
  return first_object(
      [=](const Object& each) { return each.begin <= address && address < each.end; });
}

const ElfW(Phdr) * segment_of(const Object& object, ElfW(Word) type, ElfW(Word) flags) {
  for (const auto* each = object.segments; each != object.segments + object.segment_count; ++each) {
    if (each->p_type == type && (each->p_flags & flags) == flags) return each;
  }
  return nullptr;
}

Word dynamic_value(const Object& object, int tag) {
  for (const auto* each = object.dynamic; each != nullptr && each->d_tag != DT_NULL; ++each) {
    if (each->d_tag == tag) return each->d_un.d_val;
  }
  return 0;
}

namespace {

Word export_of(const Object& object, const char* symbol) {
  const auto* symbols = dynamic_table<ElfW(Sym)>(object, DT_SYMTAB);
  const auto* names = dynamic_table<char>(object, DT_STRTAB);
  const auto is_it = [&](std::uint32_t number) {
    return symbols[number].st_shndx != SHN_UNDEF &&
           std::strcmp(names + symbols[number].st_name, symbol) == 0;
  };
  if (const auto* table = dynamic_table<std::uint32_t>(object, DT_GNU_HASH)) {
    std::uint32_t hash = 5381;
    for (const char* each = symbol; *each != '\0'; ++each) {
      hash = 33 * hash + static_cast<unsigned char>(*each);
    }
    const auto* buckets = table + 4 + 2 * std::size_t{table[2]};  // past a header and a filter
    const auto* chains = buckets + table[0];
    for (std::uint32_t number = buckets[hash % table[0]]; number != 0; ++number) {
      if (is_it(number)) return object.base + symbols[number].st_value;
      if ((chains[number - table[1]] & 1U) != 0) break;
    }
  } else if (const auto* older = dynamic_table<std::uint32_t>(object, DT_HASH)) {
    for (std::uint32_t number = 1; number < older[1]; ++number) {
      if (is_it(number)) return object.base + symbols[number].st_value;
    }
  }
  return 0;
}

}  // namespace

Word first_export(const char* symbol) {
  Word found = 0;
  first_object([&](const Object& each) {
    const Word ours = word_of(first_export);
    if (ours < each.begin || each.end <= ours) found = export_of(each, symbol);
    return found != 0;
  });
  return found;
}

}  // namespace watcher

#ifdef DLFO_EH_SEGMENT_TYPE
// The compiler's unwinder calls this, which the C library has only from 2.35. So the watcher's copy
// of the unwinder is linked to this one, which is not exported.
extern "C" int watcher_find_object(void* address,
                                   dl_find_object* found) __asm__("__wrap__dl_find_object");
int watcher_find_object(void* address, dl_find_object* found) {
  using namespace watcher;
  const Object object = object_at(word_of(address));
  const auto* frames = segment_of(object, PT_GNU_EH_FRAME);
  if (frames == nullptr) return -1;
  *found = {};
  found->dlfo_map_start = &at<char>(object.begin);
  found->dlfo_map_end = &at<char>(object.end);
  found->dlfo_eh_frame = &at<char>(object.base + frames->p_vaddr);
  return 0;
}
#endif
