#include "log.hpp"

#include <pthread.h>

#include <ctime>
#include <deque>

#include "call.hpp"
#include "model/handles.hpp"

namespace simulator::cuda_driver {
namespace {

struct Log {
  std::deque<std::string> lines;
  unsigned written = 0;
};

struct Listener {
  void (*function)(void* data, int level, char* message, std::size_t length);
  void* data;
};

int status_of(Status status) {
  switch (status) {
    case Status::invalid_configuration:
    case Status::invalid_pitch:
      return CUDA_ERROR_INVALID_VALUE;
    case Status::invalid_kernel:
      return CUDA_ERROR_INVALID_HANDLE;
    default:
      return static_cast<int>(status);
  }
}

std::string stamp() {
  timespec now{};
  std::tm local{};
  clock_gettime(CLOCK_REALTIME, &now);
  localtime_r(&now.tv_sec, &local);
  char text[96];
  std::snprintf(text, sizeof text, "[%02d:%02d:%02d.%03ld][%lu][CUDA][E] ", local.tm_hour,
                local.tm_min, local.tm_sec, now.tv_nsec / 1'000'000, pthread_self());
  return text;
}

void write(std::vector<std::string> messages) {
  constexpr std::size_t kMostLines = 100;
  std::vector<Listener> listeners;
  enter([&] {
    auto& log = the<Log>();
    for (const auto& message : messages) {
      log.lines.push_back(stamp() + message + "\n");
      ++log.written;
    }
    while (log.lines.size() > kMostLines) log.lines.pop_front();
    for (const auto& each : the<Handles<Listener>>()) listeners.push_back(*each.second);
  });
  for (const auto& listener : listeners) {
    for (auto& message : messages) {
      listener.function(listener.data, CU_LOG_LEVEL_ERROR, message.data(), message.size());
    }
  }
}

}  // namespace

int report(const Outcome& outcome, const std::string& function) {
  const int code = status_of(outcome.status);
  const auto* row = outcome.reason.empty() ? nullptr : status_row(kStatuses, code);
  if (row != nullptr) {
    write({outcome.reason,
           "Returning " + std::to_string(code) + " (" + row->name + ") from " + function});
  }
  return code;
}

EXPORTED int cuLogsCurrent(unsigned* cursor, unsigned /*flags*/) {
  return answer(cursor, [] { return the<Log>().written; });
}

EXPORTED int cuLogsDumpToMemory(unsigned* cursor, char* buffer, std::size_t* size, unsigned flags) {
  return call([&] {
    require(buffer != nullptr && size != nullptr && *size > 0 && flags == 0);
    const auto& log = the<Log>();
    std::size_t unread = log.written - (cursor != nullptr ? *cursor : 0);
    std::string text;
    for (auto line = log.lines.rbegin();
         line != log.lines.rend() && unread-- > 0 && text.size() + line->size() < *size; ++line) {
      text.insert(0, *line);
    }
    store_text(buffer, *size, text);
    *size = text.size();
    store_if_asked(cursor, log.written);
  });
}

EXPORTED int cuLogsRegisterCallback(decltype(Listener::function) function, void* data,
                                    Handle* listener) {
  return call([&] {
    require(function != nullptr);
    store_if_asked(listener, add_handle(std::make_shared<Listener>(Listener{function, data})));
  });
}

EXPORTED int cuLogsUnregisterCallback(Handle listener) {
  return call([&] { remove_handle<Listener>(listener, Status::invalid_value); });
}

}  // namespace simulator::cuda_driver
