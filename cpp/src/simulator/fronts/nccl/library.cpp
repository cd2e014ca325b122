// NCCL's statuses, its version, and its allocator.
#include "call.hpp"
#include "model/memory.hpp"

namespace simulator::nccl {
namespace {

struct LastError {
  char text[256] = "";
};

int status_of(Status status) {
  switch (status) {
    case Status::ok:
      return ncclSuccess;
    case Status::invalid_value:
      return ncclInvalidArgument;
    case Status::not_supported:  // NCCL has no such status
      return ncclInvalidUsage;
    case Status::operating_system:
      return ncclSystemError;
    default:
      return library_code(status, ncclUnhandledCudaError);
  }
}

}  // namespace

int call(const std::function<void()>& action) {
  const Outcome outcome = enter(action);
  const int status = status_of(outcome.status);
  if (status != ncclSuccess && status != ncclInProgress) {
    enter([&] {
      const auto code = std::to_string(static_cast<int>(outcome.status));
      store_text(the<LastError>().text, sizeof(LastError::text),
                 status == ncclUnhandledCudaError ? "Cuda failure " + code : outcome.reason);
    });
  }
  return status;
}

void give(int status, const char* reason) { refuse(of_library(status), "%s", reason); }

NOT_MODELLED(nccl) {
  return call([&] { not_modelled(name); });
}

EXPORTED int ncclGetVersion(int* version) {
  return call(storing(version, [] { return NCCL_VERSION_CODE; }));
}

EXPORTED const char* ncclGetErrorString(int code) {
  const auto* row = status_row(kStatuses, code);
  return row != nullptr ? row->text : "unknown result code";
}

EXPORTED const char* ncclGetLastError(Handle /*communicator*/) { return the<LastError>().text; }

EXPORTED int ncclMemAlloc(void** start, std::size_t bytes) {
  return call(storing(start, [=] { return allocate(MemoryKind::device, bytes); }));
}

EXPORTED int ncclMemFree(void* start) {
  return call([=] { release(MemoryKind::device, start); });
}

}  // namespace simulator::nccl
