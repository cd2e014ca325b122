// The C++ declarations that the manual shows. Changing one needs an upgrade step in CHANGELOG.md.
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

static_assert(ENFORCE_VERSION >= 200);

Field<const Error::Labels&> labels = &Error::labels;
Field<const Memory*> memory = &Error::memory;
long long Memory::* sizes[] = {&Memory::total, &Memory::free, &Memory::own};
Memory::Processes Memory::* holders[] = {&Memory::others, &Memory::unidentified};
static_assert(sizeof(Guard) > 0);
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
