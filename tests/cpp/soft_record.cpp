// The record of ENFORCE_SOFT is written and read by the same code on the host as on a device.
#include <cstring>
#include <enforce/enforce.hpp>
#include <memory>
#include <random>

#include "harness.hpp"

namespace {

namespace detail = enforce::detail;

#define RECORD(condition, ...) \
  record_of(ENFORCE_DETAIL_SITE(#condition), detail::parts_of({__VA_ARGS__}))

detail::SoftRecord record_of(detail::Site site, detail::Parts parts) {
  detail::SoftRecord record{};
  record.write(site, parts);
  record.failures = record.ready = 1;
  return record;
}

// A unit whose "device" is a record in host memory.
template <int kUnit>
struct HostUnit {
  static inline detail::SoftRecord device{};

  static int copy(void* host, std::size_t offset, std::size_t size, bool to_device,
                  void* /*stream*/) {
    char* place = reinterpret_cast<char*>(&device) + offset;
    std::memcpy(to_device ? place : host, to_device ? host : place, size);
    return 0;
  }
};

constexpr detail::Runtime kIdle{detail::Cuda::facts, [](void*) { return 0; }, [] { return 0; },
                                [](void*) { return false; }, [](int mode) { return mode; }};

enforce::Error error_of(const detail::SoftRecord& record) {
  const detail::SoftUnit unit(kIdle, HostUnit<0>::copy);
  HostUnit<0>::device = record;
  detail::Waited waited;
  detail::wait_for(kIdle, nullptr, false, waited);
  EXPECT(waited.has_soft_failure);
  return waited.soft_failure;
}

std::string collected() {
  detail::Waited waited;
  detail::wait_for(kIdle, nullptr, false, waited);
  EXPECT(waited.code == 0);
  return waited.has_soft_failure ? waited.soft_failure.summary() : "";
}

}  // namespace

CASE(a_record_keeps_kind_values_place_and_count) {
  auto record =
      RECORD(i < n, enforce::Kind::out_of_range, "at ", -7, ' ', 2.5F, ' ', true, ' ', ~0ULL);
  record.block[0] = 3;
  record.thread[2] = 9;
  record.failures = 12;
  const enforce::Error error = error_of(record);
  EXPECT(error.kind() == enforce::Kind::out_of_range && error.location().line == __LINE__ - 5);
  EXPECT_TEXT(error.summary(), "Expected i < n: at -7 2.5 true 18446744073709551615");
  EXPECT_TEXT(error.detail(), "block (3, 0, 0), thread (0, 0, 9), the first of 12 failures");
  EXPECT_TEXT(error.location().file + error.location().function, std::string(__FILE__) + __func__);
}

CASE(a_soft_failure_is_never_fatal) {
  EXPECT(!error_of(RECORD(false, enforce::Kind::kernel_fault)).fatal());
  EXPECT(enforce::first_fatal() == nullptr);
}

CASE(a_long_message_is_cut_and_says_so) {
  const std::string long_text(5000, 'x');
  const char* text = long_text.c_str();
  const std::string summary = error_of(RECORD(false, text, text, text, text, text)).summary();
  EXPECT(summary.size() < 1024 && summary.substr(summary.size() - 3) == "...");
}

CASE(a_record_that_a_stray_write_has_hit_is_still_read_within_bounds) {
  std::mt19937 random(1);
  for (int round = 0; round < 300; ++round) {
    auto record = RECORD(i < n, "index ", 7);
    for (char& each : record.entries) each = static_cast<char>(random() % 12);
    record.size = static_cast<std::uint32_t>(random() % 2000);
    EXPECT_IN("Expected", error_of(record).what());
  }
}

CASE(units_are_collected_when_ready_and_only_while_loaded) {
  const detail::SoftUnit first(kIdle, HostUnit<1>::copy);
  auto second = std::make_unique<detail::SoftUnit>(kIdle, HostUnit<2>::copy);
  HostUnit<2>::device = RECORD(in_second, 2);
  HostUnit<2>::device.ready = 0;
  EXPECT(collected().empty());
  HostUnit<2>::device.ready = 1;
  EXPECT_TEXT(collected(), "Expected in_second: 2");
  EXPECT(HostUnit<2>::device.failures == 0 && collected().empty());
  HostUnit<2>::device = RECORD(in_second, 2);
  second.reset();
  EXPECT(collected().empty());
}
