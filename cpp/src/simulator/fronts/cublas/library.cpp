// Handles and their settings, statuses and versions.
#include "call.hpp"

namespace simulator::cublas {
namespace {

constexpr int kVersion = CUBLAS_VER_MAJOR * 10000 + CUBLAS_VER_MINOR * 100 + CUBLAS_VER_PATCH;

int status_of(Status status, int otherwise) {
  switch (status) {
    case Status::ok:
      return CUBLAS_STATUS_SUCCESS;
    case Status::not_initialized:
      return CUBLAS_STATUS_NOT_INITIALIZED;
    case Status::out_of_memory:
      return CUBLAS_STATUS_ALLOC_FAILED;
    case Status::invalid_value:
      return CUBLAS_STATUS_INVALID_VALUE;
    case Status::no_code_for_card:
      return CUBLAS_STATUS_ARCH_MISMATCH;
    case Status::not_supported:
      return CUBLAS_STATUS_NOT_SUPPORTED;
    default:
      return otherwise;
  }
}

template <class Value>
int get(Handle handle, Value Blas::* setting, Value* result) {
  return call(handle, [&](Blas& blas) { storing(result, [&] { return blas.*setting; })(); });
}

int set(Handle handle, int Blas::* setting, int value, bool is_valid) {
  return call(handle, [&](Blas& blas) {
    require(is_valid);
    blas.*setting = value;
  });
}

}  // namespace

int call(const std::function<void()>& action) {
  return status_of(enter(action).status, CUBLAS_STATUS_EXECUTION_FAILED);
}

int call(Handle handle, const std::function<void(Blas&)>& action) {
  return call([&] { action(*from_handle<Blas>(handle, Status::not_initialized)); });
}

NOT_MODELLED(cublas) {
  return call([&] { not_modelled(name); });
}

// No header declares it, but cuSOLVER does not load without it.
EXPORTED int cublasSetEnvironmentMode() { return not_modelled_in_cublas(__func__); }
// A program on the legacy API, that of cublas.h, begins with it.
EXPORTED int cublasInit() { return not_modelled_in_cublas(__func__); }

EXPORTED int cublasCreate_v2(Handle* handle) {
  const Outcome outcome = enter(storing(handle, [] {
    const auto blas = std::make_shared<Blas>();
    open_session(*blas);
    return add_handle(blas);
  }));
  return status_of(outcome.status, CUBLAS_STATUS_NOT_INITIALIZED);
}

EXPORTED int cublasDestroy_v2(Handle handle) {
  return call(handle, [&](const Blas& blas) {
    remove_handle<Blas>(handle);
    close_session(blas);
  });
}

EXPORTED int cublasLtCreate(Handle* handle) { return cublasCreate_v2(handle); }

EXPORTED int cublasLtDestroy(Handle handle) {
  return handle != nullptr ? cublasDestroy_v2(handle) : CUBLAS_STATUS_INVALID_VALUE;
}

EXPORTED int cublasSetStream_v2(Handle handle, Handle stream) {
  return call(handle, [&](Blas& blas) { blas.stream = stream; });
}

EXPORTED int cublasGetStream_v2(Handle handle, Handle* stream) {
  return get<Handle>(handle, &Blas::stream, stream);
}

EXPORTED int cublasSetWorkspace_v2(Handle handle, void* workspace, std::size_t /*bytes*/) {
  return call(handle, [&](Blas&) { check_workspace(workspace); });
}

EXPORTED int cublasSetPointerMode_v2(Handle handle, int mode) {
  return set(handle, &Blas::pointer_mode, mode,
             mode == CUBLAS_POINTER_MODE_HOST || mode == CUBLAS_POINTER_MODE_DEVICE);
}

EXPORTED int cublasGetPointerMode_v2(Handle handle, int* mode) {
  return get(handle, &Blas::pointer_mode, mode);
}

EXPORTED int cublasSetMathMode(Handle handle, int mode) {
  return set(handle, &Blas::math_mode, mode, mode >= 0);
}

EXPORTED int cublasGetMathMode(Handle handle, int* mode) {
  return get(handle, &Blas::math_mode, mode);
}

EXPORTED int cublasSetAtomicsMode(Handle handle, int mode) {
  return set(handle, &Blas::atomics_mode, mode,
             mode == CUBLAS_ATOMICS_NOT_ALLOWED || mode == CUBLAS_ATOMICS_ALLOWED);
}

EXPORTED int cublasGetAtomicsMode(Handle handle, int* mode) {
  return get(handle, &Blas::atomics_mode, mode);
}

EXPORTED int cublasSetSmCountTarget(Handle handle, int count) {
  return set(handle, &Blas::processors, count, count >= 0);
}

EXPORTED int cublasGetSmCountTarget(Handle handle, int* count) {
  return get(handle, &Blas::processors, count);
}

EXPORTED const char* cublasGetStatusName(int code) {
  const auto* row = status_row(kStatuses, code);
  return row != nullptr ? row->name : "unrecognized status";
}

EXPORTED const char* cublasGetStatusString(int code) {
  const auto* row = status_row(kStatuses, code);
  return row != nullptr ? row->text : "unrecognized status";
}

EXPORTED int cublasGetVersion_v2(Handle /*may be null*/, int* version) {
  return call(storing(version, [] { return kVersion; }));
}

EXPORTED int cublasGetProperty(int property, int* value) {
  return call(storing(value, [=] {
    if (property == MAJOR_VERSION) return CUBLAS_VER_MAJOR;
    if (property == MINOR_VERSION) return CUBLAS_VER_MINOR;
    require(property == PATCH_LEVEL);
    return CUBLAS_VER_PATCH;
  }));
}

EXPORTED std::size_t cublasGetCudartVersion() { return CUDART_VERSION; }

EXPORTED const char* cublasLtGetStatusName(int code) { return cublasGetStatusName(code); }
EXPORTED const char* cublasLtGetStatusString(int code) { return cublasGetStatusString(code); }
EXPORTED std::size_t cublasLtGetVersion() { return kVersion; }
EXPORTED std::size_t cublasLtGetCudartVersion() { return CUDART_VERSION; }
EXPORTED int cublasLtGetProperty(int which, int* value) { return cublasGetProperty(which, value); }

}  // namespace simulator::cublas
