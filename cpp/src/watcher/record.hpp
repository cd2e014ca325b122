// The two files in which a process records, so that nothing is lost however it ends. What is new
// goes in a journal of text, and what changes goes in a mapped tally. `_watch/records.py` reads
// them. All of this needs the lock.
#pragma once

#include "words.hpp"

namespace watcher {

using PlaceId = std::uint32_t;  // 0 is a place that could not be recorded
using TextId = std::uint32_t;   // 0 is no text

constexpr std::size_t kMostPlaces = 16384;
constexpr std::size_t kMostFailures = 1024;
constexpr std::size_t kMostLaunches = 256;

// What there was no room for.
enum class Loss : std::uint8_t { journal, functions, stacks, failures, allocations, launches, end };

struct Tally {
  struct Memory {
    Word bytes;
    Word count;
  };
  struct Failure {
    Word count;
    Word retried;     // how many of them were tried again with success
    Word first_time;  // in nanoseconds since 1970
    Word last_time;
  };
  struct Launch {
    Word number;  // from 1, and 0 once it has been waited for
    Word place;
    Word kernel;
    Word stream;
    Word device;
    Word thread;
  };

  Word losses[static_cast<int>(Loss::end)];
  Failure failures[kMostFailures];
  Launch launches[kMostLaunches];
  Memory live[kMostPlaces];
  Memory live_when_out[kMostPlaces];  // as they were when memory last ran out
};

Tally& tally();
void note_loss(Loss loss);

bool is_record_open();
// With no folder or no room, the tally is kept in memory and the journal goes nowhere.
void open_record(const char* folder);
void leave_record_to_parent();

void add_field(const char* text);
void add_field(Word number);
void end_line();

// Adds a line of numbers and texts to the journal. It is written as the lock is let go.
template <class... Fields>
void add_line(Fields... fields) {
  (add_field(fields), ...);
  end_line();
}

void flush_journal();
// How much of the journal's room has been used, from 0 to 1.
double journal_fullness();

// Puts a text in the journal once, and gives the number by which other lines name it.
TextId text_id(const char* text);

}  // namespace watcher
