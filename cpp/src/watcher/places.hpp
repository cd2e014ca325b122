// A place is a function together with the native and Python frames from which it was called.
#pragma once

#include "call.hpp"
#include "loader.hpp"
#include "record.hpp"

namespace watcher {

// The percentage of the record that places may have filled. Launches give way to the others.
enum class Need : std::uint8_t { launch = 50, allocation = 80, failure = 95 };

// Not under the lock.
PlaceId place_of(const Call& call, Need need);

// The rest need the lock.

// It is the same in each run of a program, wherever its libraries are loaded.
Word fingerprint_of(PlaceId place);
PlaceId last_place();
TextId text_of_path(const Object& object);
void forget_places();

}  // namespace watcher
