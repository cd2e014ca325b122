// The few calls that enforce makes of the CUDA or HIP runtime, behind one table.
#pragma once

#include <type_traits>

#include "../catalog/status_type.hpp"

// The functions are named where a macro is used, since their header may come after this one.
#define ENFORCE_DETAIL_RUNTIME_OF(prefix)                                              \
  ::enforce::detail::Bound<&::prefix##GetLastError, &::prefix##StreamSynchronize,      \
                           &::prefix##DeviceSynchronize, &::prefix##StreamIsCapturing, \
                           &::prefix##ThreadExchangeStreamCaptureMode>
#define ENFORCE_DETAIL_RUNTIME_OF_EXPANDED(prefix) ENFORCE_DETAIL_RUNTIME_OF(prefix)
#define ENFORCE_DETAIL_RUNTIME ENFORCE_DETAIL_RUNTIME_OF_EXPANDED(ENFORCE_DETAIL_IF_HIP(hip, cuda))

ENFORCE_DETAIL_BEGIN_PRIVATE
namespace enforce::detail {

struct Runtime {
  const Library& (*library)(bool);
  int (*wait_for_stream)(void* stream);
  int (*wait_for_device)();
  bool (*is_capturing)(void* stream);
  int (*exchange_capture_mode)(int mode);
};

template <class Result, class Argument>
Argument argument_of(Result (*)(Argument));
template <class Result, class Stream, class Written>
Written output_of(Result (*)(Stream, Written*));

template <auto kGetLastError, auto kStreamSynchronize, auto kDeviceSynchronize,
          auto kStreamIsCapturing, auto kExchangeCaptureMode>
struct Bound {
  using Result = decltype(kGetLastError());
  using Stream = decltype(argument_of(kStreamSynchronize));

  static int take_last_error() { return static_cast<int>(kGetLastError()); }

  static int wait_for_stream(void* stream) {
    return static_cast<int>(kStreamSynchronize(static_cast<Stream>(stream)));
  }

  static int wait_for_device() { return static_cast<int>(kDeviceSynchronize()); }

  static bool is_capturing(void* stream) {
    // Asking about the default stream fails with this while a blocking stream is being captured.
    constexpr int kImplicitCapture = 906;
    decltype(output_of(kStreamIsCapturing)) capture{};
    const int code = static_cast<int>(kStreamIsCapturing(static_cast<Stream>(stream), &capture));
    if (code == kImplicitCapture) take_last_error();
    return code == kImplicitCapture || (code == 0 && static_cast<int>(capture) != 0);
  }

  static int exchange_capture_mode(int mode) {
    using Mode = std::remove_pointer_t<decltype(argument_of(kExchangeCaptureMode))>;
    auto exchanged = static_cast<Mode>(mode);
    static_cast<void>(kExchangeCaptureMode(&exchanged));
    return static_cast<int>(exchanged);
  }

  static constexpr Runtime kRuntime{TagOf<Result>::facts, wait_for_stream, wait_for_device,
                                    is_capturing, exchange_capture_mode};
};

}  // namespace enforce::detail
ENFORCE_DETAIL_END_PRIVATE
