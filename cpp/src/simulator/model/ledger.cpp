// A share is a lock on a range of an empty file, one byte longer than the share. So the kernel
// keeps the account: it names each holder, and frees a share however its process ends.
#include "ledger.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <map>

#include "process.hpp"
#include "settings.hpp"

namespace simulator {
namespace {

// `enforce simulate` allows no more than 16 cards, of 1 << 47 bytes each.
constexpr off_t kSeat = std::uint64_t{1} << 48U;
constexpr off_t kSeatsOfCard = 1024;

struct Share {
  off_t start;
  std::size_t bytes;
};

struct Ledger {
  int file = -1;
  pid_t owner = 0;
  std::map<int, Share> shares;  // by card
};

Ledger& ledger() {
  auto& ledger = the<Ledger>();
  // A forked child inherits no lock, and may have closed the file.
  if (ledger.owner != getpid()) {
    const std::string path = shared_file("ledger");
    const int file = open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0) {
      say_once("the simulated GPU cannot open " + path);
      refuse(Status::operating_system);
    }
    ledger = {file, getpid(), {}};
  }
  return ledger;
}

struct flock range(short type, off_t start, off_t length) {
  struct flock lock{};
  lock.l_type = type;
  lock.l_start = start;
  lock.l_len = length;
  return lock;
}

bool set_lock(int file, int command, struct flock lock) {
  return TEMP_FAILURE_RETRY(fcntl(file, command, &lock)) == 0;
}

// Keeps other processes from taking memory while this one decides.
struct Turn {
  int file = ledger().file;
  Turn() { require(set_lock(file, F_SETLKW, range(F_WRLCK, 0, 1)), Status::operating_system); }
  ~Turn() { set_lock(file, F_SETLK, range(F_UNLCK, 0, 1)); }
};

off_t first_seat(int card) { return (1 + card * kSeatsOfCard) * kSeat; }

Share& share_of(int card) {
  auto& own = ledger();
  if (const auto found = own.shares.find(card); found != own.shares.end()) return found->second;
  for (off_t seat = first_seat(card); seat < first_seat(card + 1); seat += kSeat) {
    if (set_lock(own.file, F_SETLK, range(F_WRLCK, seat, 1))) return own.shares[card] = {seat, 0};
  }
  refuse(Status::out_of_memory, "Too many processes use the card");
}

std::vector<Holder> other_processes(int card) {
  std::vector<Holder> found;
  std::vector<std::pair<off_t, off_t>> unsearched{{first_seat(card), first_seat(card + 1)}};
  while (!unsearched.empty()) {
    const auto [start, end] = unsearched.back();
    unsearched.pop_back();
    auto lock = range(F_WRLCK, start, end - start);
    if (start == end || fcntl(ledger().file, F_GETLK, &lock) != 0 || lock.l_type == F_UNLCK) {
      continue;
    }
    found.push_back({lock.l_pid, static_cast<std::size_t>(lock.l_len - 1)});
    unsearched.insert(unsearched.end(), {{start, lock.l_start}, {lock.l_start + kSeat, end}});
  }
  return found;
}

}  // namespace

std::vector<Holder> holders_of(int card) {
  std::vector<Holder> holders;
  if (settings().shares_cards) holders = other_processes(card);
  if (settings().occupied > 0) holders.push_back({kOutsider, settings().occupied});
  const auto& own = ledger();
  if (own.shares.count(card) != 0) holders.push_back({own.owner, own.shares.at(card).bytes});
  return holders;
}

std::size_t free_bytes(int card) {
  std::size_t left = settings().memory;
  for (const auto& holder : holders_of(card)) left -= std::min(left, holder.bytes);
  return left;
}

void take_bytes(int card, std::size_t bytes) {
  const Turn turn;
  if (const std::size_t left = free_bytes(card); bytes > left) {
    refuse(Status::out_of_memory, "Asked for %zu bytes, and the simulated GPU has %zu of %zu free",
           bytes, left, settings().memory);
  }
  auto& share = share_of(card);
  share.bytes += bytes;
  set_lock(turn.file, F_SETLK, range(F_WRLCK, share.start, static_cast<off_t>(share.bytes) + 1));
}

void give_back_bytes(int card, std::size_t bytes) {
  if (bytes == 0) return;
  auto& share = share_of(card);
  share.bytes -= bytes;
  const off_t end = share.start + static_cast<off_t>(share.bytes) + 1;
  set_lock(ledger().file, F_SETLK, range(F_UNLCK, end, static_cast<off_t>(bytes)));
}

void leave_card(int card) {
  if (share_of(card).bytes > 0) return;  // memory that belongs to no context
  set_lock(ledger().file, F_SETLK, range(F_UNLCK, share_of(card).start, kSeat));
  ledger().shares.erase(card);
}

std::size_t bytes_taken() {
  std::size_t sum = 0;
  for (const auto& [card, share] : ledger().shares) sum += share.bytes;
  return sum;
}

}  // namespace simulator
