// The functions behind ENFORCE_STREAM_SUCCESS and ENFORCE_LAUNCH_SUCCESS.
#pragma once

#include <string_view>

#include "../runtime/soft_units.hpp"
#include "status_checks.hpp"
#include "unwaited_launch.hpp"

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

// Where a status came from. The last three are a launch check's.
enum class Source : unsigned char { wait, injection, last_error, wait_after_launch };

ENFORCE_DETAIL_WARM_API bool sync_is_on() noexcept;
// Does nothing while a graph is being captured.
ENFORCE_DETAIL_WARM_API void wait_for(const Runtime& runtime, void* stream, bool whole_device,
                                      Waited& waited) noexcept;
ENFORCE_DETAIL_API Error error_of(const Runtime& runtime, const Waited& waited, Site site,
                                  Parts call, Source source, const char* unwaited) noexcept;

[[noreturn]] ENFORCE_DETAIL_COLD inline void fail_wait(const Runtime& runtime, const Waited& waited,
                                                       Site site, Parts call, Source source) {
  const char* unwaited = ENFORCE_DETAIL_LOAD(unwaited_launch);
  fail_with(error_of(runtime, waited, site, call, source, unwaited));
}

template <class Api>
ENFORCE_DETAIL_BY_MODE void check_stream(int injected, Site site, typename Api::Stream stream) {
  Waited waited;
  waited.code = injected;
  if (injected == 0) wait_for(Api::kRuntime, stream, false, waited);
  if (!waited.has_failed()) return;
  fail_wait(Api::kRuntime, waited, site,
            parts_of({"ENFORCE_STREAM_SUCCESS(", site.arguments(), ")"}), Source::wait);
}

template <class Api>
class Launch {
 public:
  // With no stream, only the default one is waited for: a wait for the whole device would spoil a
  // capture on a non-blocking stream, which nothing here could have seen.
  explicit Launch(int injected, typename Api::Stream stream = nullptr) noexcept
      : source_(injected != 0 ? Source::injection : Source::last_error) {
    waited_.code = injected != 0 ? injected : Api::take_last_error();
    if (waited_.code == 0 && ENFORCE_DETAIL_UNLIKELY(sync_is_on())) {
      source_ = Source::wait_after_launch;
      wait_for(Api::kRuntime, stream, false, waited_);
    }
  }

  bool has_failed() const { return waited_.has_failed(); }

  // An overloaded name fits no parameter, and the compiler's message then shows this one.
  template <class Name>
  [[noreturn]] ENFORCE_DETAIL_INLINE void put_the_name_of_a_template_or_overloaded_kernel_in_quotes(
      Site site, [[maybe_unused]] const Name& name) const {
    static_assert(!kConverts<Name, typename Api::Stream> && !kIsIntegral<Name>,
                  "ENFORCE_LAUNCH_SUCCESS takes the kernel's name first, and then its stream");
    if constexpr (kConverts<Name, std::string_view>) {
      fail_wait(Api::kRuntime, waited_, site, parts_of({name}), source_);
    } else {  // the kernel itself, which is named as it was written
      fail_wait(Api::kRuntime, waited_, site, {}, source_);
    }
  }

 private:
  Waited waited_;
  Source source_;
};

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE

#if ENFORCE_DETAIL_DEFINES
#include "stream_checks_impl.hpp"
#endif
