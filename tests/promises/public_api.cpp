// The C++ declarations that are promised. A line may be added here, but never changed or cut.
#include <chrono>
#include <enforce/enforce.hpp>
#include <functional>
#include <string>
#include <type_traits>

using namespace enforce;

template <class Class, class Base, Kind>
constexpr bool kIsKind =
    std::is_base_of_v<Base, Class> && std::is_constructible_v<Class, std::string>;

static_assert(std::is_base_of_v<std::runtime_error, Error>);
static_assert(std::is_base_of_v<Error, GpuError> && std::is_base_of_v<Error, CheckError>);
static_assert(kIsKind<OutOfMemoryError, GpuError, Kind::out_of_memory>);
static_assert(kIsKind<KernelFaultError, GpuError, Kind::kernel_fault>);
static_assert(kIsKind<HardwareError, GpuError, Kind::hardware>);
static_assert(kIsKind<NoDeviceError, GpuError, Kind::no_device>);
static_assert(kIsKind<DriverError, GpuError, Kind::driver>);
static_assert(kIsKind<ArchMismatchError, GpuError, Kind::arch_mismatch>);
static_assert(kIsKind<CompilationError, GpuError, Kind::compilation>);
static_assert(kIsKind<CaptureError, GpuError, Kind::capture>);
static_assert(kIsKind<CommunicationError, GpuError, Kind::communication>);
static_assert(kIsKind<InvalidCallError, GpuError, Kind::invalid_call>);
static_assert(kIsKind<TimedOutError, GpuError, Kind::timed_out>);
static_assert(kIsKind<BusyError, GpuError, Kind::busy>);
static_assert(kIsKind<NotReadyError, GpuError, Kind::not_ready>);
static_assert(kIsKind<NotInitializedError, GpuError, Kind::not_initialized>);
static_assert(kIsKind<UnsupportedError, GpuError, Kind::unsupported>);
static_assert(kIsKind<InternalError, GpuError, Kind::internal>);
static_assert(kIsKind<InvalidArgumentError, CheckError, Kind::invalid_argument>);
static_assert(kIsKind<InvalidTypeError, CheckError, Kind::invalid_type>);
static_assert(kIsKind<OutOfRangeError, CheckError, Kind::out_of_range>);
static_assert(kIsKind<NotFoundError, CheckError, Kind::not_found>);
static_assert(kIsKind<UnimplementedError, CheckError, Kind::unimplemented>);
static_assert(kIsKind<PreconditionError, CheckError, Kind::precondition>);
static_assert(kIsKind<AlreadyExistsError, CheckError, Kind::already_exists>);
static_assert(kIsKind<PermissionDeniedError, CheckError, Kind::permission_denied>);

Recovery recoveries[] = {
    Recovery::retry,           Recovery::free_memory,   Recovery::wait,
    Recovery::fix_call,        Recovery::fix_setup,     Recovery::new_communicator,
    Recovery::restart_process, Recovery::replace_device};

template <class Result>
using Field = Result (Error::*)() const noexcept;

Field<Kind> kind = &Error::kind;
Field<Recovery> recovery = &Error::recovery;
Field<bool> flags[] = {&Error::retryable, &Error::fatal};
Field<int> numbers[] = {&Error::code, &Error::attempts};
Field<const std::string&> texts[] = {&Error::library,  &Error::status_name, &Error::summary,
                                     &Error::hint,     &Error::call,        &Error::detail,
                                     &Error::backtrace};
Field<const Error::Location&> location = &Error::location;
std::string Error::Location::* names[] = {&Error::Location::file, &Error::Location::function};
int Error::Location::* line = &Error::Location::line;

const GpuError* (*fatal)() noexcept = first_fatal;

void set_handlers(void (*pointer)(const Error&),
                  const std::function<void(const Error&)>& function) {
  set_warning_handler(pointer);
  set_warning_handler(function);
  set_warning_handler([](const Error&) {});
  set_warning_handler(nullptr);
}

void fill(RetryPolicy& policy) {
  policy.attempts = 3;
  policy.wait = policy.max_wait = std::chrono::milliseconds(1);
  policy.timeout = std::chrono::seconds(1);
  policy.before_retry = [](const Error&, int) {};
}

// Built programs hold these numbers.
static_assert(sizeof(Kind) == 1 && sizeof(Recovery) == 1);
static_assert(static_cast<int>(Kind::out_of_memory) == 0);
static_assert(static_cast<int>(Kind::kernel_fault) == 1);
static_assert(static_cast<int>(Kind::hardware) == 2);
static_assert(static_cast<int>(Kind::no_device) == 3);
static_assert(static_cast<int>(Kind::driver) == 4);
static_assert(static_cast<int>(Kind::arch_mismatch) == 5);
static_assert(static_cast<int>(Kind::compilation) == 6);
static_assert(static_cast<int>(Kind::capture) == 7);
static_assert(static_cast<int>(Kind::communication) == 8);
static_assert(static_cast<int>(Kind::invalid_call) == 9);
static_assert(static_cast<int>(Kind::timed_out) == 10);
static_assert(static_cast<int>(Kind::busy) == 11);
static_assert(static_cast<int>(Kind::not_ready) == 12);
static_assert(static_cast<int>(Kind::not_initialized) == 13);
static_assert(static_cast<int>(Kind::unsupported) == 14);
static_assert(static_cast<int>(Kind::internal) == 15);
static_assert(static_cast<int>(Kind::invalid_argument) == 16);
static_assert(static_cast<int>(Kind::invalid_type) == 17);
static_assert(static_cast<int>(Kind::out_of_range) == 18);
static_assert(static_cast<int>(Kind::not_found) == 19);
static_assert(static_cast<int>(Kind::unimplemented) == 20);
static_assert(static_cast<int>(Kind::precondition) == 21);
static_assert(static_cast<int>(Kind::already_exists) == 22);
static_assert(static_cast<int>(Kind::permission_denied) == 23);
static_assert(static_cast<int>(Recovery::retry) == 0);
static_assert(static_cast<int>(Recovery::free_memory) == 1);
static_assert(static_cast<int>(Recovery::wait) == 2);
static_assert(static_cast<int>(Recovery::fix_call) == 3);
static_assert(static_cast<int>(Recovery::fix_setup) == 4);
static_assert(static_cast<int>(Recovery::new_communicator) == 5);
static_assert(static_cast<int>(Recovery::restart_process) == 6);
static_assert(static_cast<int>(Recovery::replace_device) == 7);

static_assert(ENFORCE_VERSION >= 200);

Field<const std::string&> more_texts[] = {&Error::host, &Error::kernel};
Field<int> more_numbers[] = {&Error::pid, &Error::device};
Field<double> when = &Error::time;

const char* (*name_of_kind)(Kind) noexcept = name;
const char* (*name_of_recovery)(Recovery) noexcept = name;

struct Own {
  int code;
};

template <>
struct enforce::StatusTraits<Own> {
  static constexpr const char* library = "own";
  static constexpr bool succeeded(Own status) { return status.code == 0; }
  static StatusInfo describe(Own status) {
    return {status.code, "name", Kind::busy, "summary", "hint", Recovery::retry};
  }
};

void fail_in_each_way(Own status, Location caller = {}) {
  set_failure_handler(abort_on_failure);
  set_failure_handler([](const Error&) {});
  set_failure_handler(nullptr);
  check(status);
  check(status, caller);
  check(status, {caller.file, caller.line});
  check(status, {caller.file, caller.line, caller.function});
  static_assert(std::is_same_v<decltype(ENFORCE_GPU_ERROR(status)), std::optional<GpuError>>);
}
