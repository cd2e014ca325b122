#include "places.hpp"

#include <algorithm>
#include <climits>
#include <cstdlib>

#include "python.hpp"
#include "stacks.hpp"
#include "table.hpp"
#include "thread.hpp"

namespace watcher {
namespace {

HotTable<PlaceId, kMostPlaces> places;
Word fingerprints[kMostPlaces];
PlaceId last_id;

Word hash_of_file_name(const char* path) {
  const char* slash = std::strrchr(path, '/');
  return hash_of_text(slash != nullptr ? slash + 1 : path);
}

bool has_room(Need need) {
  const double fullness = std::max(journal_fullness(), static_cast<double>(last_id) / kMostPlaces);
  if (100 * fullness < static_cast<int>(need)) return true;
  note_loss(Loss::stacks);
  return false;
}

// Each frame has a line of its own, before the line that ends the place.
PlaceId add_place(const Call& call, const NativeStack& native, const Object* objects,
                  const PythonStack& python) {
  const PlaceId id = ++last_id;
  Word fingerprint = hash_of_text(call.function().symbol);
  for (unsigned each = 0; each < native.count; ++each) {
    const Object& object = objects[each];
    if (object.path == nullptr) continue;
    const Word offset = native.addresses[each] - object.base;
    add_line("n", id, text_of_path(object), offset);
    fingerprint = hash_of(fingerprint, hash_of_file_name(object.path), offset);
  }
  for (unsigned each = 0; each < python.count; ++each) {
    static PythonLine frame;
    describe(python.frames[each], frame);
    const auto line = static_cast<Word>(std::max(frame.line, 0));
    add_line("p", id, text_id(frame.file), line, text_id(frame.function));
    fingerprint = hash_of(fingerprint, hash_of_file_name(frame.file), line);
  }
  fingerprints[id] = fingerprint;
  add_line("place", id, call.function().symbol, fingerprint, Word{call.role().is_allocation()});
  return id;
}

}  // namespace

PlaceId place_of(const Call& call, Need need) {
  PythonStack python;
  read_python_stack(python);
  const auto key_of = [&](const NativeStack& native) {
    return hash_of(word_of(&call.function()), native.hash, python.hash);
  };
  if (const Lock lock; const NativeStack* native = recall(call.stack)) {
    if (const PlaceId* known = places.find(key_of(*native))) return *known;
    if (!has_room(need)) return 0;
  }

  NativeStack native;
  unwind(call.stack, native);
  Object objects[NativeStack::kMostFrames];
  std::transform(native.addresses, native.addresses + native.count, objects, object_at);
  const Lock lock;
  if (const NativeStack* known = recall(call.stack);
      known == nullptr || known->hash != native.hash) {
    remember(call.stack, native);
  }
  if (const PlaceId* known = places.find(key_of(native))) return *known;
  if (!has_room(need)) return 0;
  const PlaceId id = add_place(call, native, objects, python);
  places.put(key_of(native), id);
  return id;
}

Word fingerprint_of(PlaceId place) { return fingerprints[place]; }

PlaceId last_place() { return last_id; }

TextId text_of_path(const Object& object) {
  if (*object.path == '/') return text_id(object.path);
  static char path[PATH_MAX];
  const char* given = *object.path != '\0' ? object.path : "/proc/self/exe";
  return text_id(realpath(given, path) != nullptr ? path : object.path);
}

void forget_places() {
  places.clear();
  last_id = 0;
}

}  // namespace watcher
