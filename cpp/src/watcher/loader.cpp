#include "loader.hpp"

#include <dlfcn.h>

#include "doors.hpp"

#pragma weak dlvsym  // musl has none

namespace watcher {
namespace {

// The symbol's number in the object's table, if the object has the loader look it up. Or 0.
std::size_t import_of(const Object& object, const char* symbol) {
  const auto* symbols = dynamic_table<ElfW(Sym)>(object, DT_SYMTAB);
  const auto* names = dynamic_table<char>(object, DT_STRTAB);
  constexpr int kTablesAndSizes[][2] = {{DT_JMPREL, DT_PLTRELSZ}, {DT_RELA, DT_RELASZ}};
  for (const auto& [table, size] : kTablesAndSizes) {
    const auto* relocations = dynamic_table<ElfW(Rela)>(object, table);
    const std::size_t count = dynamic_value(object, size) / sizeof *relocations;
    const std::size_t nameless = table == DT_RELA ? dynamic_value(object, DT_RELACOUNT) : 0;
    for (std::size_t each = nameless; each < count; ++each) {
      const std::size_t number = ELF64_R_SYM(relocations[each].r_info);
      if (number != 0 && std::strcmp(names + symbols[number].st_name, symbol) == 0) return number;
    }
  }
  return 0;
}

// Such as "libcudart.so.12", or null if any version will do.
const char* version_needed(const Object& object, std::size_t import) {
  const auto* versions = dynamic_table<ElfW(Versym)>(object, DT_VERSYM);
  Word library = word_of(dynamic_table<ElfW(Verneed)>(object, DT_VERNEED));
  for (Word left = import != 0 ? dynamic_value(object, DT_VERNEEDNUM) : 0; left > 0; --left) {
    const auto& needs = at<const ElfW(Verneed)>(library);
    Word version = library + needs.vn_aux;
    for (int each = 0; each < needs.vn_cnt; ++each) {
      const auto& need = at<const ElfW(Vernaux)>(version);
      if (need.vna_other == versions[import]) {
        return dynamic_table<char>(object, DT_STRTAB) + need.vna_name;
      }
      version += need.vna_next;
    }
    library += needs.vn_next;
  }
  return nullptr;
}

// As the loader binds: a library that has no versions serves for any, where dlvsym would skip it.
Word definition_in(void* scope, const char* symbol, const char* version) {
  Word found = word_of(system_dlsym()(scope, symbol));
  if (found != 0 && version != nullptr && &dlvsym != nullptr &&
      dynamic_value(object_at(found), DT_VERDEF) != 0) {
    found = word_of(dlvsym(scope, symbol, version));
  }
  return is_door(found) ? 0 : found;
}

Word definition_under(const Object& object, const char* symbol, const char* version) {
  if (object.path == nullptr || *object.path == '\0') return 0;
  void* handle = dlopen(object.path, RTLD_LAZY | RTLD_NOLOAD);
  if (handle == nullptr) return 0;
  const Word found = definition_in(handle, symbol, version);
  dlclose(handle);
  return found;
}

Word definition_anywhere(const char* symbol, const char* version) {
  for (std::size_t number = 0;; ++number) {
    std::size_t passed = 0;
    const Object object = first_object([&](const Object&) { return passed++ == number; });
    if (object.path == nullptr) return 0;
    if (const Word found = definition_under(object, symbol, version)) return found;
  }
}

}  // namespace

UNSANITIZED Dlsym system_dlsym() {
  static void* known;
  void* found = __atomic_load_n(&known, __ATOMIC_RELAXED);
  if (found == nullptr) {
    found = &dlvsym != nullptr ? dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.2.5")
                               : reinterpret_cast<void*>(first_export("dlsym"));
    __atomic_store_n(&known, found, __ATOMIC_RELAXED);
  }
  return reinterpret_cast<Dlsym>(found);
}

Word linked_definition(const char* symbol, Word caller) {
  Object importer = object_at(caller);
  std::size_t import = import_of(importer, symbol);
  // After a tail call, or a call through a pointer, the caller is not the one that named it.
  if (import == 0) {
    importer = first_object([&](const Object& each) {
      import = import_of(each, symbol);
      return import != 0;
    });
  }
  const char* version = version_needed(importer, import);
  Word found = definition_in(RTLD_NEXT, symbol, version);
  if (found == 0) found = definition_under(importer, symbol, version);
  // A library may rely on what the one that brought it in has loaded.
  if (found == 0) found = definition_anywhere(symbol, version);
  // The answer is remembered, so its library has to stay.
  if (found != 0) dlopen(object_at(found).path, RTLD_LAZY | RTLD_NOLOAD);
  dlerror();  // NOLINT(concurrency-mt-unsafe): each thread has its own
  return found;
}

Word local_definition(const char* symbol, Word caller) {
  return definition_under(object_at(caller), symbol, nullptr);
}

}  // namespace watcher
