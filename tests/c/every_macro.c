// Every macro of enforce.h on the real runtime's types. It is also compiled as C++, CUDA and HIP.
#if defined(__HIP__) || defined(__HIP_PLATFORM_AMD__)
#include <hip/hip_runtime.h>
typedef hipError_t Status;
#else
#include <driver_types.h>
typedef cudaError_t Status;
#endif

#ifdef __cplusplus
extern "C" {
#endif

#include <enforce/enforce.h>

Status call(void);

int leaves(void) {
  Status status;
  ENFORCE_OR_ABORT(cuda, call());
  ENFORCE_OR_RETURN(cuda, call(), -1);
  ENFORCE_OR_GOTO(cuda, call(), cleanup);
  ENFORCE_OR_LOG(cuda, call());
  if (*ENFORCE_DESCRIBE(cuda, call()).kind == '\0')
    ENFORCE_OR_LOG(cuda, call());
  else
    ENFORCE_OR_ABORT(cuda, ENFORCE_OR_LOG(cuda, ENFORCE_OR_LOG(cuda, call())));
  for (status = call(); status != call(); ENFORCE_OR_LOG(cuda, call())) {
    status = ENFORCE_OR_LOG(cuda, call());
  }
  return 0;
cleanup:
  return 1;
}

void gives_nothing(void) { ENFORCE_OR_RETURN(cuda, call(), ); }

#if !defined(__cplusplus) && defined(__GNUC__)

int has_the_calls_type(void) {
  return sizeof(
      char[__builtin_types_compatible_p(Status, __typeof__(ENFORCE_OR_LOG(cuda, call()))) ? 1
                                                                                          : -1]);
}

#elif defined(__cplusplus)
}

#include <type_traits>

template<int kRows, int kColumns> Status tile();
enum class Scoped { fine };

static_assert(std::is_same<decltype(ENFORCE_OR_LOG(cuda, tile<1, 2>())), Status>::value, "");
static_assert(std::is_same<decltype(ENFORCE_OR_LOG(cutlass, Scoped::fine)), Scoped>::value, "");

Status at_start = ENFORCE_OR_LOG(cuda, call());

struct Owner {
  Status member = ENFORCE_OR_LOG(cuda, call());
  ~Owner() { ENFORCE_OR_LOG(cuda, tile<1, 2>()); }
};

Status holds_lambdas() {
  const Owner owner;
  ENFORCE_OR_ABORT(cuda, tile<1, 2>());
  ENFORCE_OR_RETURN(cuda, (tile<1, 2>()), tile<3, 4>());
  return [] { return ENFORCE_OR_LOG(cuda, [] { return call(); }()); }();
}

#if defined(__CUDACC__) || defined(__HIP__)
__host__ __device__ Status anywhere(Status status) { return ENFORCE_OR_LOG(cuda, status); }

__global__ void kernel(Status* status) {
  ENFORCE_OR_RETURN(cuda, anywhere(status[0]), );
  ENFORCE_OR_ABORT(cuda, status[1]);
  ENFORCE_OR_LOG(cuda, anywhere(status[2]));
}
#endif

#endif
