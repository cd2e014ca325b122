// Which places hold memory, and which failed allocations were tried again. Only
// `forget_allocations` is called under the lock.
#pragma once

#include "call.hpp"
#include "record.hpp"
#include "thread.hpp"

namespace watcher {

struct Allocation {
  PlaceId place;  // 0 for none
  Word bytes;
};

// Whether it asks again for what was refused, after the program has shown that it knows of that.
bool is_retry(const Call& call);

void note_allocation(const Call& call);
void note_refusal(const Call& call, FailureId failure);

// Before the memory is freed, after which another thread may be given the same address.
Allocation take_allocation(Word handle);
void put_allocation(Word handle, const Allocation& allocation);

// A program frees its memory as it unwinds, so what it held when memory ran out is put aside.
void note_out_of_memory();

void forget_allocations();

}  // namespace watcher
