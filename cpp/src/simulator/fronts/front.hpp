// What every front is written with.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <string>
#include <tuple>
#include <utility>

#include "../model/capture.hpp"
#include "../model/process.hpp"

#define EXPORTED extern "C" __attribute__((visibility("default")))

// Each name in a front's functions.txt that the front does not define calls this body, with `name`.
#define NOT_MODELLED(front) extern "C" int not_modelled_in_##front(const char* name)

// Defines the twin of a function of `count` parameters, for which a null stream is the thread's
// own.
#define PER_THREAD(function, suffix, count)                          \
  EXPORTED int function##suffix(EACH_##count(PARAMETER, function)) { \
    const Meanwhile own(this_thread().has_own_default_stream, true); \
    return function(EACH_##count(ARGUMENT, function));               \
  }

#define PARAMETER(function, at) decltype(parameter_of<at>(function)) argument##at
#define ARGUMENT(function, at) argument##at
#define EACH_1(item, function) item(function, 0)
#define EACH_2(item, function) EACH_1(item, function), item(function, 1)
#define EACH_3(item, function) EACH_2(item, function), item(function, 2)
#define EACH_4(item, function) EACH_3(item, function), item(function, 3)
#define EACH_5(item, function) EACH_4(item, function), item(function, 4)
#define EACH_6(item, function) EACH_5(item, function), item(function, 5)
#define EACH_7(item, function) EACH_6(item, function), item(function, 6)
#define EACH_8(item, function) EACH_7(item, function), item(function, 7)
#define EACH_9(item, function) EACH_8(item, function), item(function, 8)
#define EACH_10(item, function) EACH_9(item, function), item(function, 9)
#define EACH_11(item, function) EACH_10(item, function), item(function, 10)

namespace simulator {

template <std::size_t at, class... Parameters>
std::tuple_element_t<at, std::tuple<Parameters...>> parameter_of(int (*)(Parameters...));

// Sets a flag for as long as it lives.
class Meanwhile {
 public:
  Meanwhile(bool& flag, bool value) : flag_(flag), before_(std::exchange(flag, value)) {}
  ~Meanwhile() { flag_ = before_; }

 private:
  bool& flag_;
  bool before_;
};

// An action that stores what `compute` gives, and refuses a null `result` before it does anything.
template <class Result, class Compute>
auto storing(Result* result, Compute compute) {
  return [=] {
    require(result != nullptr);
    *result = static_cast<Result>(compute());
  };
}

template <class Result, class Value>
void store_if_asked(Result* result, Value value) {
  if (result != nullptr) *result = static_cast<Result>(value);
}

// Stores what is asked about a stream's capture, and gives its state. No node has dependencies.
inline int store_capture(Handle stream, std::uint64_t* id, Handle* graph, void** dependencies,
                         void** edges, std::size_t* count) {
  const auto info = capture_info(stream);
  store_if_asked(id, info.id);
  store_if_asked(graph, info.graph);
  store_if_asked(dependencies, nullptr);
  store_if_asked(edges, nullptr);
  store_if_asked(count, 0);
  return info.state;
}

// It is cut short where it does not fit.
template <class Size>
void store_text(char* result, Size size, const std::string& text) {
  require(result != nullptr && size > 0);
  std::snprintf(result, static_cast<std::size_t>(size), "%s", text.c_str());
}

// The row for this code in a generated table of statuses, or null.
template <class Row, std::size_t count>
const Row* status_row(const Row (&rows)[count], int code) {
  const Row* row = std::find_if(rows, rows + count, [&](auto& each) { return each.code == code; });
  return row != rows + count ? row : nullptr;
}

}  // namespace simulator
