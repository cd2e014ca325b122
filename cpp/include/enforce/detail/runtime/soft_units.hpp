// The translation units that use ENFORCE_SOFT, and collecting their records.
#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "../base/lock.hpp"
#include "../device/soft_record.hpp"
#include "last_error.hpp"
#include "runtime.hpp"

#pragma GCC visibility push(hidden)
namespace enforce::detail {

// Without -rdc each unit has its own device memory, so each offers its own way to its record.
class SoftUnit {
 public:
  // Copies part of the record from or to the device, in the stream's order.
  using Copy = int (*)(void* host, std::size_t offset, std::size_t size, bool to_device,
                       void* stream);

  SoftUnit(const Runtime& runtime, Copy copy) noexcept : runtime_(&runtime), copy_(copy) {
    const Lock lock(mutex_);
    *link_to(nullptr) = this;
  }

  SoftUnit(const SoftUnit&) = delete;
  SoftUnit& operator=(const SoftUnit&) = delete;

  ~SoftUnit() {
    const Lock lock(mutex_);
    *link_to(this) = next_;
  }

  static const Runtime* any_runtime() {
    const Lock lock(mutex_);
    return first_ == nullptr ? nullptr : first_->runtime_;
  }

  // Takes the current device's failures, the earliest first. Gives the runtime's status.
  static int collect(const Runtime& runtime, void* stream, std::vector<SoftRecord>& records) {
    const Lock lock(mutex_);
    for (const SoftUnit* unit = first_; unit != nullptr; unit = unit->next_) {
      if (unit->runtime_->library != runtime.library) continue;
      const int code = unit->take(stream, records);
      if (code == 0) continue;
      // A unit with no code for this GPU has run nothing on it.
      constexpr int kInvalidSymbol = 13;
      if (code != kInvalidSymbol && runtime.library->find(code).kind != Kind::arch_mismatch)
        return code;
      clear_last_error(*runtime.library, code);
    }
    return 0;
  }

 private:
  static SoftUnit** link_to(const SoftUnit* unit) {
    SoftUnit** link = &first_;
    while (*link != unit) link = &(*link)->next_;
    return link;
  }

  int transfer(void* host, std::size_t offset, std::size_t size, bool to_device,
               void* stream) const {
    const int code = copy_(host, offset, size, to_device, stream);
    return code != 0 ? code : runtime_->wait_for_stream(stream);
  }

  int take(void* stream, std::vector<SoftRecord>& records) const {
    constexpr std::size_t kReady = offsetof(SoftRecord, ready);
    std::uint32_t ready = 0;
    int code = transfer(&ready, kReady, sizeof ready, false, stream);
    if (code != 0 || ready == 0) return code;
    SoftRecord record{};
    code = transfer(&record, 0, sizeof record, false, stream);
    if (code != 0) return code;
    records.push_back(record);
    if (record.time < records.front().time) std::swap(records.front(), records.back());
    // The count is reset last, because that lets the next failing thread write.
    std::uint64_t zero = 0;
    code = transfer(&zero, kReady, sizeof ready, true, stream);
    return code != 0 ? code
                     : transfer(&zero, offsetof(SoftRecord, failures), sizeof zero, true, stream);
  }

  static inline pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
  static inline SoftUnit* first_ = nullptr;
  const Runtime* runtime_;
  Copy copy_;
  SoftUnit* next_ = nullptr;
};

inline Error soft_error(const std::vector<SoftRecord>& records) noexcept {
  Status status = status_of(kind_in(records.front()));
  // The kernel went on, so the context is intact whichever kind the check named.
  if (is_fatal(status.recovery)) status.recovery = Recovery::fix_call;
  return build_error("", status, no_site(), 0, [&](Text& text) {
    read_record(records.front(), text);
    for (std::size_t index = 1; index < records.size(); ++index) {
      Text other;
      read_record(records[index], other);
      text.detail += "\nalso at " + describe(other.location) + ": " + other.summary;
    }
  });
}

}  // namespace enforce::detail
#pragma GCC visibility pop
