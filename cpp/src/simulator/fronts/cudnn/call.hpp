// How a function of cuDNN enters the model. Like the real one, it leaves the runtime's last error
// alone.
#pragma once

#include <cstdint>
#include <vector>

#include "fronts/front.hpp"
#include "generated.hpp"
#include "model/session.hpp"

namespace simulator::cudnn {

struct Dnn : Session {};

// A pointer or a descriptor that makes no difference here.
using Unused = const void*;

int call(const std::function<void()>& action);
int call(Handle handle, const std::function<void(Dnn&)>& action);

// Refuses with a status of cuDNN's own. cudnnGetLastErrorString gives the reason.
void demand(bool holds, const char* reason, int otherwise = CUDNN_STATUS_BAD_PARAM);

// Checks the arguments, and launches a kernel of the caller's name in the handle's stream.
int compute(Handle handle, const std::vector<const void*>& operands,
            const std::function<void()>& check, const char* name = __builtin_FUNCTION());

// Answers a question about how much memory some work needs.
int needs_bytes(Handle handle, std::size_t* result, const std::function<std::size_t()>& count);

template <class Descriptor>
Descriptor& described(Handle handle) {
  demand(the<Handles<Descriptor>>().count(handle) != 0,
         "A descriptor is null, destroyed, or of another kind");
  return *from_handle<Descriptor>(handle);
}

// Defines the functions that create and destroy a kind of descriptor.
#define DESCRIPTOR(kind, Type)                                                         \
  EXPORTED int cudnnCreate##kind##Descriptor(Handle* result) {                         \
    return call(storing(result, [] { return add_handle(std::make_shared<Type>()); })); \
  }                                                                                    \
  EXPORTED int cudnnDestroy##kind##Descriptor(Handle handle) {                         \
    return call([&] {                                                                  \
      if (handle != nullptr) remove_handle<Type>(handle, Status::invalid_value);       \
    });                                                                                \
  }

}  // namespace simulator::cudnn
