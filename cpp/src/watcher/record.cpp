#include "record.hpp"

#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <cerrno>
#include <climits>
#include <cstdio>

#include "table.hpp"

namespace watcher {
namespace {

constexpr int kMostProcesses = 1024;
constexpr std::size_t kMostJournalBytes = std::size_t{8} << 20U;
constexpr std::size_t kMostTexts = 32768;
constexpr std::size_t kLongestText = 8192;
constexpr std::size_t kLongestLine = 4 * kLongestText;
constexpr mode_t kPrivate = 0600;

std::atomic<bool> is_open;
Tally unrecorded;
Tally* current = &unrecorded;

// It is opened for each write, since a program may close or reuse any descriptor.
char journal_path[PATH_MAX];
std::size_t journal_bytes;
char unwritten[2 * kLongestLine];
std::size_t unwritten_bytes;

Table<TextId, kMostTexts> texts;
TextId last_text;

// A thread that was cancelled in a system call would keep the lock for ever.
class Uncancelled {
 public:
  Uncancelled() { pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &before_); }
  ~Uncancelled() { pthread_setcancelstate(before_, nullptr); }

 private:
  int before_ = 0;
};

// Writing past the limit would raise SIGXFSZ.
bool may_grow_to(std::size_t bytes) {
  rlimit limit{};
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes <= limit.rlim_cur;
}

int create(const char* path) { return open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, kPrivate); }

// Gives the tally's descriptor, and names the journal. Processes take numbers as they come.
int claim_files(const char* folder) {
  for (int tries = 0; tries < kMostProcesses; ++tries) {
    const int number = (getpid() + tries) % kMostProcesses;
    std::snprintf(journal_path, sizeof journal_path, "%s/%d.tally", folder, number);
    const int file = create(journal_path);
    std::snprintf(journal_path, sizeof journal_path, "%s/%d.journal", folder, number);
    if (file >= 0) return file;
    if (errno != EEXIST) break;
  }
  // This takes no descriptor, of which there may be none left.
  std::snprintf(journal_path, sizeof journal_path, "%s/unrecorded", folder);
  symlink(".", journal_path);
  return -1;
}

Tally* map_tally(const char* folder) {
  const int file = claim_files(folder);
  if (file < 0) return nullptr;
  // Its blocks are taken now, since a full disk would later raise SIGBUS.
  const bool has_room = may_grow_to(sizeof(Tally)) && posix_fallocate(file, 0, sizeof(Tally)) == 0;
  void* mapped = has_room
                     ? mmap(nullptr, sizeof(Tally), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0)
                     : MAP_FAILED;
  close(file);
  return mapped != MAP_FAILED ? static_cast<Tally*>(mapped) : nullptr;
}

bool append_to_journal() {
  journal_bytes += unwritten_bytes;
  if (journal_bytes > kMostJournalBytes || !may_grow_to(journal_bytes)) return false;
  const Uncancelled uncancelled;
  const int file = open(journal_path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, kPrivate);
  if (file < 0) return false;
  const auto written = write(file, unwritten, unwritten_bytes);
  return close(file) == 0 && written == static_cast<ssize_t>(unwritten_bytes);
}

}  // namespace

Tally& tally() { return *current; }

void note_loss(Loss loss) { ++current->losses[static_cast<int>(loss)]; }

bool is_record_open() { return is_open.load(std::memory_order_acquire); }

void open_record(const char* folder) {
  const Uncancelled uncancelled;
  Tally* mapped = folder != nullptr ? map_tally(folder) : nullptr;
  current = mapped != nullptr ? mapped : &unrecorded;
  journal_bytes = 0;
  texts.clear();
  last_text = 0;
  is_open.store(true, std::memory_order_release);
}

void leave_record_to_parent() {
  is_open.store(false, std::memory_order_relaxed);
  current = &unrecorded;
}

void add_field(const char* text) {
  const char* end = text + strnlen(text, kLongestText);
  std::replace_copy_if(
      text, end, unwritten + unwritten_bytes,
      [](char each) { return each == '\t' || each == '\n'; }, ' ');
  unwritten_bytes += static_cast<std::size_t>(end - text);
  unwritten[unwritten_bytes++] = '\t';
}

void add_field(Word number) {
  char digits[24];
  std::snprintf(digits, sizeof digits, "%zu", number);
  add_field(digits);
}

void end_line() {
  unwritten[unwritten_bytes - 1] = '\n';
  if (unwritten_bytes > kLongestLine) flush_journal();
}

void flush_journal() {
  if (unwritten_bytes == 0) return;
  if (current != &unrecorded && !append_to_journal()) note_loss(Loss::journal);
  unwritten_bytes = 0;
}

double journal_fullness() { return static_cast<double>(journal_bytes) / kMostJournalBytes; }

TextId text_id(const char* text) {
  const Word key = hash_of_text(text);
  if (const TextId* known = texts.find(key)) return *known;
  if (!texts.put(key, last_text + 1)) return 0;
  add_line("text", ++last_text, text);
  return last_text;
}

}  // namespace watcher
